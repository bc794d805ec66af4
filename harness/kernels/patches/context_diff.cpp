#include "harness/kernels/patches/context_diff.h"

#include <fmt/format.h>

#include <charconv>
#include <deque>
#include <optional>

#include "harness/kernels/text.h"

namespace pmusim::kernels {
namespace {

struct ContextLine {
  bool is_changed = false;
  std::string text;  // with its newline, and any "\ No newline" after it
};

// The old or the new half of a hunk. One without changes lists no lines.
struct ContextHalf {
  std::size_t first = 0;
  std::size_t last = 0;
  std::deque<ContextLine> lines;
};

std::optional<ContextHalf> read_context_half(const std::vector<std::string_view>& lines,
                                             std::size_t& next, std::string_view frame,
                                             std::string_view marks) {
  const auto words = words_of(next < lines.size() ? lines[next] : "");
  if (words.size() != 3 || words[0] != frame) {
    return std::nullopt;
  }
  ContextHalf half;
  const std::vector<std::string_view> ends = split(words[1], ',');
  if (std::from_chars(ends.front().begin(), ends.front().end(), half.first).ec != std::errc() ||
      std::from_chars(ends.back().begin(), ends.back().end(), half.last).ec != std::errc() ||
      half.last < half.first) {
    return std::nullopt;
  }
  const std::size_t count = half.last - half.first + 1;
  for (++next; next < lines.size(); ++next) {
    const std::string_view line = lines[next];
    const bool is_listed = line.find_first_of(marks) == 0 && (line.size() == 1 || line[1] == ' ');
    if (line.starts_with('\\') && !half.lines.empty()) {
      half.lines.back().text.append(line).append("\n");
    } else if (half.lines.size() < count && (is_listed || (line.empty() && !half.lines.empty()))) {
      half.lines.push_back(
          {is_listed && line[0] != ' ',
           fmt::format("{}\n", line.substr(std::min<std::size_t>(2, line.size())))});
    } else {
      break;
    }
  }
  return half.lines.empty() || half.lines.size() == count ? std::optional(half) : std::nullopt;
}

}  // namespace

bool read_context_hunk(const std::vector<std::string_view>& lines, std::size_t& next,
                       std::string& hunks) {
  auto before = read_context_half(lines, ++next, "***", " -!");
  auto after = before ? read_context_half(lines, next, "---", " +!") : std::nullopt;
  if (!after || (before->lines.empty() && after->lines.empty())) {
    return false;
  }
  std::string body;
  std::size_t old_count = 0;
  std::size_t new_count = 0;
  while (!before->lines.empty() || !after->lines.empty()) {
    const bool is_removed = !before->lines.empty() && before->lines.front().is_changed;
    const bool is_added = !is_removed && !after->lines.empty() && after->lines.front().is_changed;
    body += is_removed ? '-' : is_added ? '+' : ' ';
    body += (is_added || before->lines.empty() ? after : before)->lines.front().text;
    old_count += is_added ? 0 : 1;
    new_count += is_removed ? 0 : 1;
    if (!is_added && !before->lines.empty()) {
      before->lines.pop_front();
    }
    if (!is_removed && !after->lines.empty()) {
      after->lines.pop_front();
    }
  }
  hunks += fmt::format("@@ -{},{} +{},{} @@\n{}", before->first, old_count, after->first, new_count,
                       body);
  return true;
}

}  // namespace pmusim::kernels
