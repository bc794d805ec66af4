#include "harness/cli/kernel_choice.h"

#include <filesystem>

#include "harness/scenario/scenario_reader.h"
#include "harness/support/strings.h"

namespace pmusim::cli {

bool overrides_kernel(const Options& options) {
  return options.image.changes_kernel() || options.bisect || options.has("each");
}

bool has_release_moved(const Scenario& scenario, const Options& options, const DriverImage& image) {
  return scenario.seen_on && is_fetched_kernel(scenario, options.image) &&
         image.release != *scenario.seen_on;
}

bool may_be_fixed(const Scenario& scenario, const Options& options, const DriverImage& image) {
  return scenario.seen_on && scenario.uses_kernel() &&
         (!options.image.patches.empty() || options.image.drops_own_patches ||
          !is_fetched_kernel(scenario, options.image) ||
          has_release_moved(scenario, options, image));
}

// A bisection asks only whether the failure is there. The first stage of --each is itself the base.
bool needs_base(const Scenario& scenario, const Options& options) {
  const bool is_changed =
      scenario.uses_kernel() ? options.image.changes_kernel() : !options.image.cflags.empty();
  return options.command == "test" && scenario.fails && is_changed && !options.bisect &&
         !(options.has("each") && options.image.patches.empty());
}

}  // namespace pmusim::cli
