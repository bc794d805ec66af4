#include "harness/support/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <utility>

#include <sched.h>
#include "harness/support/descriptor.h"
#include "harness/support/error.h"
#include "harness/support/strings.h"

namespace pmusim {
namespace {

void require_system_call(bool succeeded, const Command& command) {
  if (!succeeded) {
    const std::string reason = last_system_error();
    const std::string where = command.directory.empty() ? "" : " in " + command.directory.string();
    throw BuildError(fmt::format("cannot run '{}'{}: {}", command.arguments[0], where, reason));
  }
}

bool is_program(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

std::vector<std::string> environment_of(const Command& command) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!command.environment.contains(std::string(*entry, std::strcspn(*entry, "=")))) {
      entries.emplace_back(*entry);
    }
  }
  for (const auto& [name, value] : command.environment) {
    if (value) {
      entries.push_back(name + "=" + *value);
    }
  }
  return entries;
}

std::vector<char*> null_terminated(const std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::transform(words.begin(), words.end(), pointers.begin(),
                 [](const std::string& word) { return const_cast<char*>(word.c_str()); });
  return pointers;
}

// Unlike a pipe, a file in memory neither fills up nor raises SIGPIPE.
struct ChildInput {
  Descriptor file{memfd_create("input", MFD_CLOEXEC)};

  ChildInput(const Command& command, std::string_view text) {
    require_system_call(
        file.is_open() && file.write_all(text) && lseek(file.number(), 0, SEEK_SET) == 0, command);
  }
};

// Carries one stream from the child.
struct ChildStream {
  Descriptor reader;
  Descriptor writer;
  std::string text;
  std::size_t shown = 0;  // how much of `text` on_line has seen

  explicit ChildStream(const Command& command) {
    std::array<int, 2> ends{};
    require_system_call(pipe2(ends.data(), O_CLOEXEC) == 0, command);
    reader.reset(ends[0]);
    writer.reset(ends[1]);
  }

  void receive(const Command& command) {
    if (reader.read_some(text) <= 0) {
      reader.reset();
    }
    while (command.on_line && shown < text.size()) {
      const std::size_t end = std::min(text.find('\n', shown), text.size());
      if (end == text.size() && reader.is_open()) {
        return;
      }
      command.on_line(std::string_view(text).substr(shown, end - shown));
      shown = end + 1;
    }
  }
};

class ChildProcess {
 public:
  ChildProcess(const Command& command, const std::filesystem::path& program,
               const std::vector<int>& streams) {
    // In a program with threads the child may not allocate, so all is made ready here.
    const std::vector<std::string> environment = environment_of(command);
    const std::vector<char*> argv = null_terminated(command.arguments);
    const std::vector<char*> envp = null_terminated(environment);
    ChildStream failure(command);
    const pid_t parent = getpid();
    pid_ = fork();
    require_system_call(pid_ >= 0, command);
    if (pid_ == 0) {
      if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent && redirect(streams) &&
          (command.directory.empty() || chdir(command.directory.c_str()) == 0)) {
        std::signal(SIGPIPE, SIG_DFL);
        execve(program.c_str(), argv.data(), envp.data());
      }
      const char reason = static_cast<char>(errno);
      failure.writer.write_all({&reason, 1});
      _exit(EXIT_FAILURE);
    }
    failure.writer.reset();
    if (failure.reader.read_some(failure.text) > 0) {
      wait();
      errno = static_cast<unsigned char>(failure.text[0]);
      require_system_call(false, command);
    }
  }

  ~ChildProcess() {
    if (pid_ > 0) {
      kill(pid_, SIGKILL);
      wait();
    }
  }

  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  // The exit status, or -1 with errno set.
  int wait() {
    const pid_t pid = std::exchange(pid_, 0);
    int status = 0;
    if (TEMP_FAILURE_RETRY(waitpid(pid, &status, 0)) < 0) {
      return -1;
    }
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
  }

 private:
  static bool redirect(const std::vector<int>& streams) {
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

  pid_t pid_ = 0;
};

void receive_to_end(const Command& command, ChildStream& output, ChildStream& errors) {
  output.writer.reset();
  errors.writer.reset();
  while (output.reader.is_open() || errors.reader.is_open()) {
    std::array<pollfd, 2> ready{
        {{output.reader.number(), POLLIN}, {errors.reader.number(), POLLIN}}};
    require_system_call(TEMP_FAILURE_RETRY(poll(ready.data(), ready.size(), -1)) >= 0, command);
    if (ready[0].revents != 0) {
      output.receive(command);
    }
    if (ready[1].revents != 0) {
      errors.receive(command);
    }
  }
}

}  // namespace

CommandResult run_command(const Command& command) {
  const auto program = find_program(command.arguments.at(0));
  if (!program) {
    throw BuildError(fmt::format("cannot run '{}': it is not installed", command.arguments[0]));
  }
  const ChildInput input(command, command.input);
  ChildStream output(command);
  ChildStream errors(command);
  std::vector<int> streams = {input.file.number(), output.writer.number(), errors.writer.number()};
  std::optional<ChildInput> third;
  if (command.third_input) {
    streams.push_back(third.emplace(command, *command.third_input).file.number());
  }
  ChildProcess child(command, *program, streams);
  receive_to_end(command, output, errors);
  const int status = child.wait();
  require_system_call(status >= 0, command);
  return {status, std::move(output.text), std::move(errors.text)};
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
  std::string result = "'";
  for (const char c : word) {
    result += c == '\'' ? std::string("'\\''") : std::string(1, c);
  }
  return result + "'";
}

}  // namespace pmusim
