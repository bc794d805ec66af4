#include "harness/run/interruption.h"

#include <csignal>

namespace pmusim {
namespace {

volatile std::sig_atomic_t was_interrupted = 0;
bool is_watching = false;

void handle_stop_signals(void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

}  // namespace

Interruption::Interruption() {
  was_interrupted = 0;
  is_watching = true;
  handle_stop_signals([](int signal) {
    if (was_interrupted != 0 && signal == SIGINT) {
      handle_stop_signals(SIG_DFL);
      raise(signal);
    }
    was_interrupted = 1;
  });
}

Interruption::~Interruption() {
  is_watching = false;
  handle_stop_signals(SIG_DFL);
}

bool Interruption::has_come() {
  return was_interrupted != 0;
}

void Interruption::leave_to_parent() {
  if (is_watching) {
    handle_stop_signals(SIG_IGN);
  }
}

}  // namespace pmusim
