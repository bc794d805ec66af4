#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "harness/search/recheck/recheck.h"

namespace pmusim::recheck {

// The runs around one run, on the image at hand. Each walk has a bound on its effort, and returns
// true as soon as the visitor does.
class Neighbourhood {
 public:
  using Visitor = std::function<bool(const Schedule&, const std::vector<Violation>&)>;

  // Makes the run in place. Throws InputError if the scenario is not valid here.
  Neighbourhood(const PortableRun& portable, const Testbed& testbed, ShouldStop should_stop,
                Visitor visit);

  const Schedule& centre() const { return placed_.schedule; }
  const Outcome& in_place() const { return in_place_; }
  const std::string& stop() const { return stop_; }
  bool has_reached_the_race() const;

  bool walk_nearby_points();
  bool walk_every_point();
  bool walk_orders_of_cpus();
  bool walk_paces(std::uint32_t first, std::uint32_t count);
  bool walk_timings();

 private:
  void start_walk(std::uint64_t effort, bool takes_checkpoint);
  void throw_if_late() const;
  bool can_go_on() const;
  bool try_run(const Schedule& schedule, std::optional<std::uint32_t> pace = {});
  void note_effects();
  bool try_placed_afresh(std::optional<std::uint32_t> pace);
  bool walk_choice(std::size_t choice, std::uint64_t reach);
  bool walk_pairs();

  const PortableRun& portable_;
  Testbed testbed_;
  ShouldStop should_stop_;
  Visitor visit_;
  Node document_;
  Stimuli stimuli_;
  std::optional<Runner> runner_;
  PlacedRun placed_;
  Outcome in_place_;
  std::string stop_;
  RunLimits limits_ = kLongestRun;
  std::vector<bool> has_acted_;  // by injection
  std::int64_t effort_left_ = 0;
};

}  // namespace pmusim::recheck
