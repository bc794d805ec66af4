#include "harness/oracle/checks/no_lost.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/oracle/checks/periods.h"
#include "harness/records/excess.h"

namespace pmusim::checks {

void NoLost::abandoned(Witness& witness, const Cause& cause) {
  const char* what = cause.is_record ? "a PEBS record" : "an overflow";
  Violation violation{Check::no_lost, cause.event,
                      fmt::format("{} of {} gave neither a sample nor a reported loss", what,
                                  witness.name(cause.event))};
  violation.sides = {
      {cause.moment, 0, cause.is_record ? "the record was written" : "the counter overflowed"}};
  witness.report(std::move(violation));
}

void NoLost::on(Witness& witness, const record::Opened& opened) {
  const record::EventFacts& facts = witness.facts[opened.event];
  // A clock's timer skips the periods in which no timers fire.
  tallies_[opened.event] = {
      .period = facts.source == record::EventFacts::Source::clock ? 0 : facts.period};
}

void NoLost::on(Witness& /*witness*/, const record::Closing& closing) {
  tallies_[closing.event].period = closing.is_counting ? 0 : tallies_[closing.event].period;
}

void NoLost::on(Witness& /*witness*/, const record::Sampled& sample) {
  ++tallies_[sample.event].samples;
  ++tallies_[sample.event].accounted_for;
}

void NoLost::on(Witness& /*witness*/, const record::LossReported& loss) {
  tallies_[loss.event].accounted_for += loss.samples;
}

// Allowance "period-changed".
void NoLost::on(Witness& /*witness*/, const record::PeriodChanged& change) {
  tallies_[change.event].period = 0;
}

void NoLost::on(Witness& /*witness*/, const record::PeriodEnded& ended) {
  Tally& tally = tallies_[ended.event];
  if (ended.is_record) {
    // The period ended at the wrap, which the record may follow by some occurrences.
    tally.recorded_at = std::min(ended.total, tally.wraps_at);
  } else {
    tally.overflowed_at = ended.total;
  }
  tally.awaits_room = false;
}

void NoLost::on(Witness& witness, const record::Happened& happened) {
  using Kind = model::Observation::Kind;
  if (!happened.event) {
    return;
  }
  Tally& tally = tallies_[*happened.event];
  if (happened.what == Kind::overflow || happened.what == Kind::pebs_trigger) {
    tally.awaits_trigger = happened.what == Kind::overflow && happened.value != 0;
  }
  if (happened.what == Kind::overflow) {
    tally.has_missed_pebs = happened.value == 0 && witness.facts[*happened.event].precise_level > 0;
  }
  // Allowance "pebs-buffer-full": until a record fits, the counter runs on and ends no period.
  if (happened.what == Kind::pebs_skipped) {
    tally.awaits_room = true;
  }
  // Without auto-reload, a record leaves the counter at 0 for the handler, as an overflow does.
  if (happened.what == Kind::pebs_reload && happened.value == 0) {
    tally.overflowed_at = tally.recorded_at;
  }
}

void NoLost::on(Witness& witness, const record::Armed& armed) {
  Tally& tally = tallies_[armed.event];
  // Allowance "long-skid". A floor makes the overflow late too, and the two add up.
  const bool ran_a_period_late =
      tally.overflowed_at && armed.total - *tally.overflowed_at + tally.floor >= tally.period;
  // Allowance "period-floor".
  const bool is_stretched = std::ranges::count(kPeriodFloors, tally.period) != 0 &&
                            armed.distance == tally.period && armed.total % tally.period != 0;
  const bool is_below_floor =
      (armed.distance > tally.period || is_stretched) && armed.distance <= kHighestPeriodFloor;
  if (ran_a_period_late || is_below_floor || tally.awaits_room) {
    tally.period = 0;
  }
  // Allowance "restart": the period may have run out, by the floor or with PEBS armed, unsignalled.
  if (!armed.in_nmi && armed.total > 0 &&
      (tally.floor > 0 || witness.facts[armed.event].precise_level > 0)) {
    ++tally.accounted_for;
  }
  tally.floor =
      armed.distance <= kHighestPeriodFloor && armed.distance < tally.period ? armed.distance : 0;
  tally.overflowed_at.reset();
  tally.recorded_at.reset();
  tally.wraps_at = armed.total + armed.distance;
  tally.awaits_trigger = false;
  tally.has_missed_pebs = false;
}

// Allowance "throttled": the stop turns PEBS off before the counter, which may overflow in between.
void NoLost::on(Witness& /*witness*/, const record::Withdrawn& withdrawn) {
  if (Tally& tally = tallies_[withdrawn.event]; withdrawn.is_throttled && tally.has_missed_pebs) {
    tally.period = 0;
  }
}

void NoLost::on(Witness& witness, const record::Settled& settled) {
  const Tally& tally = tallies_[settled.event];
  if (tally.period == 0 || tally.awaits_room) {
    return;
  }
  // Allowance "pebs-armed": the record comes with the occurrence after the period's last, and
  // the cycle that armed PEBS may have held more than that last one.
  const std::uint64_t unrecorded = tally.awaits_trigger ? tally.period : 1;
  const std::uint64_t slack =
      tally.floor + (witness.facts[settled.event].precise_level > 0 ? unrecorded : 0);
  const std::uint64_t due = excess(settled.toward_periods, slack) / tally.period;
  // An overflow that was never served has been reported or excused by its cause, however late.
  const bool is_still_overflowed = tally.overflowed_at.has_value();
  if (tally.accounted_for < due && !is_still_overflowed) {
    witness.report({Check::no_lost, settled.event,
                    fmt::format("{} has {} samples, but a count of {} with period {} calls for {}",
                                witness.name(settled.event), tally.samples,
                                count_text(settled.toward_periods), tally.period, due)});
  }
}

}  // namespace pmusim::checks
