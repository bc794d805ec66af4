#include "harness/support/forked_job.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>

#include "harness/support/error.h"

namespace pmusim {

ForkedJob::ForkedJob(const std::function<bool(const Descriptor& pipe)>& job) {
  int ends[2] = {-1, -1};
  process_ = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
  pipe_.reset(ends[0]);
  const Descriptor writing(ends[1]);
  if (process_ < 0) {
    throw InputError("cannot start a worker: " + last_system_error());
  }
  if (process_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    try {
      _exit(job(writing) ? 0 : 1);
    } catch (...) {
      _exit(1);  // it must not unwind into its parent's code
    }
  }
}

ForkedJob::~ForkedJob() {
  if (is_running()) {
    kill(process_, SIGKILL);
    waitpid(process_, nullptr, 0);
  }
}

void ForkedJob::receive(std::string& received) {
  if (pipe_.read_some(received) > 0) {
    return;
  }
  pipe_.reset();
  int status = 0;
  waitpid(process_, &status, 0);
  if (status != 0) {
    failure_ = WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "no answer";
  }
}

}  // namespace pmusim
