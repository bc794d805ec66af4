#include "harness/oracle/checks/no_lost.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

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

// How many samples the stretch that is under way calls for, once it has come to that total.
std::uint64_t NoLost::surely_due(const Witness& witness, record::Event event, const Tally& tally,
                                 std::uint64_t total) {
  if (!tally.began_at || tally.period == 0) {
    return 0;
  }
  std::uint64_t counted = excess(total, *tally.began_at);
  const auto forgive = [&](std::uint64_t slack, Allowance why) {
    if (excess(counted, slack) / tally.period < counted / tally.period && !witness.allows(why)) {
      return;
    }
    counted = excess(counted, slack);
  };
  forgive(tally.floor, Allowance::period_floor);
  if (witness.facts[event].precise_level > 0) {
    // The record comes with the occurrence after the period's last, and the cycle that armed PEBS
    // may have held more than that last one.
    forgive(tally.awaits_trigger ? std::max(tally.period, excess(total, tally.wraps_at) + 1) : 1,
            Allowance::pebs_armed);
  }
  return counted / tally.period;
}

// `total` leaves out what is `in_doubt`, which the totals at overflows include.
void NoLost::end_stretch(const Witness& witness, record::Event event, std::uint64_t total,
                         std::uint64_t in_doubt) {
  Tally& tally = tallies_[event];
  // An overflow that was never served has been reported or excused by its cause, however late.
  const std::uint64_t stood_at =
      tally.awaits_room ? std::min(tally.first_skipped_at, total)
                        : excess(tally.overflowed_at.value_or(total + in_doubt), in_doubt);
  if (total >= stood_at + tally.period && total > stood_at &&
      !witness.allows(tally.awaits_room ? Allowance::pebs_buffer_full : Allowance::long_skid)) {
    tally.due += surely_due(witness, event, tally, total);
  } else {
    tally.due += surely_due(witness, event, tally,
                            excess(std::min(total, stood_at), tally.awaits_room ? 1 : 0));
  }
  tally.began_at.reset();
  tally.has_skipped = false;
}

void NoLost::on(Witness& witness, const record::Opened& opened) {
  const record::EventFacts& facts = witness.facts[opened.event];
  // A clock's timer skips the periods in which no timers fire.
  const bool skips = facts.source == record::EventFacts::Source::clock && facts.period != 0 &&
                     witness.allows(Allowance::clock_skips);
  tallies_[opened.event] = {.period = skips ? 0 : facts.period, .began_at = 0};
}

// The ring is unmapped before the event stops, so the last samples have nowhere to go.
void NoLost::on(Witness& witness, const record::Closing& closing) {
  Tally& tally = tallies_[closing.event];
  if (closing.is_counting && tally.period != 0 && witness.allows(Allowance::unmapped_first)) {
    end_stretch(witness, closing.event, closing.toward_periods);
    tally.is_closing = true;
  }
}

void NoLost::on(Witness& /*witness*/, const record::Sampled& sample) {
  ++tallies_[sample.event].samples;
  ++tallies_[sample.event].accounted_for;
}

void NoLost::on(Witness& /*witness*/, const record::LossReported& loss) {
  tallies_[loss.event].accounted_for += loss.samples;
}

void NoLost::on(Witness& witness, const record::PeriodChanged& change) {
  Tally& tally = tallies_[change.event];
  if (tally.period == 0) {
    return;
  }
  if (!change.period) {
    if (witness.allows(Allowance::period_changed)) {
      ++tally.period_calls;
      end_stretch(witness, change.event, change.total.low);
    }
  } else if (tally.period_calls > 0 && --tally.period_calls == 0 && !tally.is_closing) {
    tally.period = *change.period;
    // The call has armed the counter, perhaps for a floor.
    const std::uint64_t ahead = excess(tally.wraps_at, change.total.high);
    const bool is_at_floor = ahead > tally.period && ahead <= kHighestPeriodFloor &&
                             witness.allows(Allowance::period_floor);
    tally.began_at = is_at_floor ? tally.wraps_at - tally.period : change.total.high;
  }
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
  // Until a record fits, the counter runs on and ends no period.
  if (happened.what == Kind::pebs_skipped) {
    tally.awaits_room = true;
    if (!std::exchange(tally.has_skipped, true)) {
      tally.first_skipped_at = std::min(tally.wraps_at, tally.recorded_at.value_or(tally.wraps_at));
    }
  }
  // Without auto-reload, a record leaves the counter at 0 for the handler, as an overflow does.
  if (happened.what == Kind::pebs_reload && happened.value == 0) {
    tally.overflowed_at = tally.recorded_at;
  }
}

