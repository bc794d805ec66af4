#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "harness/scenario/scenario.h"

namespace pmusim::capi {

struct Description {
  Scenario scenario;  // with no steps and no events
  std::optional<std::filesystem::path> trace;
};

// Reads the argument of pmusim_perf_create(). Throws InputError.
Description parse_description(std::string_view text);

}  // namespace pmusim::capi
