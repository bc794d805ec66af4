#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "harness/run/outcome.h"

namespace pmusim {

// Watches the replay of a failure, and shows it in order of time: a row for each step and
// interrupt, and another where a step goes on after one.
class StepTable : public record::Sink {
 public:
  StepTable(const Setup& setup, const Simulation& machine, const Violation& failure);

  void take(const record::Stamp& stamp, const record::Record& record) override;
  std::string text(const DebugInfo& debug_info);

 private:
  // A row names one place in the driver: the one of the greatest weight that it passed.
  enum class Weight : std::uint8_t { none, register_access, other_count, own_count, failure };

  struct Row {
    std::string number;
    std::string label;
    record::Site site = 0;
    Weight weight = Weight::none;
    std::vector<record::Site> anchor;
    EventTotals totals;
    std::uint64_t times = 1;
    bool is_shown = true;
    bool is_remainder = false;
  };

  void begin(unsigned cpu, std::string number, std::string_view label);
  void end(unsigned cpu);
  void flush_row(Row& row);
  void keep(Row row);
  void note_site(unsigned cpu, record::Site site, Weight weight);
  bool is_written_step() const;

  const Setup& setup_;
  const Simulation& machine_;
  const Violation& failure_;
  std::optional<EventIndex> focus_;
  std::vector<std::vector<Row>> open_;  // for each CPU, outermost first
  std::deque<Row> rows_;
  std::size_t dropped_before_ = 0;
  std::optional<std::size_t> rows_after_;
  unsigned step_ = 0;
  std::uint64_t records_ = 0;
};

}  // namespace pmusim
