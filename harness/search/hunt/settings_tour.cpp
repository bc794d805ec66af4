#include "harness/search/hunt/settings_tour.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "harness/machine/events/optional_pmus.h"
#include "harness/machine/steps/interpreter.h"
#include "harness/search/hunt/test_case_document.h"
#include "harness/search/shrink/nodes.h"

namespace pmusim::hunt {
namespace {

using shrinking::map_node;
using shrinking::scalar_node;

// Each step is written down before it is tried, so that one which ends the run is in the scenario.
void visit_setting(const StepContext& context, pmusim_settings space, const std::string& name,
                   std::vector<Node>& steps) {
  const std::string key = fmt::format("{}.{}", space == PMUSIM_SYSCTL ? "sysctl" : "sysfs", name);
  steps.push_back(map_node("expect", map_node(key, scalar_node("0"))));
  const std::optional<std::string> text = context.settings.try_read(context.cpu, space, name);
  steps.pop_back();
  if (!text || text->empty()) {
    return;
  }
  steps.push_back(map_node("expect", map_node(key, scalar_node(*text))));
  if (text->find_first_not_of("0123456789") != std::string::npos) {
    return;
  }
  for (const char* value : {"word", "0", "1", "2", "1000", text->c_str()}) {
    steps.push_back(map_node("set", map_node(key, scalar_node(value))));
    const std::int64_t result = context.settings.write(context.cpu, space, {{name}, {value}});
    if (result == -EACCES || result == -EPERM) {
      steps.pop_back();
      return;
    }
    if (result < 0) {
      shrinking::put(steps.back(), "returns", scalar_node(errno_name(static_cast<int>(-result))));
    }
  }
}

}  // namespace

Node settings_tour(const Catalog& catalog, const Testbed& testbed) {
  TestCase test{.core_types = {0, static_cast<unsigned>(catalog.cores.size() - 1)},
                .events = {{.source = &catalog.cores.front().common.front(), .rings = "u"}},
                .steps = {{Verb::count, 'A', {}, 1000}}};
  test.core_types.resize(std::min(test.cpus(), catalog.profile.max_cpus));
  // Some drivers start only for an event of theirs. RAPL's does not know every processor.
  std::set<std::optional<OptionalDriver>> drivers = {std::nullopt};
  for (const std::vector<Source>* sources :
       {&catalog.uncore, &catalog.ibs, &catalog.free_running}) {
    for (const Source& source : *sources) {
      if (!source.pmu.starts_with("power") && drivers.insert(driver_of_pmu(source.pmu)).second) {
        test.events.push_back({.name = static_cast<Letter>('A' + test.events.size()),
                               .source = &source,
                               .start = Event::Start::closed});
      }
    }
  }
  Node document = document_of(test, catalog);
  std::vector<Node> steps;
  {
    Runner trial(document, {}, testbed);
    Simulation& machine = trial.power_on();
    machine.run_until(1);
    machine.run_extra_step(1, "settings", 0, [&](const StepContext& context) {
      for (const pmusim_settings space : {PMUSIM_SYSFS, PMUSIM_SYSCTL}) {
        for (const std::string& name : context.settings.list(context.cpu, space)) {
          visit_setting(context, space, name, steps);
        }
      }
    });
  }
  steps.push_back(document.require("steps").items.front());
  shrinking::put(document, "steps", shrinking::list_node(std::move(steps)));
  return document;
}

}  // namespace pmusim::hunt
