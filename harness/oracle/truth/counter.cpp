#include "harness/oracle/truth/counter.h"

#include <algorithm>

namespace pmusim {

std::uint64_t CounterTruth::age(const Of& of) const {
  return age_at(running_on_ ? of.machine.counter(*running_on_).odometer : 0);
}

record::Range CounterTruth::total(const Of& of) const {
  const std::uint64_t counted = age(of) - overwritten_;
  return {excess(counted, in_doubt_), counted};
}

record::Range CounterTruth::total_at_reset(const Of& of, model::Cycle since,
                                           record::Range before) const {
  record::Range zero = before;
  if (cycle_of_read_ >= since) {
    // A later read in the call need not be for an update: AMD's driver reads to see an overflow.
    zero = {std::min(total_at_first_read_.value_or(total_at_read_), total_at_read_),
            total_at_read_};
  }
  // A snapshot that was taken within the call may have been applied before the zeroing, or after.
  // An earlier one is no higher than the zero, unless auto counter reload has taken the total back.
  return {zero.low, std::max(zero.high, std::min(total_at_snapshot_, total(of).high))};
}

void CounterTruth::start(const model::Observation& seen) {
  running_on_ = seen.counter;
  odometer_at_start_ = seen.odometer;
}

void CounterTruth::stop(std::uint64_t odometer) {
  age_at_start_ = age_at(odometer);
  running_on_.reset();
}

void CounterTruth::note_read(const model::Observation& seen, record::Activation reader) {
  read_by_ = reader;
  age_at_read_ = age_at(seen);
  total_at_read_ = total_at(seen);
  total_at_first_read_ = total_at_first_read_.value_or(total_at_read_);
  cycle_of_read_ = seen.cycle;
}

// A driver that reads a running counter and then writes it cannot see what came in between.
void CounterTruth::note_write(const model::Observation& seen, record::Activation writer) {
  if (writer != 0 && read_by_ == writer) {
    overwritten_ += age_at(seen) - age_at_read_;
    age_at_read_ = age_at(seen);
  }
  note_load(seen);
}

void CounterTruth::note_pebs_reload(const model::Observation& seen, bool is_in_snapshot) {
  // A counter that stayed armed over a write has not wrapped since, whatever it holds.
  const std::uint64_t past_wrap = std::min(seen.detail, total_at(seen) - total_at_load_);
  (is_in_snapshot ? seen_past_wrap_ : overwritten_) += past_wrap;
  note_load(seen);
}

// No record says that it happened, so all since the counter was last loaded is gone. But a PEBS
// counter that has wrapped is still armed, and a record may yet tell of its period.
void CounterTruth::note_auto_reload(const model::Observation& seen, bool may_be_recorded) {
  if (may_be_recorded) {
    const std::uint64_t period = excess(total_at(seen) - total_at_load_, seen.detail);
    in_doubt_ += period;
    total_at_load_ += period;
  }
  overwritten_ = age_at(seen) - total_at_load_;
}

}  // namespace pmusim
