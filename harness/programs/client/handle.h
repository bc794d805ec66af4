#pragma once

#include <cerrno>
#include <map>
#include <mutex>
#include <set>
#include <string>

#include "harness/programs/protocol/connection.h"

namespace pmusim::capi {
pid_t start_server(int socket);
}  // namespace pmusim::capi

struct pmusim_perf {
  bool owns(int fd) {
    const std::lock_guard lock(mutex);
    return descriptors.contains(fd);
  }

  pmusim::capi::Connection server{pmusim::capi::start_server};
  std::mutex mutex;  // for the rest
  std::set<int> descriptors;
  std::map<int, std::string> violations;  // that have been handed out
};

namespace pmusim::capi {

void set_error(int number, const char* text) noexcept;

// Runs the body of a C function. What it throws becomes errno, a message and the value `failed`.
template <typename Result, typename Body>
Result at_boundary(Result failed, const Body& body) noexcept {
  try {
    return body();
  } catch (const Failure& failure) {
    set_error(failure.number(), failure.what());
  } catch (const std::exception& error) {
    set_error(ENOMEM, error.what());
  }
  return failed;
}

template <typename Pointee>
Pointee* required(Pointee* pointer, const char* name) {
  if (pointer == nullptr) {
    throw Failure(EFAULT, std::string(name) + " is a null pointer");
  }
  return pointer;
}

inline Connection& server_of(pmusim_perf* machine) {
  return required(machine, "the machine")->server;
}

}  // namespace pmusim::capi
