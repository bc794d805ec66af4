#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pmusim {

// An event that the perf ABI itself numbers: a hardware, software or cache event.
struct GenericEvent {
  std::uint32_t type;  // PERF_TYPE_*
  std::uint64_t config;
};

// Knows perf's aliases, in any letter case.
std::optional<GenericEvent> find_generic_event(std::string_view name);

// The usual spellings, for listings and suggestions.
std::vector<std::string> generic_event_names();

}  // namespace pmusim
