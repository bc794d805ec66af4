#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/programs/server/session.h"
#include "harness/scenario/references.h"

namespace pmusim::capi {

// A machine knows its events beforehand, so a program's take turns in a fixed number of slots.
class Slots {
 public:
  explicit Slots(Session& session);

  // Puts the event in a free slot, ready to be opened or counted. Throws Failure and InputError.
  EventIndex fill(const Controls& controls, Event event);
  void release(const Controls& controls, EventIndex slot);

  static std::string name_of(std::int64_t fd) { return "fd" + std::to_string(fd); }
  std::optional<EventIndex> find(const std::string& name) const;
  EventIndex of_descriptor(std::int64_t fd) const;  // throws Failure
  References references() const;                    // for reading steps

 private:
  EventIndex free_slot() const;
  void derive_facts(const Controls& controls, EventIndex slot);

  Session& session_;
  std::map<std::string, EventIndex> by_name_;
  std::vector<bool> is_taken_ = std::vector<bool>(kEventSlots);
};

}  // namespace pmusim::capi
