#include "harness/cli/images.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

#include "harness/drivers/c/builder.h"
#include "harness/drivers/c/built_in.h"

namespace pmusim::cli {
namespace {

void show_progress(std::string_view line) {
  std::fputs(fmt::format("pmusim: {}\n", line).c_str(), stderr);
}

DriverImage build_c_image(const Text& driver, const std::vector<std::string>& flags) {
  const auto* built_in =
      std::ranges::find(c_builder::kBuiltIns, driver.text, &c_builder::BuiltIn::name);
  const bool is_file = built_in == c_builder::kBuiltIns.end();
  if (is_file && !std::filesystem::is_regular_file(driver.text)) {
    throw InputError(driver.place, fmt::format("there is no driver {}", driver.text));
  }
  const c_builder::BuiltDriver built = is_file ? c_builder::build_file(driver.text, flags)
                                               : c_builder::build_built_in(driver.text, flags);
  return {.files = {built.elf,
                    built.sources,
                    {},
                    [] { return linux_builder::default_event_lists(show_progress); },
                    built.hash},
          .kernel = driver.text,
          .c_driver = CDriver{flags, is_file ? "" : std::string(built_in->caveat)}};
}

DriverImage build_image(const std::string& kernel, const std::vector<std::string>& patches,
                        bool with_resctrl, unsigned jobs) {
  const linux_builder::BuiltImage built =
      linux_builder::build({.kernel = kernel,
                            .patches = {patches.begin(), patches.end()},
                            .jobs = jobs,
                            .progress = show_progress,
                            .with_resctrl = with_resctrl});
  return {
      {built.elf, built.sources, built.event_lists, {}, built.hash, built.unpatched, built.diffed},
      fmt::format("Linux {} ({})", built.release, built.origin),
      patches,
      std::nullopt,
      built.reach};
}

}  // namespace

std::optional<std::string> unmet_need(const Scenario& scenario, const DriverImage& image,
                                      const Driver& driver) {
  for (const Text& need : scenario.needs) {
    if (!driver.has_feature(need.text)) {
      return fmt::format("{} lacks {}", image.kernel, need.text);
    }
  }
  return std::nullopt;
}

const DriverImage& Images::get_c_driver(const Scenario& scenario) {
  std::vector<std::string> flags;
  for (const Text& flag : scenario.cflags) {
    flags.push_back(flag.text);
  }
  flags.insert(flags.end(), options_.cflags.begin(), options_.cflags.end());
  // No kernel's key starts with an empty word.
  std::vector<std::string> key = {"", scenario.driver.text};
  key.insert(key.end(), flags.begin(), flags.end());
  return built_.contains(key)
             ? built_[key]
             : built_.emplace(key, build_c_image(scenario.driver, flags)).first->second;
}

const DriverImage& Images::get(const Scenario& scenario) {
  if (!scenario.uses_kernel()) {
    return get_c_driver(scenario);
  }
  const std::string kernel = options_.kernel.value_or(
      scenario.kernel ? scenario.kernel->text : std::string(linux_builder::kDefaultKernel));
  const std::vector<std::string> patches = patches_for(scenario, options_);
  std::vector<std::string> key = patches;
  const bool with_resctrl = scenario.driver.text == "resctrl";
  key.insert(key.end(), {kernel, with_resctrl ? "resctrl" : "linux"});
  if (failed_.contains(key)) {
    std::rethrow_exception(failed_[key]);
  }
  try {
    return built_.contains(key)
               ? built_[key]
               : built_.emplace(key, build_image(kernel, patches, with_resctrl, options_.jobs))
                     .first->second;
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
