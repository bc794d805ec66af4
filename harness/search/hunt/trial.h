#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "harness/run/referee.h"
#include "harness/run/simulation.h"
#include "harness/search/hunt/phase.h"
#include "harness/search/shrink/misuse.h"

namespace pmusim::hunt {

// What scenarios run on.
struct Stand {
  Driver& driver;
  model::Platform& platform;
  PhaseClock clock;  // without one, there is no hurry

  bool is_past(Phase phase) const { return clock && clock() > phase; }
};

// Effort is counted in records, which stand for time without depending on a clock.
inline constexpr std::uint64_t kUsualEffortLimit = 40'000;
inline constexpr std::uint64_t kHighestEffortLimit = 2'000'000;

struct Ending {
  enum class Kind : std::uint8_t {
    passed,
    failed,
    refused,    // a step returned an error that it had not announced
    unreached,  // it passed, but without one of its injections
    inconclusive,
  };

  Kind kind = Kind::passed;
  std::vector<Violation> violations;
  std::string reason;  // unless it passed or failed
  std::uint64_t effort = 0;

  bool is_not_modelled() const {
    return kind == Kind::inconclusive && reason.starts_with("not modelled");
  }
};

// Runs schedules of one scenario under the checks, and cuts short those that take too much effort.
class Trial {
 public:
  // Throws InputError.
  Trial(const Node& document, const Stand& stand, std::uint64_t effort_limit,
        record::Sink* observer = nullptr);

  // Runs up to that stage, where later runs then start.
  void branch_at(std::size_t stage, const Schedule& schedule);
  // Without a branch, there can be only one run.
  Ending run(const Schedule& schedule, Scout* scout = nullptr,
             std::optional<std::size_t> end_stage = {});

  const Setup& setup() const { return setup_; }
  Simulation& machine() { return machine_; }

 private:
  struct Meter final : record::Sink {
    explicit Meter(const Scenario& scenario) : misuse(scenario) {}

    void take(const record::Stamp& stamp, const record::Record& record) override;
    [[noreturn]] void cut_short(std::string reason);

    std::uint64_t limit = 0;
    std::uint64_t used = 0;
    std::uint64_t interrupts_in_a_row = 0;
    bool has_cut_short = false;
    shrinking::Misuse misuse;
  };

  Setup setup_;
  Simulation machine_;
  Referee referee_;
  Meter meter_;
  std::optional<Referee> referee_at_branch_;
  Meter meter_at_branch_;
};

}  // namespace pmusim::hunt
