#pragma once

#include <optional>

#include "harness/machine/events/sample_format.h"
#include "harness/oracle/ledger.h"

namespace pmusim {

// A read of one event, with its children, that has begun. It may return any value that is true
// before it ends.
class PendingRead {
 public:
  PendingRead(Ledger& ledger, EventIndex event) : ledger_(ledger), of_(ledger.of(event)) {}

  // These tell the checks what was read, and what could have been.
  void end_with_value(unsigned cpu, std::optional<std::uint64_t> value, bool is_from_page) const;
  void end_with_times(unsigned cpu, const ReadResult& result, bool is_from_page) const;

 private:
  struct Snapshot {
    model::Cycle cycle;
    record::Range truth;
    record::Range zero;
    std::uint64_t overwritten;
    std::uint64_t in_doubt;
    std::uint64_t total_at_pebs_snapshot;
    std::uint64_t total;  // the most, were there no resets
  };

  Snapshot snapshot() const;
  bool is_stopped_by_throttle() const;

  Ledger& ledger_;
  Truth::Of of_;
  Snapshot before_ = snapshot();
  bool was_throttled_ = is_stopped_by_throttle();
  std::uint64_t enabled_ns_ = of_.wanted.time_enabled(of_.event).low;
  std::uint64_t running_ns_ = of_.wanted.time_running(of_.event).low;
};

}  // namespace pmusim
