#include "harness/cli/images.h"

#include <fmt/format.h>

#include <cstdio>

namespace pmusim::cli {
namespace {

DriverImage build_image(const std::string& kernel, const std::vector<std::string>& patches,
                        unsigned jobs) {
  const linux_builder::BuiltImage built =
      linux_builder::build({.kernel = kernel,
                            .patches = {patches.begin(), patches.end()},
                            .jobs = jobs,
                            .progress = [](std::string_view line) {
                              std::fputs(fmt::format("pmusim: {}\n", line).c_str(), stderr);
                            }});
  return {{built.elf, built.sources, built.event_lists},
          fmt::format("Linux {} ({})", built.release, built.origin),
          patches,
          built.hash};
}

}  // namespace

const DriverImage& Images::get(const Scenario& scenario) {
  const std::string kernel = options_.kernel.value_or(
      scenario.kernel ? scenario.kernel->text : std::string(linux_builder::kDefaultKernel));
  std::vector<std::string> patches;
  for (const Text& patch : scenario.patches) {
    if (!std::filesystem::exists(patch.text)) {
      throw InputError(patch.place, fmt::format("there is no patch {}", patch.text));
    }
    patches.push_back(patch.text);
  }
  patches.insert(patches.end(), options_.patches.begin(), options_.patches.end());
  std::vector<std::string> key = patches;
  key.push_back(kernel);
  if (failed_.contains(key)) {
    std::rethrow_exception(failed_[key]);
  }
  try {
    return built_.contains(key)
               ? built_[key]
               : built_.emplace(key, build_image(kernel, patches, options_.jobs)).first->second;
  } catch (const InputError& error) {
    if (error.place().file.empty() && scenario.kernel && !options_.kernel &&
        dynamic_cast<const PatchError*>(&error) == nullptr) {
      throw InputError(scenario.kernel->place, error.cause());
    }
    failed_[key] = std::current_exception();
    throw;
  } catch (const BuildError&) {
    failed_[key] = std::current_exception();
    throw;
  }
}

}  // namespace pmusim::cli
