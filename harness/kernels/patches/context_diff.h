#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pmusim::kernels {

inline constexpr std::string_view kContextHunkMark = "***************";

// Appends the hunk of `diff -c` at `next` to `hunks` in unified form, and moves `next` past it. If
// the hunk is malformed, returns false with `next` at the fault.
bool read_context_hunk(const std::vector<std::string_view>& lines, std::size_t& next,
                       std::string& hunks);

}  // namespace pmusim::kernels
