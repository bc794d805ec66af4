#include "harness/cli/kernel_choice.h"

#include <filesystem>

#include "harness/scenario/scenario_reader.h"
#include "harness/support/strings.h"

namespace pmusim::cli {
namespace {

bool changes_patches(const Options& options) {
  return !options.patches.empty() || options.has("no-patch") || options.has("with-fixes");
}

}  // namespace

bool overrides_kernel(const Options& options) {
  return options.kernel || changes_patches(options) || options.bisect || options.has("each");
}

std::string release_of(const DriverImage& image) {
  return image.c_driver ? "" : std::string(split(image.kernel, ' ').at(1));
}

bool is_fetched_kernel(const Scenario& scenario, const Options& options) {
  const std::string kernel = options.kernel.value_or(scenario.kernel.value_or(Text{}).text);
  std::error_code ignored;
  return scenario.uses_kernel() &&
         (is_series_number(kernel) ||
          (kernel.find('@') == std::string::npos && !std::filesystem::exists(kernel, ignored)));
}

bool has_release_moved(const Scenario& scenario, const Options& options, const DriverImage& image) {
  return scenario.seen_on && is_fetched_kernel(scenario, options) &&
         release_of(image) != *scenario.seen_on;
}

bool may_be_fixed(const Scenario& scenario, const Options& options, const DriverImage& image) {
  return scenario.seen_on && scenario.uses_kernel() &&
         (changes_patches(options) || !is_fetched_kernel(scenario, options) ||
          has_release_moved(scenario, options, image));
}

Options base_options(Options options) {
  if (options.patches.empty()) {
    options.kernel.reset();
    for (const char* name : {"kernel", "no-patch", "with-fixes"}) {
      options.given.erase(name);
    }
  }
  options.patches.clear();
  options.cflags.clear();
  options.given.erase("patch");
  options.given.erase("cflag");
  return options;
}

// A bisection asks only whether the failure is there. The first stage of --each is itself the base.
bool needs_base(const Scenario& scenario, const Options& options) {
  const bool is_changed =
      scenario.uses_kernel() ? options.kernel || changes_patches(options) : !options.cflags.empty();
  return options.command == "test" && scenario.fails && is_changed && !options.bisect &&
         !(options.has("each") && options.patches.empty());
}

}  // namespace pmusim::cli
