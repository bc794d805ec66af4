#include "harness/machine/events/rdt_events.h"

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "harness/support/error.h"
#include "harness/support/strings.h"

namespace pmusim {
namespace {

struct RdtName {
  std::string_view pmu;
  std::string_view name;
  model::rdt::Event event;
};

constexpr auto kRdtNames = std::to_array<RdtName>({
    {"resctrl", "llc_occupancy", model::rdt::Event::occupancy},
    {"resctrl", "mbm_total_bytes", model::rdt::Event::total},
    {"resctrl", "mbm_local_bytes", model::rdt::Event::local},
    {"intel_cqm", "total_bytes", model::rdt::Event::total},
    {"intel_cqm", "local_bytes", model::rdt::Event::local},
});

void check_rdt_use(const Event& event) {
  const char* fault = event.terms.size() > 1    ? "takes no terms but its name"
                      : event.is_sampling()     ? "cannot sample: its counters never interrupt"
                      : event.task && event.cpu ? "follows a task or a CPU, not both"
                      : event.leader            ? "cannot join a group"
                                                : nullptr;
  if (fault != nullptr) {
    throw InputError(event.spelling.place, "an event of " + event.pmu.text + " " + fault);
  }
}

}  // namespace

std::optional<model::rdt::Event> rdt_event_of(const Event& event) {
  const Text name = event.terms.empty() ? Text{"", event.pmu.place} : event.terms.front().name;
  std::vector<std::string> valid;
  for (const RdtName& known : kRdtNames) {
    if (known.pmu != event.pmu.text) {
      continue;
    }
    if (known.name == name.text && !event.terms.front().value) {
      check_rdt_use(event);
      return known.event;
    }
    valid.emplace_back(known.name);
  }
  if (!valid.empty()) {
    throw InputError(name.place, unknown_word("event", name.text, valid));
  }
  return std::nullopt;
}

}  // namespace pmusim
