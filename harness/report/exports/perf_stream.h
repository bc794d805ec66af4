#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "harness/scenario/event.h"

namespace pmusim::exports {

// perf.data in pipe mode, as tools/perf/Documentation/perf.data-file-format.txt describes it.
//
// perf can tell the samples of several events apart only by an id at a fixed place. Where there
// are several, each that lacks PERF_SAMPLE_IDENTIFIER is given it, which puts one word before each
// of its samples. `perf record` has the kernel do the same.
class PerfStream {
 public:
  struct Source {
    std::string name;
    EventAttributes attributes;
    std::uint64_t added_id;
    std::vector<std::uint64_t> ids;  // those in its records
  };

  explicit PerfStream(std::vector<Source> sources);

  void add_task(std::uint32_t pid, std::string_view name);
  // `words` is a record of a ring buffer, from its header on.
  void add_record(std::size_t source, std::span<const std::uint64_t> words);
  std::string bytes() && { return std::move(bytes_); }

 private:
  bool needs_identifier(const Source& source) const;
  EventAttributes written_attributes(const Source& source) const;
  void describe(const Source& source);
  void add(std::uint32_t type, std::uint16_t misc, std::string_view body);

  std::vector<Source> sources_;
  bool has_trailers_;  // perf cannot read a file in which only some events have sample_id_all
  std::string bytes_;
};

}  // namespace pmusim::exports
