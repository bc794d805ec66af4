#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "harness/machine/events/event_table.h"
#include "harness/machine/events/record_format.h"
#include "harness/machine/events/sample_format.h"

namespace pmusim {

struct Machine;

// The reader of every event's ring buffer. The checks see each record as it is published, even
// where the scenario leaves it in the ring until a `drain` step.
class Rings {
 public:
  static constexpr std::uint64_t kPageBytes = 4096;

  explicit Rings(Machine& machine) : machine_(machine) {}

  void attach(EventIndex event, unsigned cpu, const pmusim_mapping& mapping);
  void detach(EventIndex event);
  void attach_aux(EventIndex event, const pmusim_mapping& mapping);

  void note_head(EventIndex event, unsigned cpu, std::uint64_t head);
  void note_plain_sample(EventIndex event, unsigned cpu, std::uint64_t ip);
  void note_loss(EventIndex event, unsigned cpu, std::uint64_t samples);
  void note_full_ring(EventIndex event, unsigned cpu, std::uint64_t records);  // that were lost
  void drain(EventIndex event);
  // Shows, each from its header on, the records that note_head() is about to decode.
  void peek_records(EventIndex event, std::uint64_t head,
                    const std::function<void(std::span<const std::uint64_t>)>& show) const;

 private:
  EventIndex writer_on(unsigned cpu, EventIndex root) const;
  EventIndex source_of(EventIndex owner, std::span<const std::uint64_t> words) const;
  void note_sample(EventIndex source, unsigned cpu, const SampleParts& parts);  // in `words_`
  void check_that_loss_is_told(EventIndex event, unsigned cpu);
  void read_aux(EventIndex event, unsigned cpu, std::uint64_t offset, std::uint64_t bytes);
  std::uint64_t word_at(const RingBuffer& ring, std::uint64_t position) const;
  bool read_record(const RingBuffer& ring, std::uint64_t& position, std::uint64_t head,
                   std::vector<std::uint64_t>& words) const;

  Machine& machine_;
  std::vector<std::uint64_t> words_;
  ReadResult values_;
  std::string text_;
};

}  // namespace pmusim
