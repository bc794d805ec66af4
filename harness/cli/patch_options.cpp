#include "harness/cli/patch_options.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/drivers/linux/builder/series.h"

namespace pmusim::cli {

std::vector<std::string> patches_for(const Scenario& scenario, const Options& options) {
  std::vector<std::string> patches;
  std::vector<std::string> texts;
  for (const Text& patch : options.has("no-patch") ? std::vector<Text>{} : scenario.patches) {
    if (!std::filesystem::exists(linux_builder::file_of_series(patch.text))) {
      throw InputError(patch.place, fmt::format("there is no patch {}", patch.text));
    }
    patches.push_back(patch.text);
    texts.push_back(linux_builder::read_patches(patch.text));
  }
  for (const std::string& patch : options.patches) {
    // A pipe can be read only once.
    const bool is_comparable =
        !texts.empty() && std::filesystem::is_regular_file(linux_builder::file_of_series(patch));
    if (!is_comparable || std::ranges::count(texts, linux_builder::read_patches(patch)) == 0) {
      patches.push_back(patch);
    }
  }
  return patches;
}

}  // namespace pmusim::cli
