#include "harness/report/exports/perfetto.h"

#include <fmt/format.h>

#include <boost/json/serialize.hpp>

#include "harness/report/sites.h"
#include "harness/support/strings.h"

namespace pmusim::exports {
namespace {

namespace json = boost::json;

class ChromeTrace {
 public:
  ChromeTrace(const Run& run, const Timeline& timeline) : run_(run), timeline_(timeline) {}

  std::string text() {
    add_events();
    for (unsigned cpu = 0; cpu < timeline_.lanes.size(); ++cpu) {
      if (cpu == 0 || timeline_.lanes[cpu].is_active) {
        add_cpu(cpu);
      }
    }
    add_violations();
    json::object about{{"scenario", printable(run_.provenance.label)},
                       {"driver", printable(run_.provenance.kernel)},
                       {"digest", run_.outcome.digest}};
    if (!timeline_.omission.empty()) {
      about["omission"] = timeline_.omission;
    }
    return fmt::format(R"({{"displayTimeUnit":"ns","otherData":{},"traceEvents":[{}{}]}}{})",
                       json::serialize(about), events_, '\n', '\n');
  }

 private:
  enum Thread : unsigned { kSteps, kDriver, kHardware, kThreads };

  struct Row {
    unsigned pid;
    unsigned tid;
  };

  static constexpr Row kEventsRow{1, 1};

  // Thread numbers are unique over all processes, as they are in a real system.
  static Row row_of(unsigned cpu, Thread thread) {
    const unsigned pid = 2 + cpu * kThreads;
    return {pid, pid + thread};
  }

  static std::string microseconds(std::uint64_t nanoseconds) {
    return fmt::format("{}.{:03}", nanoseconds / 1000, nanoseconds % 1000);
  }

  std::uint64_t nanoseconds_at(Instant at) const {
    return run_.setup.nanoseconds(timeline_.cycles[at]);
  }

  void add(Row row, char phase, std::string_view name, Instant at, const json::object& arguments,
           std::string_view more = "") {
    fmt::format_to(std::back_inserter(events_),
                   R"({}{{"name":{},"ph":"{}","pid":{},"tid":{},"ts":{}{},"args":{}}})",
                   events_.empty() ? "\n" : ",\n", json::serialize(json::string_view(name)), phase,
                   row.pid, row.tid, microseconds(nanoseconds_at(at)), more,
                   json::serialize(arguments));
  }

  void add_counter(Row row, std::string_view name, std::string_view unit, const Wave& wave) {
    for (const Wave::Point& point : wave.points) {
      add(row, 'C', name, point.at, {{unit, static_cast<std::int64_t>(point.value)}});
    }
  }

  void add_events() {
    add(kEventsRow, 'M', "process_name", 0, {{"name", "Events"}});
    for (std::size_t event = 0; event < timeline_.tracks.size(); ++event) {
      const std::string name = printable(run_.setup.facts[event].name);
      add_counter(kEventsRow, name + " count", "value", timeline_.tracks[event].count);
      add_counter(kEventsRow, name + " truth", "value", timeline_.tracks[event].truth);
    }
  }

  void add_span(unsigned cpu, const Span& span) {
    const model::Cycle cycle = timeline_.cycles[span.begin];
    add(row_of(cpu, span.entry ? kDriver : kSteps), 'X', span.text, span.begin,
        {{"step", span.step}, {"cycle", cycle}, {"cycles", timeline_.cycles[span.end] - cycle}},
        R"(,"dur":)" + microseconds(nanoseconds_at(span.end) - nanoseconds_at(span.begin)));
  }

  void add_mark(unsigned cpu, const Mark& mark) {
    json::object arguments{{"cycle", timeline_.cycles[mark.at]}};
    if (mark.frame != nullptr) {
      arguments["where"] = printable(frame_text(*mark.frame));
    }
    add(row_of(cpu, mark.kind <= Mark::Kind::mishap ? kHardware : kDriver), 'i', mark.text, mark.at,
        arguments, fmt::format(R"(,"s":"t","cat":"{}")", kind_name(mark.kind)));
  }

  void add_cpu(unsigned cpu) {
    const Lane& lane = timeline_.lanes[cpu];
    add(row_of(cpu, kSteps), 'M', "process_name", 0, {{"name", fmt::format("CPU {}", cpu)}});
    add(row_of(cpu, kSteps), 'M', "thread_name", 0, {{"name", "steps"}});
    add(row_of(cpu, kDriver), 'M', "thread_name", 0, {{"name", "driver"}});
    add(row_of(cpu, kHardware), 'M', "thread_name", 0, {{"name", "hardware"}});
    for (const Span& span : lane.spans) {
      add_span(cpu, span);
    }
    for (const Mark& mark : lane.marks) {
      add_mark(cpu, mark);
    }
    if (!lane.pebs_records.is_always_zero()) {
      add_counter(row_of(cpu, kSteps), "DS buffer", "records", lane.pebs_records);
    }
  }

  void add_violations() {
    for (std::size_t index = 0; index < run_.outcome.own_violations; ++index) {
      const Violation& violation = run_.outcome.violations[index];
      if (const std::optional<Instant> at = timeline_.instant_of(violation.moment)) {
        add(row_of(violation.moment.stamp.cpu, kDriver), 'i',
            fmt::format("{}: {}", check_name(violation.check), printable(violation.message)), *at,
            {{"cycle", violation.moment.stamp.cycle},
             {"where", printable(site_text(run_.driver.debug_info(), violation))}},
            R"(,"s":"g","cat":"violation")");
      }
    }
  }

  const Run& run_;
  const Timeline& timeline_;
  std::string events_;
};

}  // namespace

std::string perfetto_json(const Run& run, const Timeline& timeline) {
  return ChromeTrace(run, timeline).text();
}

}  // namespace pmusim::exports
