#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "harness/search/recheck/portable_run.h"

// The written scenarios that a review runs before and after each patch.
namespace pmusim::review {

// A scenario for Linux, or one of its cases, without its own kernel, patches and `fails`.
struct LibraryScenario {
  std::string name;
  recheck::Run run;
  std::string cpu;
  unsigned cpu_count = 1;
  bool is_resctrl = false;
  bool has_injection = false;
  // Its `expect`s say how the kernel misbehaves, so a patch is free to break them.
  bool ignores_expect = false;
  bool passes_on_release = false;  // of the default kernel
  // Once a patch has taken its anchor away: its run on the last kernel that had it.
  std::optional<recheck::PortableRun> portable;
};

using Library = std::vector<LibraryScenario>;

// The user's scenarios, then the built-in ones. With `cpus`, only those for these processors.
// Throws InputError.
Library load_library(const std::vector<std::filesystem::path>& own,
                     const std::vector<std::string>& cpus);

// The scenario of a failure that an earlier patch of the series brought.
LibraryScenario scenario_of_failure(const std::string& name, const std::string& yaml);

// A built-in profile's own spelling, or the absolute path of a profile file.
std::string canonical_cpu(const std::string& name, const std::filesystem::path& relative_to = {});

}  // namespace pmusim::review
