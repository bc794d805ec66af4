// The C functions that make, drive and judge a machine.
#include <pmusim/perf.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "harness/programs/client/handle.h"

using namespace pmusim::capi;

namespace {

// These have no destructors, so that they can still be used while the program exits.
thread_local std::array<char, 4096> last_error;
std::atomic<pmusim_perf*> default_machine;
std::mutex default_machine_mutex;

int ask_for_result(pmusim_perf* machine, Request request, const Words& words = {},
                   const char* text = "") {
  return at_boundary(-1, [&] {
    return static_cast<int>(
        server_of(machine).ask(request, words, required(text, "the text")).code);
  });
}

}  // namespace

void pmusim::capi::set_error(int number, const char* text) noexcept {
  std::snprintf(last_error.data(), last_error.size(), "%s", text);
  errno = number;
}

const char* pmusim_perf_error() {
  return last_error.data();
}

pmusim_perf* pmusim_perf_create(const char* description) {
  return at_boundary<pmusim_perf*>(nullptr, [&] {
    required(description, "the description");
    auto machine = std::make_unique<pmusim_perf>();
    machine->server.ask(Request::create, {kProtocolVersion}, description);
    return machine.release();
  });
}

void pmusim_perf_destroy(pmusim_perf* machine) {
  if (machine != nullptr) {
    for (const int fd : machine->descriptors) {
      close(fd);
    }
    delete machine;
  }
}

pmusim_perf* pmusim_perf_default() {
  const std::lock_guard lock(default_machine_mutex);
  if (default_machine == nullptr) {
    const char* description = std::getenv("PMUSIM_MACHINE");
    default_machine = pmusim_perf_create(
        description != nullptr && *description != '\0' ? description : "skylake-x");
  }
  return default_machine;
}

pmusim_perf* pmusim_perf_default_for(int fd) {
  pmusim_perf* machine = default_machine;
  if (machine == nullptr) {
    return nullptr;
  }
  return (fd == -1 ? !machine->server.is_inherited() : machine->owns(fd)) ? machine : nullptr;
}

int pmusim_perf_retire(pmusim_perf* machine, const char* events, uint64_t count) {
  return ask_for_result(machine, Request::retire, {static_cast<std::int64_t>(count)}, events);
}

int pmusim_perf_tick(pmusim_perf* machine, uint64_t ticks) {
  return ask_for_result(machine, Request::tick, {static_cast<std::int64_t>(ticks)});
}

int pmusim_perf_step(pmusim_perf* machine, const char* steps) {
  return ask_for_result(machine, Request::step, {}, steps);
}

pid_t pmusim_perf_fork(pmusim_perf* machine, int is_thread) {
  return ask_for_result(machine, Request::fork, {is_thread});
}

int pmusim_perf_become(pmusim_perf* machine, pid_t pid, int cpu) {
  return ask_for_result(machine, Request::become, {pid, cpu});
}

int pmusim_perf_time(pmusim_perf* machine, uint64_t* cycles, uint64_t* nanoseconds) {
  return at_boundary(-1, [&] {
    const Words time = server_of(machine).ask(Request::time).words;
    if (cycles != nullptr) {
      *cycles = time[0];
    }
    if (nanoseconds != nullptr) {
      *nanoseconds = time[1];
    }
    return 0;
  });
}

int pmusim_perf_truth(pmusim_perf* machine, int fd, uint64_t* count) {
  return at_boundary(-1, [&] {
    *required(count, "the count") = server_of(machine).ask(Request::truth, {fd}).words[0];
    return 0;
  });
}

int pmusim_perf_finish(pmusim_perf* machine) {
  return ask_for_result(machine, Request::finish);
}

int pmusim_perf_violations(pmusim_perf* machine) {
  return ask_for_result(machine, Request::violations);
}

int pmusim_perf_violation(pmusim_perf* machine, int index, const char** check,
                          const char** message) {
  return at_boundary(-1, [&] {
    std::string both = server_of(machine).ask(Request::violation, {index}).bytes;
    const std::lock_guard lock(machine->mutex);
    const char* kept =
        machine->violations.try_emplace(index, std::move(both)).first->second.c_str();
    *required(check, "the check") = kept;
    *required(message, "the message") = kept + std::strlen(kept) + 1;
    return 0;
  });
}
