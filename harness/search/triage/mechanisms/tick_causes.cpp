// The tick stops a frequency-mode event, and reloads its counter only if the count has risen.
#include "harness/search/triage/mechanisms/mechanisms.h"

namespace pmusim::causes {
namespace {

// The victim's overflow that the violation says was not answered.
std::optional<std::size_t> unanswered_overflow(const FailedRun& inquiry) {
  const Violation& violation = inquiry.violation;
  if (violation.check == Check::no_lost && !violation.sides.empty()) {
    return inquiry.timeline.index_of(violation.sides.front().moment);
  }
  return shows_no_arming(inquiry) ? inquiry.last_before(inquiry.at, is_a<record::PeriodEnded>)
                                  : std::nullopt;
}

// Whether a tick read the counter and took an NMI, and nothing had re-armed it when that tick
// ended.
bool is_passed_over_in_tick(const FailedRun& inquiry, std::size_t ended) {
  std::size_t interrupted_tick = 0;
  for (std::size_t index = ended; index <= inquiry.at; ++index) {
    const Item& item = inquiry.item(index);
    const Call& call = inquiry.call_of(item);
    if (inquiry.is_victims(item) && (is_a<record::Armed>(item) || is_a<record::Sampled>(item))) {
      return false;
    }
    if (call.entry == record::Entry::nmi &&
        inquiry.timeline.calls()[call.interrupted].entry == record::Entry::tick) {
      interrupted_tick = call.interrupted;
    } else if (is_a<record::Left>(item) && item.call == interrupted_tick &&
               inquiry.has_read_counter(item.call, index)) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::optional<Cause> cause_in_tick(const FailedRun& inquiry) {
  if (!inquiry.victim || inquiry.setup.facts[*inquiry.victim].period != 0) {
    return std::nullopt;
  }
  const std::optional<std::size_t> ended = unanswered_overflow(inquiry);
  if (!ended || !inquiry.last_before(inquiry.at, is_a<record::WasReset>) ||
      !is_passed_over_in_tick(inquiry, *ended)) {
    return std::nullopt;
  }
  return Cause{"does not re-arm a counter", "", {"an NMI inside the tick that follows a reset"}};
}

}  // namespace pmusim::causes
