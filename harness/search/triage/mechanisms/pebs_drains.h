#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "harness/search/triage/failed_run.h"

// What each CPU's PEBS buffer held, and what the driver made of it. Indexes are into the timeline.
namespace pmusim::causes {

// A record that serves several counters is one of these for each.
struct BufferedRecord {
  std::size_t written = 0;  // its PeriodEnded
  record::Event event = 0;
  model::CounterId counter;
  bool is_reloaded = false;          // with a period, and not with 0
  bool raised_pmi = false;           // it was at or past the threshold
  bool follows_dropped_pmi = false;  // of an earlier record, with no NMI since
  bool is_acknowledged = false;      // a handler had cleared its counter's status bit
  bool has_other_status = false;     // another PEBS counter's was set
  // While it waited:
  bool was_reopened = false;  // its event, which makes that another to the kernel
  bool was_stopped = false;   // its event, or restarted
  bool is_stranded = false;   // it is a large event's, and a small-PEBS one came to the CPU

  bool is_of(record::Event owner) const { return event == owner && !was_reopened; }
};

// A drain that reports nothing outside an NMI leaves no trace, and is taken together with the next.
struct PebsDrain {
  std::size_t began = 0;  // the timeline's last item if the records still wait
  std::vector<BufferedRecord> records;
  std::vector<std::size_t> answers;  // its samples and reported losses
};

// In order for each CPU.
std::vector<PebsDrain> pebs_drains(const FailedRun& inquiry);

// Whether Linux has PEBS reload the victim with its period, rather than leave that to the handler.
bool is_auto_reloaded(const FailedRun& inquiry);

// The event's samples and losses, less its records.
std::int64_t balance_of(const FailedRun& inquiry, const PebsDrain& drain, record::Event event);

// Whether its event was stopped with a PMI on the way.
bool is_left_behind(const BufferedRecord& record, const PebsDrain& drain);

}  // namespace pmusim::causes
