#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "harness/machine/events/sample_format.h"
#include "harness/machine/rig.h"
#include "harness/oracle/demand.h"

namespace pmusim {

// The reader of every event's ring buffer. The checks see each record as it is published, even
// where the scenario leaves it in the ring until a `drain` step.
class Rings {
 public:
  static constexpr std::uint64_t kPageBytes = 4096;

  struct Ring {
    Address user_page = 0;
    Address page_list = 0;  // of the data pages
    std::uint64_t size_bytes = 0;
    std::uint64_t decoded = 0;
    std::uint64_t samples_written = 0;
    std::uint64_t samples_drained = 0;
    std::uint64_t lost = 0;
    std::vector<TaskIndex> mapped_by;
  };
  using State = std::vector<Ring>;

  Rings(const Rig& rig, const Demand& demand);

  std::uint64_t data_pages(EventIndex event) const;
  // Returns the address of data_head if this is the event's first mapping, else 0.
  Address attach(EventIndex event, TaskIndex task, const pmusim_mapping& mapping);
  void detach(EventIndex event);

  void note_head(EventIndex event, unsigned cpu, std::uint64_t head);
  void note_plain_sample(EventIndex event, unsigned cpu, std::uint64_t ip);
  void note_loss(EventIndex event, unsigned cpu, std::uint64_t samples);
  void drain(EventIndex event);
  // Shows, each from its header on, the records that note_head() is about to decode.
  void peek_records(EventIndex event, std::uint64_t head,
                    const std::function<void(std::span<const std::uint64_t>)>& show) const;

  State state;

 private:
  std::uint64_t word_at(const Ring& ring, std::uint64_t position) const;
  bool read_record(const Ring& ring, std::uint64_t& position, std::uint64_t head,
                   std::vector<std::uint64_t>& words) const;

  const Rig& rig_;
  const Demand& demand_;
  std::vector<std::uint64_t> words_;
  ReadResult values_;
};

}  // namespace pmusim
