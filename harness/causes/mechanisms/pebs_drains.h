#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "harness/causes/inquiry.h"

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
};

// A drain that reports nothing outside an NMI leaves no trace, and is taken together with the next.
struct PebsDrain {
  std::size_t began = 0;  // the timeline's last item if the records still wait
  std::vector<BufferedRecord> records;
  std::vector<std::size_t> answers;  // its samples and reported losses
};

// In order for each CPU.
std::vector<PebsDrain> pebs_drains(const Inquiry& inquiry);

// Whether Linux has PEBS reload the victim with its period, rather than leave that to the handler.
bool is_auto_reloaded(const Inquiry& inquiry);

// An event that has been closed and opened again is another to the kernel.
bool is_record_of(const Inquiry& inquiry, const BufferedRecord& record, const PebsDrain& drain,
                  record::Event event);

// The event's samples and losses, less its records.
std::int64_t balance_of(const Inquiry& inquiry, const PebsDrain& drain, record::Event event);

// Whether a small-PEBS event came to the CPU while this record of a large one waited.
bool is_stranded(const Inquiry& inquiry, const BufferedRecord& record, const PebsDrain& drain);

// Whether its event was stopped or restarted while it waited.
bool was_stopped(const Inquiry& inquiry, const BufferedRecord& record, const PebsDrain& drain);

// Whether its event was stopped with a PMI on the way.
bool is_left_behind(const Inquiry& inquiry, const BufferedRecord& record, const PebsDrain& drain);

}  // namespace pmusim::causes
