#pragma once

#include <optional>

#include "harness/machine/listener.h"
#include "harness/oracle/truth/truth.h"

namespace pmusim {

// What an event's hardware counters have counted, by the model's odometers, less what was
// overwritten before any driver could have read it. What a reload overwrites after the driver has
// seen it is in doubt: it did happen, but the counter's next value need not show the reload.
class CounterTruth final : public Truth {
 public:
  record::Range total(const Of& of) const override;
  std::uint64_t age(const Of& of) const override;
  std::uint64_t toward_periods(const Of& of) const override {
    return excess(total(of).low, seen_past_wrap_);
  }
  record::Range total_at_reset(const Of& of, model::Cycle since,
                               record::Range before) const override;

  void start(const model::Observation& seen);
  void stop(std::uint64_t odometer);
  void note_read(const model::Observation& seen, const CodeLocation& reader);
  void note_write(const Of& of, const model::Observation& seen, const CodeLocation& writer);
  void note_load(const model::Observation& seen, std::uint64_t value);
  void note_snapshot(const model::Observation& seen, bool is_of_own_group);
  void note_pebs_reload(const Of& of, const model::Observation& seen, bool is_in_snapshot);
  void note_auto_reload(const Of& of, const model::Observation& seen, bool may_be_recorded);
  void begin_reset() {
    total_at_first_read_.reset();
    total_at_load_before_reset_ = total_at_load_;
  }

  std::uint64_t age_at(const model::Observation& seen) const { return age_at(seen.odometer); }
  std::uint64_t total_at(const model::Observation& seen) const {
    return age_at(seen) - overwritten_;
  }
  std::uint64_t overwritten() const { return overwritten_; }
  std::uint64_t in_doubt() const { return in_doubt_; }
  std::uint64_t total_at_snapshot() const { return total_at_snapshot_; }
  std::uint64_t total_at_load() const { return total_at_load_; }
  std::uint64_t total_at_own_snapshot() const { return total_at_own_snapshot_; }
  std::uint64_t since_load(const Of& of) const {
    return excess(age(of) - overwritten_, total_at_load_);
  }
  std::uint64_t past_wrap(const Of& of) const;  // since it was last loaded
  // 0 unless that activation was the last to read the counter.
  std::uint64_t since_read_by(const Of& of, record::Activation reader) const {
    return read_by_ == reader ? excess(age(of), age_at_read_) : 0;
  }

  model::Selector programmed;  // when its counter last started

 private:
  // The counter's value when it was last loaded, read or put in a snapshot.
  struct Known {
    std::uint64_t value = 0;
    std::uint64_t total = 0;
  };

  std::uint64_t age_at(std::uint64_t odometer) const {
    return age_at_start_ + (running_on_ ? odometer - odometer_at_start_ : 0);
  }

  void note_ibs_stop(const Of& of, const model::Observation& seen);

  std::optional<model::CounterId> running_on_;
  std::uint64_t odometer_at_start_ = 0;
  std::uint64_t age_at_start_ = 0;
  std::uint64_t overwritten_ = 0;
  std::uint64_t seen_past_wrap_ = 0;  // overwritten by a PEBS reload, but saved in a snapshot
  std::uint64_t in_doubt_ = 0;
  Known known_;
  std::uint64_t total_at_load_ = 0;
  std::uint64_t total_at_load_before_reset_ = 0;
  std::uint64_t loaded_ = 0;
  std::uint64_t total_at_snapshot_ = 0;
  std::uint64_t total_at_own_snapshot_ = 0;  // in a record of its own group
  std::uint64_t total_at_read_ = 0;
  std::optional<std::uint64_t> total_at_first_read_;  // since a reset last began
  std::uint64_t age_at_read_ = 0;
  model::Cycle cycle_of_read_ = 0;
  record::Activation read_by_ = 0;
  std::uint64_t read_at_point_ = 0;
  struct {
    record::Activation by = 0;
    std::uint64_t point = 0;
    std::uint64_t age = 0;
  } outer_read_;  // the latest outside an NMI, unless the counter has been loaded since
};

}  // namespace pmusim
