// The process behind one machine of libpmusim-perf. Its standard input is the library's socket.
#include <unistd.h>

#include <csignal>

#include "harness/programs/server/server.h"
#include "harness/support/confinement.h"

int main() {
  closefrom(STDERR_FILENO + 1);
  // A closed pipe for progress, or a limit on the trace's size, is no reason to end.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  pmusim::enable_confinement(false);
  pmusim::capi::serve(STDIN_FILENO);
}
