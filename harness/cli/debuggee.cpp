#include "harness/cli/debuggee.h"

#include <utility>

#include "harness/cli/answer.h"
#include "harness/drivers/image/gdb_bridge.h"
#include "harness/report/stop_plan.h"
#include "harness/run/runner.h"

namespace pmusim::cli {
namespace {

// How gdb can be brought to the instruction of a trap.
enum class Approach : std::uint8_t {
  before,  // the trap is the instruction
  after,   // the trap is a hook in front of it
  inside,  // it lies in a service, or the code does not go on
};

Approach approach_to(const Stop& stop) {
  switch (stop.is_last ? Trap::Kind::fault : stop.at.trap.kind) {
    case Trap::Kind::fault:
    case Trap::Kind::host_call:
      return Approach::inside;
    case Trap::Kind::point:
    case Trap::Kind::store:
    case Trap::Kind::mark:
      return Approach::after;
    default:
      return Approach::before;
  }
}

class GdbGuide : public Inspector {
 public:
  GdbGuide(const Stops& stops, const DebugInfo& debug_info)
      : stops_(stops), debug_info_(debug_info) {}

  void resumes(Activation& activation) override {
    const auto [own, is_new] = followed_.try_emplace(activation.location.activation);
    if (is_new && activation.interrupted != nullptr) {
      Activation& outer = *activation.interrupted;
      own->second.interrupted =
          gdb_bridge::position_of(outer.context, followed_[outer.location.activation].trap);
      gdb_bridge::link(activation.context, own->second.interrupted);
    }
    if (const Stop* due = std::exchange(own->second.due, nullptr)) {
      print_output(due->text);
      gdb_bridge::stop_at(
          gdb_bridge::position_of(activation.context, due->at.trap).next_instruction);
    }
    if (const Stop* next = stop_of(++traps_, Approach::before)) {
      print_output(next->text);
      gdb_bridge::stop_at(next->at.trap.ip);
    }
  }

  void trapped(Activation& activation, const Trap& trap) override {
    Followed& own = followed_[activation.location.activation];
    own.trap = trap;
    own.due = stop_of(traps_, Approach::after);
    if (const Stop* stop = stop_of(traps_, Approach::inside)) {
      print_output(stop->text);
      gdb_bridge::stop_in(gdb_bridge::position_of(activation.context, trap), level_of(stop->at));
    }
    if (trap.kind == Trap::Kind::returned) {
      followed_.erase(activation.location.activation);
    }
  }

 private:
  struct Followed {
    Trap trap{};
    gdb_bridge::Position interrupted{};
    const Stop* due = nullptr;
  };

  const Stop* stop_of(std::uint64_t trap, Approach approach) const {
    const auto found = stops_.find(trap);
    return found != stops_.end() && approach_to(found->second) == approach ? &found->second
                                                                           : nullptr;
  }

  // Of the frame that the report names.
  unsigned level_of(const SeenTrap& seen) const {
    const SourceFrame& named = debug_info_.telling_frame(seen.backtrace);
    unsigned level = 0;
    for (const Address site : seen.backtrace) {
      for (const SourceFrame& frame : debug_info_.frames_at(site)) {
        if (&frame == &named) {
          return level;
        }
        ++level;
      }
    }
    return 0;
  }

  const Stops& stops_;
  const DebugInfo& debug_info_;
  std::map<record::Activation, Followed> followed_;
  std::uint64_t traps_ = 0;
};

}  // namespace

void replay_under_gdb(const Options& options, const Setup& setup, const DriverImage& image,
                      std::optional<unsigned> step) {
  Driver driver(image.files);
  driver.image().keep_marks_armed();
  model::Platform platform(setup.scenario.cpu_count);
  Simulation machine(setup, driver, platform, options.tick_every_cycle);
  Runner runner(setup, machine);
  const Outcome outcome = runner.run();
  const Violation* headline =
      outcome.violations.empty() ? nullptr : in_telling_order(outcome).front();
  if (headline == nullptr && !step) {
    print_output("pmusim: no check fails, so this stops as with --stop 1\n");
    step = 1;
  }
  StopPlanner planner(setup, headline, step);
  runner.replay_inspected(outcome.schedule, {&planner}, planner, true);
  if (planner.stops().empty()) {
    print_output("pmusim: the run has no driver code to stop in\n");
  }
  driver.image().show_to_debugger();
  GdbGuide guide(planner.stops(), driver.debug_info());
  runner.replay_inspected(outcome.schedule, {}, guide, true);
}

}  // namespace pmusim::cli
