#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "harness/records/records.h"

namespace pmusim {
class MachineView;
}

namespace pmusim::causes {

// An event's state in the driver and in the hardware.
struct CountingState {
  bool is_placed = false;
  bool is_marked = false;  // as throttled
  bool is_stopped = false;
  bool is_counting = false;  // it owns a counter that runs
  bool is_on_fixed_counter = false;
  bool is_beside_stray = false;  // some counter runs for no event

  bool operator==(const CountingState&) const = default;
};

// Follows each event's state through a call. Records tell of throttling only once the call is over.
class StateHistory {
 public:
  struct Change {
    std::size_t index;  // of the first item since
    std::size_t call;
    CountingState before;
    CountingState after;

    bool marks() const { return !before.is_marked && after.is_marked; }
    bool unmarks() const { return before.is_marked && !after.is_marked && after.is_placed; }
    bool stops() const { return !before.is_stopped && after.is_stopped && after.is_placed; }
    bool restarts() const { return before.is_stopped && !after.is_stopped && before.is_placed; }
  };

  void note(const MachineView& view, std::size_t index, std::size_t call);

  std::span<const Change> changes_of(record::Event event) const;
  CountingState at(record::Event event, std::size_t index) const;

 private:
  std::vector<std::vector<Change>> changes_;  // by event
};

}  // namespace pmusim::causes
