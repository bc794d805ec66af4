#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/support/error.h"

namespace pmusim::kernels {

inline constexpr std::size_t kPatchLimitBytes = std::size_t{64} << 20;

// Some lines of a user's file, or the decoded body of a mail in it.
struct Excerpt {
  std::string text;
  Place place;              // of its first line; of the mail, if it is decoded
  bool is_decoded = false;  // so its lines are not the file's

  // Lines are counted from 0 here.
  Place place_of(std::size_t line) const;
  Excerpt part(const std::vector<std::string_view>& lines, std::size_t first,
               std::size_t end) const;
};

// Without gzip, a byte order mark, a terminal's colours and Windows' line ends. Throws InputError.
std::string patch_text(std::string_view bytes, const std::string& name);

// The first line, from `from` on, that belongs to a unified or context diff.
std::optional<std::size_t> start_of_diff(const std::vector<std::string_view>& lines,
                                         std::size_t from = 0);

bool holds_diff(std::string_view text);

}  // namespace pmusim::kernels
