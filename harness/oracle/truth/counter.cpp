#include "harness/oracle/truth/counter.h"

#include <algorithm>

namespace pmusim {
namespace {

// A counter is armed with a negative number, and is positive once it has wrapped.
std::int64_t signed_value(std::uint64_t counter) {
  constexpr unsigned kShift = 64 - model::kCounterBits;
  return static_cast<std::int64_t>(counter << kShift) >> kShift;
}

}  // namespace

std::uint64_t CounterTruth::age(const Of& of) const {
  return age_at(running_on_ ? of.machine.counter(*running_on_).odometer : 0);
}

record::Range CounterTruth::total(const Of& of) const {
  const std::uint64_t counted = age(of) - overwritten_;
  return {excess(counted, in_doubt_), counted};
}

std::uint64_t CounterTruth::past_wrap(const Of& of) const {
  const std::int64_t known = signed_value(known_.value);
  const std::uint64_t since = excess(age(of) - overwritten_, known_.total);
  return known < 0 ? excess(since, -known) : since + known;
}

record::Range CounterTruth::total_at_reset(const Of& of, model::Cycle since,
                                           record::Range before) const {
  if (of.machine.facts(of.event).is_ibs() && of.machine.allowances.apply(Allowance::ibs_lag)) {
    return {total_at_load_before_reset_, std::max(total_at_load_, total_at_read_)};
  }
  record::Range zero = before;
  if (cycle_of_read_ >= since) {
    // A later read in the call need not be for an update: AMD's driver reads to see an overflow.
    // What is in doubt may reach the count only after it.
    const std::uint64_t first =
        std::min(total_at_first_read_.value_or(total_at_read_), total_at_read_);
    zero = {excess(first, in_doubt_), total_at_read_};
  }
  // A snapshot that was taken within the call may have been applied before the zeroing, or after.
  return {zero.low, std::max(zero.high, total_at_snapshot_)};
}

void CounterTruth::start(const model::Observation& seen) {
  running_on_ = seen.counter;
  odometer_at_start_ = seen.odometer;
}

void CounterTruth::stop(std::uint64_t odometer) {
  age_at_start_ = age_at(odometer);
  running_on_.reset();
}

void CounterTruth::note_read(const model::Observation& seen, const CodeLocation& reader) {
  if (reader.entry != record::Entry::nmi) {
    outer_read_ = {reader.activation, reader.points, age_at(seen)};
  }
  read_by_ = reader.activation;
  read_at_point_ = reader.points;
  age_at_read_ = age_at(seen);
  total_at_read_ = total_at(seen);
  total_at_first_read_ = total_at_first_read_.value_or(total_at_read_);
  cycle_of_read_ = seen.cycle;
  known_ = {seen.value, total_at_read_};
}

void CounterTruth::note_load(const model::Observation& seen, std::uint64_t value) {
  total_at_load_ = total_at(seen);
  loaded_ = value;
  outer_read_ = {};
  known_ = {value, total_at_load_};
}

void CounterTruth::note_snapshot(const model::Observation& seen, bool is_of_own_group) {
  total_at_snapshot_ = total_at(seen);
  total_at_own_snapshot_ = is_of_own_group ? total_at_snapshot_ : total_at_own_snapshot_;
  known_ = {seen.value, total_at_snapshot_};
}

void CounterTruth::note_ibs_stop(const Of& of, const model::Observation& seen) {
  constexpr std::uint64_t kFetchStep = 16;
  const std::uint64_t counted = excess(total_at(seen), total_at_load_);
  const bool has_sampled = counted > model::kCounterMask - loaded_;
  const std::uint64_t at_risk = has_sampled                              ? counted
                                : seen.counter.index == model::kIbsFetch ? counted % kFetchStep
                                                                         : 0;
  if (at_risk > 0 && of.machine.allowances.apply(Allowance::ibs_stop)) {
    in_doubt_ += at_risk;
  }
}

// A driver that reads a running counter and then writes it cannot see what came in between.
void CounterTruth::note_write(const Of& of, const model::Observation& seen,
                              const CodeLocation& writer) {
  // Linux takes about a quarter of this to work out the next period.
  constexpr std::uint64_t kMostPointsApart = 100;
  // Every NMI looks at an IBS sampler, and leaves one without a sample to the code that it
  // interrupts.
  if (of.machine.facts(of.event).is_ibs() && outer_read_.by != 0 &&
      outer_read_.by == writer.activation) {
    read_by_ = outer_read_.by;
    read_at_point_ = outer_read_.point;
    age_at_read_ = outer_read_.age;
  }
  if (writer.activation != 0 && read_by_ == writer.activation && age_at(seen) > age_at_read_ &&
      writer.points - read_at_point_ <= kMostPointsApart &&
      of.machine.allowances.apply(Allowance::read_then_write)) {
    overwritten_ += age_at(seen) - age_at_read_;
    age_at_read_ = age_at(seen);
  }
  // A write that takes a sampler's maximum away stops it.
  if (of.machine.facts(of.event).is_ibs() && seen.value == model::kCounterMask) {
    note_ibs_stop(of, seen);
  } else if (of.machine.facts(of.event).is_ibs() && loaded_ != model::kCounterMask &&
             loaded_ != 0) {
    // The cycle of a sample may have more occurrences after it.
    const std::uint64_t past_sample =
        excess(total_at(seen), total_at_load_ + (model::kCounterMask + 1 - loaded_));
    if (past_sample > 0 && of.machine.allowances.apply(Allowance::ibs_halts)) {
      overwritten_ += past_sample;
    }
  }
  note_load(seen, seen.value);
}

void CounterTruth::note_pebs_reload(const Of& of, const model::Observation& seen,
                                    bool is_in_snapshot) {
  // A counter that stayed armed over a write has not wrapped since, whatever it holds.
  const std::uint64_t past_wrap = std::min(seen.detail, total_at(seen) - total_at_load_);
  if (is_in_snapshot) {
    seen_past_wrap_ += past_wrap;
  } else if (past_wrap > 0 && of.machine.allowances.apply(Allowance::pebs_overwrites)) {
    const std::uint64_t unseen = std::min(past_wrap, total_at(seen) - known_.total);
    overwritten_ += unseen;
    in_doubt_ += past_wrap - unseen;
  }
  note_load(seen, seen.value);
}

// No record says that it happened, so all that the driver has not seen is gone. But a PEBS counter
// that has wrapped is still armed, and a record may yet tell of its period.
void CounterTruth::note_auto_reload(const Of& of, const model::Observation& seen,
                                    bool may_be_recorded) {
  const std::uint64_t unseen = total_at(seen) - known_.total;
  const std::uint64_t up_to_wrap = may_be_recorded ? excess(unseen, seen.detail) : 0;
  // If the counter climbs back over the value last known, that much looks as if it never happened.
  // If the reload sets it forward instead, as from a floor, that much still shows.
  const std::int64_t set_back = signed_value(known_.value) - signed_value(seen.value);
  const std::uint64_t kept = std::min(unseen, up_to_wrap + std::max<std::int64_t>(-set_back, 0));
  if (of.machine.allowances.apply(Allowance::reload_overwrites)) {
    overwritten_ += unseen - kept;
    in_doubt_ += kept + std::max<std::int64_t>(set_back, 0);
  }
  note_load(seen, seen.value);
}

}  // namespace pmusim
