#include "harness/cli/one_scenario.h"

#include <fmt/format.h>

namespace pmusim::cli {

Scenario chosen_scenario(const Options& options) {
  ScenarioFile file = load_scenario(options.operands.front());
  if (options.case_number > file.cases.size()) {
    throw InputError(
        {options.operands.front()},
        fmt::format("there is no case {}; it has {}", *options.case_number, file.cases.size()));
  }
  return std::move(options.case_number ? file.cases[*options.case_number - 1].scenario
                                       : file.scenario);
}

void require_features(const Setup& setup, const Driver& driver, const DriverImage& image) {
  for (const Text& need : setup.scenario.needs) {
    if (!driver.has_feature(need.text)) {
      throw BuildError(fmt::format("{} lacks {}", image.kernel, need.text));
    }
  }
}

void replay_inspected(Machine& machine, const Schedule& schedule, std::vector<record::Sink*> sinks,
                      Inspector& inspector, bool traps_every_point) {
  machine.power_cycle();
  machine.set_sinks(std::move(sinks));
  machine.follow(schedule);
  machine.set_inspector(&inspector);
  if (traps_every_point) {
    machine.set_survey([](const Visit&) {});
  }
  machine.run_until(machine.stage_count());
  machine.set_sinks({});
}

}  // namespace pmusim::cli
