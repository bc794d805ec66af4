#include "harness/oracle/checks/sample_rate.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "harness/oracle/checks/periods.h"

namespace pmusim::checks {
namespace {

constexpr double kNanosecondsInASecond = 1e9;
constexpr std::uint64_t kNanosecondsInATick = 1'000'000;
constexpr double kTicksInASecond = kNanosecondsInASecond / kNanosecondsInATick;

double rate_asked_by(const record::EventFacts& facts, std::uint64_t period_or_frequency,
                     bool is_frequency) {
  // Linux sets a clock's timer no shorter than this.
  constexpr std::uint64_t kShortestClockPeriod = 10'000;
  const auto value = static_cast<double>(period_or_frequency);
  if (facts.source != record::EventFacts::Source::clock) {
    return facts.has_counter() && !facts.asks_for_reload && facts.frequency != 0 ? value : 0;
  }
  if (facts.excludes_a_ring || value == 0) {
    return 0;
  }
  return std::min(is_frequency ? value : kNanosecondsInASecond / value,
                  kNanosecondsInASecond / kShortestClockPeriod);
}

bool is_near(std::uint64_t value, std::uint64_t other) {
  return std::max(value, other) - std::min(value, other) <= 1 + other / 10;
}

}  // namespace

void SampleRate::on(Witness& witness, const record::Opened& opened) {
  const record::EventFacts& facts = witness.facts[opened.event];
  events_[opened.event] = {
      rate_asked_by(facts, std::max(facts.period, facts.frequency), facts.frequency != 0)};
}

void SampleRate::on(Witness& /*witness*/, const record::Mapped& mapped) {
  events_[mapped.event].has_ring = mapped.watermark != 0;
}

void SampleRate::on(Witness& witness, const record::StepBegan& step) {
  last_step_ = witness.now.record;
  last_top_step_ = step.depth == 0 ? last_step_ : last_top_step_;
  longest_skid_ = 0;
}

// A clock has had its frequency turned into a period, so the ioctl gives it one. Of two calls in
// one step, either may have been the later.
void SampleRate::on(Witness& witness, const record::PeriodChanged& change) {
  Tally& tally = events_[change.event];
  tally.tick = 0;
  if (change.period) {
    const record::EventFacts& facts = witness.facts[change.event];
    const bool is_only = std::exchange(tally.changed_in, last_top_step_) != last_top_step_;
    // A call that fails leaves a clock's frequency as it was.
    const bool is_as_opened = *change.period == facts.frequency && !facts.is_hardware();
    tally.per_second = is_only && !is_as_opened ? rate_asked_by(facts, *change.period, false) : 0;
  }
}

void SampleRate::on(Witness& witness, const record::Armed& armed) {
  events_[armed.event].is_at_floor = witness.facts[armed.event].is_ibs()
                                         ? armed.distance <= kIbsFloor
                                         : std::ranges::count(kPeriodFloors, armed.distance) != 0;
}

void SampleRate::on(Witness& witness, const record::PeriodEnded& ended) {
  events_[ended.event].tick = ended.is_filtered ? 0 : events_[ended.event].tick;
  overflowed_at_ = overflowed_at_.value_or(witness.now.stamp.cycle);
}

void SampleRate::on(Witness& witness, const record::Entered& entered) {
  calls_ += entered.entry == record::Entry::system_call ? 1 : 0;
  if (entered.entry == record::Entry::nmi && overflowed_at_) {
    longest_skid_ = std::max(longest_skid_, witness.now.stamp.cycle - *overflowed_at_);
    overflowed_at_.reset();
  }
}

void SampleRate::on(Witness& /*witness*/, const record::Left& left) {
  calls_ -= left.entry == record::Entry::system_call ? 1 : 0;
}

void SampleRate::on(Witness& /*witness*/, const record::Sampled& sample) {
  ++events_[sample.event].samples;
}

void SampleRate::on(Witness& /*witness*/, const record::LossReported& loss) {
  events_[loss.event].samples += loss.samples;
}

void SampleRate::on(Witness& /*witness*/, const record::Throttled& throttled) {
  events_[throttled.event].tick = 0;
}

bool SampleRate::is_steady(const Witness& witness, const Tally& tally,
                           const record::Ticked& ticked) const {
  // A call that is writing a record holds back the samples behind it.
  if (calls_ > 0 || tally.tick <= last_step_ || ticked.is_throttled || ticked.is_crowded_out ||
      !is_near(ticked.nanoseconds - tally.nanoseconds, kNanosecondsInATick)) {
    return false;
  }
  if (!witness.facts[ticked.event].is_hardware()) {
    return true;
  }
  // Periods are whole numbers, and a tick's few occurrences say little of their rate.
  constexpr double kFewest = 8;
  const std::uint64_t in_tick = ticked.occurrences - tally.occurrences;
  const double samples_in_tick = tally.per_second / kTicksInASecond;
  const auto cycles = static_cast<double>(witness.now.stamp.cycle - tally.cycle);
  const record::Cycle skid = std::max(
      longest_skid_, witness.now.stamp.cycle - overflowed_at_.value_or(witness.now.stamp.cycle));
  return static_cast<double>(in_tick) >= kFewest * std::max(samples_in_tick, 1.0) &&
         (tally.ticks == 0 || is_near(in_tick, tally.in_first_tick)) &&
         static_cast<double>(skid) * samples_in_tick * kFewest <= cycles;
}

void SampleRate::measure(Witness& witness, record::Event event) {
  constexpr std::uint64_t kFewestTicks = 16;
  constexpr double kFewestSamples = 24;
  constexpr double kTolerance = 1.5;
  Tally& tally = events_[event];
  const double due = tally.per_second * static_cast<double>(++tally.window) / kTicksInASecond;
  if (tally.window < kFewestTicks || due < kFewestSamples) {
    return;
  }
  const auto samples = static_cast<double>(tally.samples);
  const bool has_too_few = samples * kTolerance < due &&
                           !(tally.is_at_floor && witness.allows(witness.facts[event].is_ibs()
                                                                     ? Allowance::ibs_floor
                                                                     : Allowance::period_floor));
  if (has_too_few || samples > due * kTolerance) {
    witness.report(
        {Check::sample_rate, event,
         fmt::format("{} has {} samples in {} ms of steady work, where it has asked for {:.0f}",
                     witness.name(event), tally.samples, tally.window, due)});
  }
  tally.window = tally.samples = 0;
}

void SampleRate::on(Witness& witness, const record::Ticked& ticked) {
  // Linux corrects a period by an eighth of its error each tick, so this mends one of 2^47.
  constexpr double kTicksToSettle = 256;
  constexpr double kSamplesToSettle = 10;
  Tally& tally = events_[ticked.event];
  if (tally.per_second == 0 || !tally.has_ring || !witness.samples.are_followed(ticked.event)) {
    return;
  }
  if (!is_steady(witness, tally, ticked)) {
    tally.ticks = 0;
  } else if (tally.ticks++ == 0) {
    tally.in_first_tick = ticked.occurrences - tally.occurrences;
  }
  const double settled_at =
      witness.facts[ticked.event].is_hardware()
          ? kTicksToSettle + kSamplesToSettle * kTicksInASecond / tally.per_second
          : 1;
  if (static_cast<double>(tally.ticks) > settled_at) {
    measure(witness, ticked.event);
  } else {
    tally.window = tally.samples = 0;
  }
  tally.tick = ticked.is_crowded_out ? 0 : witness.now.record;
  tally.cycle = witness.now.stamp.cycle;
  tally.nanoseconds = ticked.nanoseconds;
  tally.occurrences = ticked.occurrences;
}

}  // namespace pmusim::checks
