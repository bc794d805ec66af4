#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "harness/scenario/scenario.h"

namespace pmusim::capi {

// How many events a program can have open at once, with those that it has retired by name.
inline constexpr std::size_t kEventSlots = 1024;

struct Description {
  Scenario scenario;  // with no steps, and kEventSlots events that start closed
  std::optional<std::filesystem::path> trace;
};

// Reads the argument of pmusim_perf_create(). Throws InputError.
Description parse_description(std::string_view text);

}  // namespace pmusim::capi
