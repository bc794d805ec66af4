// The process behind one machine of libpmusim-perf. Its standard input is the library's socket.
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>

#include "harness/programs/server/perf_calls.h"
#include "harness/programs/server/work.h"
#include "harness/support/confinement.h"
#include "harness/support/descriptor.h"

namespace pmusim::capi {
namespace {

class Server {
 public:
  explicit Server(std::string_view description) : session_(parse_description(description)) {}

  Message answer(const Message& request) {
    switch (static_cast<Request>(request.code)) {
      case Request::open:
        return calls_.open(request);
      case Request::read:
        return calls_.read(request);
      case Request::ioctl:
        return calls_.ioctl(request);
      case Request::mmap:
        return calls_.mmap(request);
      case Request::close:
        return calls_.close(request);
      case Request::prctl:
        return calls_.prctl(request);
      case Request::rdpmc:
        return calls_.rdpmc(request);
      case Request::sysfs:
        return calls_.sysfs(request);
      case Request::retire:
        work_.retire(request.bytes, request.words[0]);
        return {};
      case Request::tick:
        work_.tick(request.words[0]);
        return {};
      case Request::step:
        work_.run_steps(request.bytes);
        return {};
      case Request::time:
        return time();
      case Request::truth:
        return truth(request.words[0]);
      case Request::finish:
        session_.finish();
        return violations();
      case Request::violations:
        return violations();
      case Request::violation:
        return violation(request.words[0]);
      default:
        throw Failure(EINVAL, "the machine has been created already");
    }
  }

 private:
  Message time() {
    const model::Cycle now = session_.platform().now();
    return {.words = {static_cast<std::int64_t>(now),
                      static_cast<std::int64_t>(session_.setup().nanoseconds(now))}};
  }

  Message truth(std::int64_t fd) {
    const EventTotals totals = session_.machine().totals_of(events_.of_descriptor(fd));
    return {.words = {static_cast<std::int64_t>(totals.truth)}};
  }

  Message violations() { return {static_cast<std::int64_t>(session_.findings().all().size())}; }

  Message violation(std::uint64_t index) {
    const std::vector<Findings::Finding>& all = session_.findings().all();
    if (index >= all.size()) {
      throw Failure(EINVAL, fmt::format("there are only {} violations", all.size()));
    }
    return {.bytes = std::string(all[index].check) + '\0' + all[index].message};
  }

  Session session_;
  ProgramEvents events_{session_};
  PerfCalls calls_{session_, events_};
  Work work_{session_, events_};
};

Message reply_to(std::optional<Server>& server, const Message& request) {
  const auto refusal = [](int number, const std::exception& error) {
    return Message{.code = -number, .bytes = error.what()};
  };
  try {
    if (server) {
      return server->answer(request);
    }
    if (request.words[0] != kProtocolVersion) {
      throw Failure(ENOEXEC, "libpmusim-perf and its server are of different versions");
    }
    server.emplace(request.bytes);
    return {};
  } catch (const Failure& failure) {
    return refusal(failure.number(), failure);
  } catch (const InputError& error) {
    return refusal(EINVAL, error);
  } catch (const BuildError& error) {
    return refusal(ENOEXEC, error);
  } catch (const std::exception& error) {
    return refusal(EIO, error);
  }
}

}  // namespace
}  // namespace pmusim::capi

int main() {
  using namespace pmusim::capi;
  closefrom(STDERR_FILENO + 1);
  // A closed pipe for progress, or a limit on the trace's size, is no reason to end.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  pmusim::enable_confinement(false);
  std::optional<Server> server;
  while (const std::optional<Message> request = receive_message(STDIN_FILENO)) {
    const pmusim::Descriptor passed(request->descriptor);
    send_message(STDIN_FILENO, reply_to(server, *request));
  }
  if (!server) {
    return 2;
  }
  // A program that crashed still gets its trace.
  reply_to(server, {static_cast<std::int64_t>(Request::finish)});
}
