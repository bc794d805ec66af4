#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/programs/server/slots.h"

namespace pmusim::capi {

// What happens between the program's system calls. Each is made of a scenario's steps, and throws
// InputError or Failure.
class Work {
 public:
  Work(Session& session, Slots& slots) : session_(session), slots_(slots) {}

  void retire(const std::string& events, std::uint64_t count);
  void tick(std::uint64_t ticks);
  void run_steps(const std::string& text);

 private:
  EventIndex slot_for(const Controls& controls, Event event);
  void run(const Controls& controls, const std::vector<Step>& steps);

  Session& session_;
  Slots& slots_;
};

}  // namespace pmusim::capi
