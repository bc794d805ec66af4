#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/report/trap_log.h"
#include "harness/run/run_checks.h"

namespace pmusim {

struct Stop {
  SeenTrap at;
  bool is_last = false;  // the code does not go on from there
  std::string text;
};

using Stops = std::map<std::uint64_t, Stop>;  // by SeenTrap::number

// A check fails after the instruction that is to blame, so a first replay finds where gdb should
// stop. That replay must trap at every point, with this as both its sink and its inspector.
class StopPlanner : public record::Sink, public TrapLog {
 public:
  // Stops at the start of `step`, and from there on at `headline` and the violations after it.
  StopPlanner(const Setup& setup, const Violation* headline, std::optional<unsigned> step);

  void trapped(Activation& activation, const Trap& trap) override;
  void take(const record::Stamp& stamp, const record::Record& record) override;

  const Stops& stops() const { return stops_; }

 private:
  void add(const SeenTrap& at, const std::string& text, bool is_last = false);
  void add_violation(const Violation& violation, const SeenTrap* behind, bool is_last);

  RunChecks checks_;
  const Violation* headline_;
  std::optional<unsigned> wanted_step_;
  unsigned step_ = 0;
  std::size_t violations_seen_ = 0;
  std::map<record::Event, SeenTrap> stores_in_step_;
  std::map<record::Activation, SeenTrap> first_points_;  // of those under way
  SeenTrap start_of_last_call_;
  Stops stops_;
};

}  // namespace pmusim
