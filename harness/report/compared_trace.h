#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/machine/driver.h"
#include "harness/report/record_text.h"
#include "harness/report/trap_log.h"

namespace pmusim {

// A run as `pmusim diff` compares it: a golden trace's lines, and reads and troubles besides.
struct ComparedTrace {
  struct Line {
    std::string text;
    std::string key;  // the text without what depends on the driver's cycles or line numbers
    unsigned step = 0;
    unsigned cpu = 0;
    unsigned depth = 0;
    std::size_t stack = 0;
  };

  std::vector<Line> lines;
  // Innermost first, from the frame that a driver's developer would name. The first is empty.
  std::vector<std::vector<SourceFrame>> stacks;
};

// Must be the machine's inspector as well as its sink.
class TraceCollector : public record::Sink, public TrapLog {
 public:
  TraceCollector(const Setup& setup, Driver& driver, const model::Platform& platform);

  void take(const record::Stamp& stamp, const record::Record& record) override;
  const ComparedTrace& trace() const { return trace_; }

 private:
  void note_selector(const record::Assigned& assigned, unsigned cpu);
  std::string key_of(unsigned cpu, const record::Record& record, const std::string& text) const;
  std::size_t stack_of(const SeenTrap* seen);

  const Setup& setup_;
  Driver& driver_;
  const model::Platform& platform_;
  RecordText words_;
  ComparedTrace trace_;
  std::map<std::vector<Address>, std::size_t> known_stacks_;
  std::vector<unsigned> depths_;
  std::vector<bool> counts_driver_;  // of each event: whether driver code makes it count
  bool any_counts_driver_ = false;
  bool has_booted_ = false;
  unsigned step_ = 0;
};

}  // namespace pmusim
