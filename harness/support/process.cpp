#include "harness/support/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/env.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <utility>

#include "harness/support/descriptor.h"
#include "harness/support/error.h"
#include "harness/support/strings.h"

namespace pmusim {
namespace {

namespace bp = boost::process;

void require_system_call(bool succeeded) {
  if (!succeeded) {
    throw bp::process_error(errno, std::generic_category());
  }
}

bool is_program(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

// Unlike a pipe, a file in memory neither fills up nor raises SIGPIPE.
struct ChildInput {
  Descriptor file{memfd_create("input", MFD_CLOEXEC)};

  explicit ChildInput(std::string_view text) {
    require_system_call(file.is_open() && file.write_all(text) &&
                        lseek(file.number(), 0, SEEK_SET) == 0);
  }
};

// Carries one stream from the child.
struct ChildStream {
  Descriptor reader;
  Descriptor writer;
  std::string text;

  ChildStream() {
    std::array<int, 2> ends{};
    require_system_call(pipe2(ends.data(), O_CLOEXEC) == 0);
    reader.reset(ends[0]);
    writer.reset(ends[1]);
  }

  void receive() {
    if (reader.read_some(text) <= 0) {
      reader.reset();
    }
  }
};

// Makes `streams` the descriptors 0, 1, 2 and so on.
bool redirect(const std::vector<int>& streams) {
  for (int number = 0; number < std::ssize(streams); ++number) {
    // dup2 onto itself keeps close-on-exec; that happens if our own stream was closed.
    if (dup2(streams[number], number) < 0 || fcntl(number, F_SETFD, 0) < 0) {
      return false;
    }
  }
  if (streams.size() > 3) {
    close_range(streams.size(), ~0U, CLOSE_RANGE_CLOEXEC);
  }
  return true;
}

bp::child spawn(const Command& command, const std::filesystem::path& program,
                const std::vector<int>& streams) {
  bp::environment environment = boost::this_process::environment();
  for (const auto& [name, value] : command.environment) {
    if (value) {
      environment[name] = *value;
    } else {
      environment.erase(name);
    }
  }
  // Boost's own list takes front() of each argument, which an empty one does not have.
  std::vector<char*> argv;
  argv.reserve(command.arguments.size() + 1);
  for (const std::string& argument : command.arguments) {
    argv.push_back(const_cast<char*>(argument.c_str()));
  }
  argv.push_back(nullptr);
  // This runs after the fork, where a program with threads must not allocate.
  const auto set_up_child = [&, parent = getpid()](auto& launch) {
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent || !redirect(streams) ||
        (!command.directory.empty() && chdir(command.directory.c_str()) != 0)) {
      launch.set_error({errno, std::generic_category()}, "setup");
      _exit(EXIT_FAILURE);
    }
    std::signal(SIGPIPE, SIG_DFL);
    launch.exe = program.c_str();  // argv[0] stays the short name, which tools put in messages
    launch.cmd_line = argv.data();
  };
  // Boost's own pipe is not close-on-exec at first, so another thread's child could inherit it.
  static std::mutex mutex;
  const std::lock_guard guard(mutex);
  return bp::child(bp::exe = command.arguments[0], environment,
                   bp::extend::on_exec_setup = set_up_child);
}

void receive_to_end(ChildStream& output, ChildStream& errors) {
  output.writer.reset();
  errors.writer.reset();
  while (output.reader.is_open() || errors.reader.is_open()) {
    std::array<pollfd, 2> ready{
        {{output.reader.number(), POLLIN}, {errors.reader.number(), POLLIN}}};
    require_system_call(TEMP_FAILURE_RETRY(poll(ready.data(), ready.size(), -1)) >= 0);
    if (ready[0].revents != 0) {
      output.receive();
    }
    if (ready[1].revents != 0) {
      errors.receive();
    }
  }
}

}  // namespace

CommandResult run_command(const Command& command) try {
  const auto program = find_program(command.arguments.at(0));
  if (!program) {
    throw BuildError(fmt::format("cannot run '{}': it is not installed", command.arguments[0]));
  }
  const ChildInput input(command.input);
  ChildStream output;
  ChildStream errors;
  std::vector<int> streams = {input.file.number(), output.writer.number(), errors.writer.number()};
  std::optional<ChildInput> third;
  if (command.third_input) {
    streams.push_back(third.emplace(*command.third_input).file.number());
  }
  bp::child child = spawn(command, *program, streams);
  receive_to_end(output, errors);
  child.wait();
  const int status = child.exit_code() + (WIFSIGNALED(child.native_exit_code()) ? 128 : 0);
  return {status, std::move(output.text), std::move(errors.text)};
} catch (const bp::process_error& error) {
  const std::string where = command.directory.empty() ? "" : " in " + command.directory.string();
  throw BuildError(
      fmt::format("cannot run '{}'{}: {}", command.arguments[0], where, error.code().message()));
}

std::optional<std::filesystem::path> find_program(const std::string& name) {
  const char* search_path = std::getenv("PATH");
  if (name.find('/') != std::string::npos) {
    search_path = "";
  }
  for (const std::string_view folder : split(search_path ? search_path : "/usr/bin:/bin", ':')) {
    const std::filesystem::path candidate = std::filesystem::path(folder) / name;
    if (is_program(candidate)) {
      return std::filesystem::absolute(candidate);
    }
  }
  return std::nullopt;
}

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

unsigned usable_processors() {
  cpu_set_t usable;
  return sched_getaffinity(0, sizeof(usable), &usable) == 0 ? CPU_COUNT(&usable) : 1;
}

std::string shell_quoted(std::string_view word) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@%";
  if (!word.empty() && word.find_first_not_of(kPlain) == std::string_view::npos) {
    return std::string(word);
  }
  return "'" + boost::replace_all_copy(std::string(word), "'", "'\\''") + "'";
}

}  // namespace pmusim
