#include "harness/support/forked_job.h"

#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>

#include "harness/support/error.h"

namespace pmusim {

ForkedJob::ForkedJob(const std::function<bool(const Descriptor& socket)>& job) {
  int ends[2] = {-1, -1};
  process_ = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;
  socket_.reset(ends[0]);
  const Descriptor far_end(ends[1]);
  if (process_ < 0) {
    throw InputError("cannot start a worker: " + last_system_error());
  }
  if (process_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    socket_.reset();
    try {
      _exit(job(far_end) ? 0 : 1);
    } catch (...) {
      _exit(1);  // it must not unwind into its parent's code
    }
  }
}

ForkedJob::~ForkedJob() {
  if (is_running()) {
    socket_.reset();  // a confined process cannot kill, but its job may wait for this
    kill(process_, SIGKILL);
    waitpid(process_, nullptr, 0);
  }
}

void ForkedJob::receive(std::string& received) {
  if (socket_.read_some(received) > 0) {
    return;
  }
  socket_.reset();
  int status = 0;
  waitpid(process_, &status, 0);
  if (status != 0) {
    failure_ = WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "no answer";
  }
}

}  // namespace pmusim