// Whether this arming puts the next overflow later than the periods so far would have it.
bool NoLost::has_slipped(const Witness& witness, const Tally& tally, const record::Armed& armed) {
  // A floor makes the overflow late too, and the two add up.
  const bool ran_a_period_late =
      tally.overflowed_at && armed.total - *tally.overflowed_at + tally.floor >= tally.period;
  const bool is_stretched = std::ranges::count(kPeriodFloors, tally.period) != 0 &&
                            armed.distance == tally.period &&
                            (armed.total - tally.began_at.value_or(0)) % tally.period != 0;
  const bool is_below_floor =
      (armed.distance > tally.period || is_stretched) && armed.distance <= kHighestPeriodFloor;
  return !tally.began_at || (ran_a_period_late && witness.allows(Allowance::long_skid)) ||
         (is_below_floor && witness.allows(Allowance::period_floor)) ||
         (tally.awaits_room && witness.allows(Allowance::pebs_buffer_full));
}

void NoLost::on(Witness& witness, const record::Armed& armed) {
  Tally& tally = tallies_[armed.event];
  if (tally.period != 0 && tally.period_calls == 0 && !tally.is_closing) {
    // The period may have run out, by the floor or with PEBS armed, unsignalled.
    const bool has_run_out = tally.awaits_trigger || tally.has_missed_pebs ||
                             (tally.floor > 0 && armed.total + tally.floor > tally.wraps_at);
    if (witness.facts[armed.event].is_ibs()) {
      // It stands still at each sample, so it never runs late.
      tally.began_at = tally.began_at.value_or(armed.total);
      const bool skips = !armed.in_nmi && armed.total + armed.distance > tally.wraps_at &&
                         armed.total + kIbsFloor > tally.wraps_at && tally.wraps_at != 0;
      tally.accounted_for += skips && witness.allows(Allowance::ibs_floor) ? 1 : 0;
    } else if (has_slipped(witness, tally, armed)) {
      end_stretch(witness, armed.event, excess(armed.total, armed.in_doubt), armed.in_doubt);
      tally.began_at =
          armed.total +
          (armed.distance <= kHighestPeriodFloor ? excess(armed.distance, tally.period) : 0);
    } else if (!armed.in_nmi && has_run_out && witness.allows(Allowance::restart)) {
      ++tally.accounted_for;
      // Once PEBS is armed, a reload may begin the next period where the floor has ended.
      if (tally.awaits_trigger && tally.floor > 0 && witness.allows(Allowance::period_floor)) {
        *tally.began_at += tally.floor;
      }
    }
  }
  tally.floor =
      armed.distance <= kHighestPeriodFloor && armed.distance < tally.period ? armed.distance : 0;
  tally.overflowed_at.reset();
  tally.recorded_at.reset();
  tally.wraps_at = armed.total + armed.distance;
  tally.in_doubt = armed.in_doubt;
  tally.awaits_trigger = false;
  tally.has_missed_pebs = false;
}

// The stop turns PEBS off before the counter, which may overflow in between.
void NoLost::on(Witness& witness, const record::Withdrawn& withdrawn) {
  if (Tally& tally = tallies_[withdrawn.event]; withdrawn.is_throttled && tally.has_missed_pebs &&
                                                tally.began_at &&
                                                witness.allows(Allowance::throttled)) {
    end_stretch(witness, withdrawn.event, excess(tally.wraps_at, tally.in_doubt + 1));
  }
}

void NoLost::on(Witness& witness, const record::Settled& settled) {
  // The event may be enabled again, and its stretch then goes on.
  const Tally before = tallies_[settled.event];
  end_stretch(witness, settled.event, settled.toward_periods);
  const std::uint64_t due = std::exchange(tallies_[settled.event], before).due;
  if (before.accounted_for < due && !settled.is_ring_busy) {
    witness.report({Check::no_lost, settled.event,
                    fmt::format("{} has {} samples, but a count of {} with period {} calls for {}",
                                witness.name(settled.event), before.samples,
                                count_text(settled.toward_periods), before.period, due)});
  }
}

}  // namespace pmusim::checks
