#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/drivers/symbols/debug_info.h"
#include "harness/oracle/checks/violation.h"

// A run as the HTML, VCD and Perfetto exports need it: what went on when, on each CPU and for each
// event.
namespace pmusim::exports {

// An index into Timeline::cycles. Things that happen in one cycle keep their order.
using Instant = std::uint32_t;

struct Wave {
  struct Point {
    Instant at;
    std::uint64_t value;
  };

  // For a value that jumps, and holds until the next point.
  void step_to(Instant at, std::uint64_t value) {
    if (points.empty() || points.back().value != value) {
      points.push_back({at, value});
    }
  }

  // For one that moves evenly between points, so that a flat stretch needs both its ends.
  void ramp_to(Instant at, std::uint64_t value) {
    const std::size_t size = points.size();
    if (size >= 2 && points[size - 1].value == value && points[size - 2].value == value) {
      points.pop_back();
    }
    points.push_back({at, value});
  }

  bool is_always_zero() const {
    return std::ranges::all_of(points, [](const Point& point) { return point.value == 0; });
  }

  std::vector<Point> points;
};

// A step, or an entry into the driver.
struct Span {
  std::optional<record::Entry> entry;
  unsigned step = 0;
  unsigned depth = 0;  // among steps, or among entries
  std::string text;
  Instant begin = 0;
  Instant end = 0;
};

struct Mark {
  enum class Kind : std::uint8_t {
    overflow,
    assist,
    pmi,
    mishap,  // a PMI, NMI, record or sample that was lost
    sample,
    access,
    store,
    anchor,
    message,
  };

  Kind kind;
  Instant at;
  std::optional<record::Event> event;
  std::string text;
  const SourceFrame* frame = nullptr;
};

inline std::string_view kind_name(Mark::Kind kind) {
  constexpr std::string_view kNames[] = {"overflow", "assist", "pmi",    "mishap", "sample",
                                         "access",   "store",  "anchor", "message"};
  return kNames[static_cast<std::size_t>(kind)];
}

struct Lane {
  bool is_active = false;   // after the boot
  std::vector<Span> spans;  // by beginning
  std::vector<Mark> marks;
  Wave pmi;  // raised, and not yet arrived
  Wave nmi_latched;
  Wave in_nmi;
  Wave in_driver;
  Wave pebs_records;
  Wave pebs_bytes;
  Wave pebs_threshold_bytes;
  Wave global_status;
  Wave global_control;
};

struct Track {
  Wave count;
  Wave truth;        // a ramp
  Wave is_too_high;  // the count was above the truth when it was stored
  Wave samples;
  Wave reads;  // a point for each value that was returned
};

struct Timeline {
  // Not every record has an instant of its own. None if the moment is outside the timeline.
  std::optional<Instant> instant_of(const Moment& moment) const {
    if (moment.record < records.front() || moment.record > records.back()) {
      return std::nullopt;
    }
    const Instant before = std::ranges::upper_bound(records, moment.record) - records.begin() - 1;
    return records[before] == moment.record || cycles[before] >= moment.stamp.cycle ? before
                                                                                    : before + 1;
  }

  std::vector<std::uint64_t> records;  // the number of each instant's record
  std::vector<model::Cycle> cycles;
  Wave step;
  std::vector<Lane> lanes;
  std::vector<Track> tracks;
  std::map<model::CounterId, Wave> counters;
  std::string omission;
};

}  // namespace pmusim::exports
