// AMD's merged pair interrupts only if its odd half holds all ones when its even half wraps.
#include "harness/search/triage/mechanisms/mechanisms.h"

#include "harness/oracle/checks/periods.h"
#include "model/amd/register_map.h"

namespace pmusim::causes {
namespace {

// What became of the victim's pair between one arming and the next.
struct PairArming {
  std::size_t call = 0;
  std::uint64_t distance = 0;
  std::uint64_t total = 0;    // the event's, when it was armed
  std::uint64_t counted = 0;  // outside driver code
  bool has_worked_in_call = false;
  bool has_wrapped = false;
  unsigned overflows = 0;  // before it was seen to have wrapped
  std::string_view flaw;
};

bool writes_odd_half(const FailedRun& inquiry, const Item& item, model::CounterId even) {
  const auto* access = item.as<record::RegisterAccess>();
  return access != nullptr && inquiry.call_of(item).cpu == even.instance && even.index % 2 == 0 &&
         access->address == model::amd::kCorePairs + 2 * (even.index + 1U) + 1;
}

void note_odd_write(const FailedRun& inquiry, const Item& item, PairArming& arming) {
  const record::RegisterAccess& write = *item.as<record::RegisterAccess>();
  if (write.value == 0 && inquiry.function_at(write.site) == "perf_clear_dirty_counters") {
    arming.flaw = "an odd half that was cleared as dirty";
  } else if (write.value != 0 && item.call == arming.call && arming.has_worked_in_call) {
    arming.flaw = "a wrap between the writes to its halves";
  }
}

void note_progress(const Item& item, PairArming& arming) {
  if (const auto* worked = item.as<record::Worked>()) {
    arming.counted += worked->counted;
    arming.has_wrapped |=
        arming.counted >= arming.distance || worked->distance.value_or(0) > checks::kLongestArming;
  } else if (is_counter_read(item)) {
    arming.has_wrapped |=
        (item.as<record::Reading>()->value & model::kCounterMask) < checks::kLongestArming;
  } else if (const auto* ended = item.as<record::PeriodEnded>();
             ended != nullptr && arming.overflows == 1 &&
             ended->total > arming.total + model::kCounterMask) {
    // Its first overflow is a whole wrap late.
    arming.has_wrapped = true;
    arming.overflows = 0;
  }
  arming.overflows += item.is(model::Observation::Kind::overflow) && !arming.has_wrapped ? 1 : 0;
}

// Empty unless the even half has wrapped in silence.
std::string_view flaw_of_pair(const FailedRun& inquiry) {
  std::optional<model::CounterId> counter;
  PairArming arming;
  std::string_view flaw;
  for (const Item& item : inquiry.between(0, inquiry.at)) {
    if (counter && writes_odd_half(inquiry, item, *counter)) {
      note_odd_write(inquiry, item, arming);
    } else if (is_a<record::Injected>(item)) {
      arming.has_worked_in_call |= item.call == arming.call;
    } else if (!inquiry.is_victims(item)) {
      continue;
    } else if (const auto* assigned = item.as<record::Assigned>()) {
      counter = assigned->counter;
    } else if (const auto* armed = item.as<record::Armed>()) {
      arming = {.call = item.call, .distance = armed->distance, .total = armed->total};
    } else {
      note_progress(item, arming);
    }
    if (arming.has_wrapped && arming.overflows == 0 && !arming.flaw.empty()) {
      flaw = arming.flaw;
    }
  }
  return flaw;
}

bool can_follow_silent_wrap(const FailedRun& inquiry) {
  const Violation& violation = inquiry.violation;
  return lacks_whole_wraps(inquiry) || violation.check == Check::no_lost ||
         violation.check == Check::no_phantom ||
         (violation.check == Check::no_stuck && is_a<record::Worked>(inquiry.item(inquiry.at))) ||
         (violation.check == Check::sample_fields && !inquiry.is_about_count);
}

}  // namespace

std::optional<Cause> cause_in_pair(const FailedRun& inquiry) {
  if (inquiry.setup.profile.vendor != model::Vendor::amd || !inquiry.victim ||
      !can_follow_silent_wrap(inquiry)) {
    return std::nullopt;
  }
  const std::string_view flaw = flaw_of_pair(inquiry);
  if (flaw.empty()) {
    return std::nullopt;
  }
  return Cause{"lets a merged pair wrap without an interrupt", "", {std::string(flaw)}};
}

}  // namespace pmusim::causes
