#include "harness/campaign/crew.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>
#include <vector>

#include "harness/support/error.h"

namespace pmusim {
namespace {

volatile std::sig_atomic_t was_interrupted = 0;

void handle_stop_signals(void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

[[noreturn]] void do_job(const std::function<void(const Crew::Send&)>& job,
                         const Descriptor& pipe) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // A terminal and Slurm signal every process, and it is for the parent to say when to stop.
  handle_stop_signals(SIG_IGN);
  try {
    job([&](const std::string& line) {
      if (!pipe.write_all(line + '\n')) {
        _exit(1);
      }
    });
  } catch (...) {
    _exit(1);
  }
  _exit(0);
}

}  // namespace

Crew::Crew(unsigned size, const std::function<void(unsigned member, const Send& send)>& job) {
  for (unsigned index = 0; index < size; ++index) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
      throw InputError("cannot start a worker: " + last_system_error());
    }
    const Descriptor writing(ends[1]);
    Member& member = members_.emplace_back();
    member.pipe.reset(ends[0]);
    member.process = fork();
    if (member.process < 0) {
      throw InputError("cannot start a worker: " + last_system_error());
    }
    if (member.process == 0) {
      do_job([&](const Send& send) { job(index, send); }, writing);
    }
  }
}

Crew::~Crew() {
  for (const Member& member : members_) {
    if (member.pipe.is_open()) {
      kill(member.process, SIGKILL);
      waitpid(member.process, nullptr, 0);
    }
  }
}

void Crew::bury(Member& member) {
  member.pipe.reset();
  int status = 0;
  waitpid(member.process, &status, 0);
  if (status != 0) {
    casualty_ = WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "no answer";
  }
}

bool Crew::listen(std::chrono::milliseconds time,
                  const std::function<void(std::string_view)>& deliver) {
  std::vector<pollfd> pipes;
  bool is_any_alive = false;
  for (const Member& member : members_) {
    pipes.push_back({member.pipe.number(), POLLIN});
    is_any_alive = is_any_alive || member.pipe.is_open();
  }
  if (!is_any_alive) {
    return false;
  }
  poll(pipes.data(), pipes.size(), static_cast<int>(time.count()));
  for (std::size_t index = 0; index < pipes.size(); ++index) {
    Member& member = members_[index];
    if (pipes[index].revents != 0 && member.pipe.read_some(member.unread) <= 0) {
      bury(member);
    }
    std::size_t start = 0;
    for (std::size_t end = 0; (end = member.unread.find('\n', start)) != std::string::npos;
         start = end + 1) {
      deliver(std::string_view(member.unread).substr(start, end - start));
    }
    member.unread.erase(0, start);
  }
  return true;
}

Interruption::Interruption() {
  was_interrupted = 0;
  handle_stop_signals([](int signal) {
    if (was_interrupted != 0 && signal == SIGINT) {
      handle_stop_signals(SIG_DFL);
      raise(signal);
    }
    was_interrupted = 1;
  });
}

Interruption::~Interruption() {
  handle_stop_signals(SIG_DFL);
}

bool Interruption::has_come() {
  return was_interrupted != 0;
}

}  // namespace pmusim
