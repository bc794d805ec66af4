#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/programs/server/program_events.h"

namespace pmusim::capi {

// What happens between the program's system calls. Each is made of a scenario's steps, and throws
// InputError or Failure.
class Work {
 public:
  Work(Session& session, ProgramEvents& events) : session_(session), events_(events) {}

  void retire(const std::string& events, std::uint64_t count);
  void tick(std::uint64_t ticks);
  void run_steps(const std::string& text);

 private:
  EventIndex event_for(const StepContext& context, Event event);
  void run(const StepContext& context, const std::vector<Step>& steps);

  Session& session_;
  ProgramEvents& events_;
};

}  // namespace pmusim::capi
