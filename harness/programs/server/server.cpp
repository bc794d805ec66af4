#include "harness/programs/server/server.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>

#include "harness/programs/server/perf_calls.h"
#include "harness/programs/server/program_calls.h"
#include "harness/programs/server/task_calls.h"
#include "harness/programs/server/work.h"
#include "harness/support/descriptor.h"

namespace pmusim::capi {
namespace {

class Server {
 public:
  Server(Description description, int socket)
      : session_(std::move(description)), events_(session_, socket) {}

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
      case Request::munmap:
        return calls_.munmap(request);
      case Request::poll:
        return calls_.poll(request);
      case Request::fasync:
        return calls_.fasync(request);
      case Request::become:
        return tasks_.become(request);
      case Request::leave:
        return tasks_.leave(request);
      case Request::fork:
        return tasks_.fork(request);
      case Request::exec:
        return tasks_.exec(request);
      case Request::exit:
        return tasks_.exit(request);
      case Request::rename:
        return tasks_.rename(request);
      case Request::map:
        return tasks_.map(request);
      case Request::run:
        return programs_.run(request);
      case Request::sleep:
        return programs_.sleep(request);
      case Request::cpuid:
        return programs_.cpuid(request);
      case Request::settings:
        return programs_.settings(request);
      case Request::set:
        return programs_.set(request);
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
  ProgramEvents events_;
  PerfCalls calls_{session_, events_};
  TaskCalls tasks_{session_};
  ProgramCalls programs_{session_, events_};
  Work work_{session_, events_};
};

Message reply_to(std::optional<Server>& server, const Message& request, int socket,
                 const std::optional<Description>& given) {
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
    server.emplace(given ? *given : parse_description(request.bytes), socket);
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

void serve(int socket, const std::optional<Description>& given) {
  std::optional<Server> server;
  while (const std::optional<Message> request = receive_message(socket)) {
    const Descriptor passed(request->descriptor);
    send_message(socket, reply_to(server, *request, socket, given));
  }
  // A program that crashed still gets its trace.
  if (server) {
    reply_to(server, {static_cast<std::int64_t>(Request::finish)}, socket, given);
  }
}

}  // namespace pmusim::capi
