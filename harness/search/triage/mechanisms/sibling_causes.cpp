// On Haswell some events leak into the sibling thread's counter of the same index, which the driver
// therefore keeps free. This finds where it did not.
#include <algorithm>
#include <vector>

#include "harness/search/triage/mechanisms/mechanisms.h"

namespace pmusim::causes {
namespace {

struct Tenancy {
  model::CounterId counter;
  std::size_t began = 0;  // 0 if the event has had no counter
  bool is_running = false;
  bool leaks = false;
};

bool leaks_to_sibling(model::Signal signal) {
  constexpr std::uint64_t kFirstLeaking = 0xd0;
  constexpr std::uint64_t kLastLeaking = 0xd3;
  const std::uint64_t code = signal.code & 0xff;
  return code >= kFirstLeaking && code <= kLastLeaking;
}

bool are_on_facing_counters(const Tenancy& one, const Tenancy& other) {
  return one.is_running && other.is_running && one.counter.index == other.counter.index &&
         one.counter.instance != other.counter.instance;
}

}  // namespace

// An event that is off the counters still remembers its last, and frees that if it does not fit.
std::optional<Cause> cause_in_sibling(const FailedRun& inquiry) {
  const Check check = inquiry.violation.check;
  const bool may_be_leak = inquiry.is_about_count || check == Check::user_read ||
                           check == Check::no_phantom || check == Check::no_lost;
  if (!inquiry.victim || !may_be_leak ||
      inquiry.setup.choices.sibling_corruption != model::Choices::Erratum::on) {
    return std::nullopt;
  }
  std::vector<Tenancy> tenancies(inquiry.setup.facts.size());
  // For each event: whether it got its counter while another event still had that index.
  std::vector<bool> is_exposed(tenancies.size());
  for (std::size_t index = 0; index <= inquiry.at; ++index) {
    const Item& item = inquiry.item(index);
    if (!item.event) {
      continue;
    }
    Tenancy& own = tenancies[*item.event];
    if (const auto* assigned = item.as<record::Assigned>()) {
      is_exposed[*item.event] = std::ranges::any_of(tenancies, [&](const Tenancy& each) {
        return &each != &own && each.began != 0 && each.counter.index == assigned->counter.index;
      });
      own = {assigned->counter, index, true, leaks_to_sibling(assigned->programmed.signal)};
    } else if (is_a<record::Armed>(item) || is_a<record::Withdrawn>(item)) {
      own.is_running = is_a<record::Armed>(item);
    } else if (const auto* worked = item.as<record::Worked>();
               worked != nullptr && worked->counted != 0 && own.leaks &&
               are_on_facing_counters(own, tenancies[*inquiry.victim]) &&
               is_exposed[own.began < tenancies[*inquiry.victim].began ? *item.event
                                                                       : *inquiry.victim]) {
      return Cause{"lets a sibling thread corrupt a counter",
                   "",
                   {"an unscheduled event that last had that counter"}};
    }
  }
  return std::nullopt;
}

}  // namespace pmusim::causes
