#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <vector>

#include "harness/drivers/symbols/propose_anchors.h"
#include "harness/run/runner.h"

namespace pmusim::shrinking {

// What all candidates share while one failure is shrunk.
struct ShrinkContext {
  Testbed testbed;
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

// An edited scenario that is being tried. Its runs are charged to the context.
class Candidate final : private record::Sink {
 public:
  // A run with more than `most_records` is cut short, and is inconclusive.
  Candidate(ShrinkContext& context, const Node& document, std::uint64_t most_records);

  std::vector<Violation> run(const Schedule& schedule, Runner::Attempt how = {nullptr, {}, {}});
  // Runs the schedule with that `anywhere` left out.
  Route route_of(std::size_t anywhere, Schedule schedule, bool with_points);

  Runner runner;

 private:
  void take(const record::Stamp& stamp, const record::Record& record) override;

  ShrinkContext& context_;
  std::size_t first_varied_stage_;
};

}  // namespace pmusim::shrinking
