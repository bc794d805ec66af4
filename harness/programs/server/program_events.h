#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "harness/programs/server/session.h"
#include "harness/scenario/references.h"

namespace pmusim::capi {

// Adds a program's events to the machine as they come, and finds them by name.
class ProgramEvents {
 public:
  explicit ProgramEvents(Session& session) : session_(session) {}

  // It is then ready to be opened or counted. Throws Failure and InputError.
  EventIndex add(const StepContext& context, Event event);
  void remove(const StepContext& context, EventIndex index);

  static std::string name_of(std::int64_t fd) { return "fd" + std::to_string(fd); }
  std::optional<EventIndex> find(const std::string& name) const;
  EventIndex of_descriptor(std::int64_t fd) const;  // throws Failure
  References references() const;                    // for reading steps

 private:
  EventIndex next_index() const;
  void derive_facts(const StepContext& context, EventIndex index);

  Session& session_;
  std::map<std::string, EventIndex> by_name_;
  std::set<EventIndex> removed_;
};

}  // namespace pmusim::capi
