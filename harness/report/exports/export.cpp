#include "harness/report/exports/export.h"

#include <algorithm>

#include "harness/report/exports/html_page.h"
#include "harness/report/exports/perf_data.h"
#include "harness/report/exports/perfetto.h"
#include "harness/report/exports/timeline_recorder.h"
#include "harness/report/exports/vcd.h"

namespace pmusim::exports {
namespace {

// A browser redraws so many without a lag, and the viewers of the other formats ten times more.
constexpr std::uint64_t kMostRecordsInPage = 100'000;
constexpr std::uint64_t kMostRecordsInTrace = 1'000'000;

class TimelineExport : public Export {
 public:
  TimelineExport(Format format, const Run& run)
      : format_(format),
        run_(run),
        recorder_(
            run, {.most_records = format == Format::html ? kMostRecordsInPage : kMostRecordsInTrace,
                  .has_registers = format == Format::vcd}) {}

  void take(const record::Stamp& stamp, const record::Record& record) override {
    recorder_.take(stamp, record);
  }

  std::string contents(std::string_view report) override {
    const Timeline& timeline = recorder_.finish();
    omission_ = timeline.omission;
    return format_ == Format::html  ? html_page(run_, timeline, report)
           : format_ == Format::vcd ? vcd_text(run_, timeline)
                                    : perfetto_json(run_, timeline);
  }

  std::string omission() const override { return omission_; }

 private:
  Format format_;
  Run run_;
  TimelineRecorder recorder_;
  std::string omission_;
};

}  // namespace

std::optional<std::string> why_unexportable(Format format, const Setup& setup) {
  if (format == Format::perf_data && !setup.scenario.uses_kernel()) {
    return "--perf-data needs perf's ring buffers, and this driver has none";
  }
  if (format == Format::perf_data &&
      std::ranges::none_of(setup.scenario.events, &Event::is_sampling)) {
    return "--perf-data needs a sampling event; give one a `period` or a `freq`";
  }
  return std::nullopt;
}

std::unique_ptr<Export> make_export(Format format, const Run& run) {
  if (format == Format::perf_data) {
    return std::make_unique<PerfData>(run);
  }
  return std::make_unique<TimelineExport>(format, run);
}

}  // namespace pmusim::exports
