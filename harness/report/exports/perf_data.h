#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <vector>

#include "harness/report/exports/export.h"

namespace pmusim::exports {

// The records that the driver published in its ring buffers, in that order, as a perf.data file of
// the kind that `perf record -o -` writes.
class PerfData : public Export {
 public:
  explicit PerfData(const Run& run) : run_(run), streams_(run.setup.facts.size()) {}

  void take(const record::Stamp& stamp, const record::Record& record) override;
  std::string contents(std::string_view report) override;
  std::string omission() const override;

 private:
  struct Published {
    EventIndex event;
    std::vector<std::uint64_t> words;  // from the header on
  };

  struct Stream {
    std::set<std::uint64_t> ids;  // that the kernel has been seen to give the event
    std::optional<EventIndex> read_by;
    bool has_records = false;
  };

  void learn_ids(EventIndex event, std::span<const std::uint64_t> body,
                 const record::Sampled& sample);
  std::vector<EventIndex> listed_events() const;
  EventAttributes attributes_of(EventIndex event) const;

  Run run_;
  std::vector<Stream> streams_;
  std::vector<Published> published_;
  std::size_t next_sample_ = 0;  // in `published_`
  std::uint64_t left_out_ = 0;
};

}  // namespace pmusim::exports
