#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "harness/drivers/symbols/propose_anchors.h"
#include "harness/run/referee.h"
#include "harness/run/simulation.h"
#include "harness/search/shrink/misuse.h"

namespace pmusim::shrinking {

// What all candidates of one shrinking share.
struct Workbench {
  Driver& driver;
  model::Platform& platform;
  std::filesystem::path file;
  std::uint64_t runs = 0;
  std::function<bool()> should_stop;

  bool is_stopped() const { return should_stop && should_stop(); }
};

// A long run counts as several.
inline constexpr std::uint64_t kRecordsPerRun = 2000;

// The points that an `anywhere` could stand at, by their numbers.
struct Route {
  std::vector<std::uint64_t> instructions;
  std::vector<PassedPoint> points;  // if they were asked for
};

// One scenario on the machine, run for one schedule after another from a checkpoint. There can be
// only one at a time. Anything here throws InputError if the scenario is not valid.
class Candidate final : private record::Sink {
 public:
  // A run with more than `most_records` is cut short, and is inconclusive.
  Candidate(Workbench& bench, const Node& document, std::uint64_t most_records);

  const std::vector<Violation>& run(const Schedule& schedule);
  // Runs the schedule with that `anywhere` left out.
  Route route_of(std::size_t anywhere, Schedule schedule, bool with_points);
  // Gives the machine to a caller who will start it afresh.
  Simulation& lend_machine();

  const Setup& setup() const { return setup_; }
  const Simulation& machine() const { return machine_; }
  std::uint64_t records() const { return records_; }  // of the last run
  bool was_cut_short() const { return records_ > most_records_; }
  bool is_misuse() const { return !misuse_.reason().empty(); }

 private:
  struct Start {
    Referee referee;
    std::uint64_t records;
    Misuse misuse;
  };

  void take(const record::Stamp& stamp, const record::Record& record) override;
  void rewind();
  void finish(const Schedule& schedule);

  Workbench& bench_;
  Setup setup_;
  Simulation machine_;
  Referee referee_;
  std::uint64_t records_ = 0;
  std::uint64_t most_records_;
  Misuse misuse_;
  std::optional<Start> start_;
  bool is_used_ = false;
};

}  // namespace pmusim::shrinking
