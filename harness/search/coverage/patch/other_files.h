#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>

#include "harness/search/coverage/patch/line_code.h"

// What can be said of changes to files that are not driver code.
namespace pmusim::coverage {

// Why the code of a file that is not among the driver's sources is not tested.
LineCode code_outside_driver(const std::string& path, bool is_library);

// The lines of a Makefile or a Kconfig file, from 1, that are not comments or help.
std::set<int> rule_lines(const std::string& path, std::string_view text);

// For a line of a diff, where the start of a comment may be out of sight.
bool looks_like_code(const std::string& path, std::string_view line);

// Whether a file that is not among the image's `sources` may use a name that this file offers.
bool may_be_used_outside(const std::string& file, std::string_view name,
                         const std::filesystem::path& tree, const std::filesystem::path& sources);

}  // namespace pmusim::coverage
