#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "harness/explore/outcome.h"

namespace pmusim {

// Watches the replay of a failure, and tells it as a row for each step and NMI.
class StepTable : public record::Sink {
 public:
  StepTable(const Setup& setup, const Machine& machine, const Outcome& outcome);

  void take(const record::Stamp& stamp, const record::Record& record) override;
  std::string text(const DebugInfo& debug_info);

 private:
  struct Row {
    std::string number;
    std::string label;
    record::Site site = 0;
    bool site_stores_count = false;
    std::vector<record::Site> anchor;
    std::optional<EventTotals> totals;
    std::uint64_t times = 1;
    bool is_marked = false;
  };

  void open_row(const record::Stamp& stamp, std::string number, std::string_view label,
                bool is_interrupt);
  void close_row(unsigned cpu);
  void note_site(unsigned cpu, record::Site site, bool stores_count);
  void mark(const record::Stamp& stamp);
  Row* row(std::size_t serial);

  const Setup& setup_;
  const Machine& machine_;
  Moment failure_;
  std::optional<EventIndex> focus_;
  std::deque<Row> rows_;
  std::vector<std::vector<std::size_t>> open_;  // for each CPU, serial numbers of unfinished rows
  std::size_t dropped_before_ = 0;
  std::size_t dropped_after_ = 0;
  std::optional<std::size_t> marked_;
  unsigned step_ = 0;
  std::uint64_t records_ = 0;
};

}  // namespace pmusim
