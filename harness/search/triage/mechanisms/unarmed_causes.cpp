// Ways in which a PEBS counter comes to run on from 0 with no record to come.
#include <algorithm>

#include "harness/search/triage/mechanisms/mechanisms.h"

namespace pmusim::causes {
namespace {

// Architectural PEBS reloads 32 bits, and takes 0 there for no reload.
bool is_reload_cut_to_zero(const FailedRun& inquiry) {
  std::uint64_t period = inquiry.setup.facts[*inquiry.victim].period;
  bool is_cut = false;
  for (const Item& item : inquiry.between(0, inquiry.at)) {
    if (!inquiry.is_victims(item)) {
      continue;
    }
    if (const auto* change = item.as<record::PeriodChanged>(); change != nullptr && period != 0) {
      period = change->period.value_or(period);
    }
    is_cut =
        !is_a<record::Armed>(item) && (is_cut || (item.is(model::Observation::Kind::pebs_reload) &&
                                                  period != 0 && (period & UINT32_MAX) == 0));
  }
  return is_cut && inquiry.violation.check == Check::no_stuck && has_architectural_pebs(inquiry);
}

// A handler that interrupts the enabling of the PMU starts the counters while PEBS is still off.
bool has_overflowed_without_pebs(const FailedRun& inquiry) {
  const auto overflow = inquiry.last_before(inquiry.at, [](const Item& item) {
    return item.is(model::Observation::Kind::overflow) && item.as<record::Happened>()->value == 0;
  });
  const Check check = inquiry.violation.check;
  const bool is_too_few = check == Check::no_lost && inquiry.violation.sides.empty();
  const bool is_stuck = (check == Check::no_stuck || inquiry.is_about_count) &&
                        inquiry.last_before(inquiry.at, is_a<record::Armed>) < overflow;
  if (!overflow || !(is_too_few || is_stuck)) {
    return false;
  }
  const std::size_t call = inquiry.item(*overflow).call;
  return call != 0 && std::ranges::any_of(inquiry.between(0, *overflow), [&](const Item& item) {
           const Call& inner = inquiry.call_of(item);
           return inner.entry == record::Entry::nmi && inner.interrupted != 0 &&
                  (inner.interrupted == call || item.call == call);
         });
}

}  // namespace

std::optional<Cause> cause_in_unarmed_counter(const FailedRun& inquiry) {
  if (!inquiry.has_pebs_victim()) {
    return std::nullopt;
  }
  if (is_reload_cut_to_zero(inquiry)) {
    return Cause{"does not re-arm a counter", "", {"a reload that is cut to 32 bits"}};
  }
  if (has_overflowed_without_pebs(inquiry)) {
    return Cause{
        "lets a counter overflow with PEBS off", "", {"an NMI while the PMU is being enabled"}};
  }
  return std::nullopt;
}

}  // namespace pmusim::causes
