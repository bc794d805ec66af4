#include "harness/search/triage/state_history.h"

#include <algorithm>

#include "harness/machine/stop.h"
#include "harness/machine/view.h"

namespace pmusim::causes {
namespace {

bool has_stray_counter(const MachineView& view) {
  return std::ranges::any_of(view.counters, [](const std::vector<CounterUse>& list) {
    return std::ranges::any_of(
        list, [](const CounterUse& entry) { return entry.is_running && !entry.owner; });
  });
}

// In the middle of a call, an event can point at memory that has just been freed.
pmusim_event_status status_if_whole(const MachineView& view, record::Event event) {
  try {
    return view.status_of(event);
  } catch (const Reported&) {
    return {.cpu = -1};
  }
}

}  // namespace

void StateHistory::note(const MachineView& view, std::size_t index, std::size_t call) {
  changes_.resize(view.events.size());
  const bool is_beside_stray = has_stray_counter(view);
  for (std::size_t event = 0; event < changes_.size(); ++event) {
    const pmusim_event_status status = status_if_whole(view, event);
    const auto& state = view.events[event];
    const CountingState now{
        .is_placed = status.cpu >= 0,
        .is_marked = status.throttled != 0,
        .is_stopped = status.stopped != 0,
        .is_counting = state.is_running,
        .is_on_fixed_counter = state.counter && state.counter->index >= model::kFirstFixed,
        .is_beside_stray = is_beside_stray};
    if (const CountingState before = at(event, index); now != before) {
      changes_[event].push_back({index, call, before, now});
    }
  }
}

std::span<const StateHistory::Change> StateHistory::changes_of(record::Event event) const {
  return event < changes_.size() ? changes_[event] : std::span<const Change>();
}

CountingState StateHistory::at(record::Event event, std::size_t index) const {
  const std::span<const Change> changes = changes_of(event);
  const auto next = std::ranges::upper_bound(changes, index, {}, &Change::index);
  return next == changes.begin() ? CountingState{} : next[-1].after;
}

}  // namespace pmusim::causes
