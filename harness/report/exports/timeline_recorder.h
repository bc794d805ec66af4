#pragma once

#include <vector>

#include "harness/report/exports/export.h"
#include "harness/report/exports/probe.h"
#include "harness/report/exports/timeline.h"
#include "harness/report/record_text.h"

namespace pmusim::exports {

// Makes a Timeline of a replay. Of a long run it keeps the records around the first divergence,
// or else the first ones.
class TimelineRecorder : public record::Sink {
 public:
  struct Settings {
    std::uint64_t most_records;
    bool has_registers;  // the counters, GLOBAL_STATUS and GLOBAL_CTRL
  };

  TimelineRecorder(const Run& run, Settings settings);

  void take(const record::Stamp& stamp, const record::Record& record) override;
  const Timeline& finish();

 private:
  // Followed from power-on, since the timeline can start anywhere.
  struct Cpu {
    std::vector<Span> steps;  // those under way
    std::vector<Span> entries;
    std::uint64_t pebs_records = 0;
    bool is_nmi_latched = false;
  };

  bool is_recording() const { return records_ >= first_record_; }
  Instant now() const { return timeline_.cycles.empty() ? 0 : timeline_.cycles.size() - 1; }
  void add_instant(model::Cycle cycle);
  void follow(unsigned cpu, const record::Record& record);
  void end_span(unsigned cpu, std::vector<Span>& open, unsigned depth);
  void note_values(const record::Record& record);
  void look_at_cpu(unsigned cpu, bool is_pmi_raised);
  void look_at_registers(unsigned cpu);
  void look_at_events(std::optional<unsigned> only_on_cpu);

  Run run_;
  Settings settings_;
  Probe probe_;
  RecordText words_;
  Timeline timeline_;
  std::vector<Cpu> cpus_;
  std::vector<unsigned> event_cpus_;  // where each event last had a counter
  std::uint64_t records_ = 0;
  std::uint64_t first_record_;
  std::uint64_t last_record_;
  unsigned step_ = 0;
  bool has_booted_ = false;
};

}  // namespace pmusim::exports
