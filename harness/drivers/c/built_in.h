#pragma once

#include <array>
#include <string_view>

namespace pmusim::c_builder {

// A driver whose C files lie in harness/drivers/NAME/.
struct BuiltIn {
  std::string_view name;
  std::string_view caveat;  // what every report on it says
};

inline constexpr auto kBuiltIns = std::to_array<BuiltIn>({
    {"none", ""},
    {"hwpmc", "hwpmc renders the design of FreeBSD's driver; it is not FreeBSD's source."},
    {"cqm", "cqm renders the design of a former perf driver; it is not Linux's source."},
});

}  // namespace pmusim::c_builder
