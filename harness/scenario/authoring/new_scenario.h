#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

// A scenario or a CPU profile to start from. Both functions throw InputError.
namespace pmusim {

struct NewScenario {
  std::filesystem::path file;  // where it will lie, which its paths start from
  std::optional<std::string> cpu;
  std::optional<std::string> template_name;
  std::vector<std::string> events;  // as for `perf record -e`; instead of a template

  bool is_profile() const { return template_name == "profile"; }
};

std::string new_scenario_text(const NewScenario& request);

// Never overwrites.
void write_new_file(const std::filesystem::path& file, const std::string& text);

}  // namespace pmusim
