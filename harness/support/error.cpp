#include "harness/support/error.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/support/look_alikes.h"
#include "harness/support/strings.h"

namespace pmusim {
namespace {

constexpr std::size_t kMostWordsListed = 32;
constexpr std::size_t kLongestWordCompared = 64;

// Insertions, deletions, replacements and swaps of neighbours each cost one.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::vector<std::size_t>> cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1,
                             cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

std::string located(const Place& place, const std::string& cause) {
  const std::string where = to_string(place);
  return where.empty() ? cause : where + ": " + cause;
}

}  // namespace

std::string to_string(const Place& place) {
  std::string text = place.file;
  if (place.line > 0) {
    text += fmt::format("{}{}", text.empty() ? "" : ":", place.line);
    if (place.column > 0) {
      text += fmt::format(":{}", place.column);
    }
  }
  return text;
}

InputError::InputError(const Place& place, const std::string& cause)
    : std::runtime_error(located(place, cause)), place_(place), cause_(cause) {}

std::string unknown_word(std::string_view what, std::string_view word,
                         const std::vector<std::string>& valid) {
  std::string message = fmt::format("unknown {} {}", what, in_quotes(word));
  if (valid.empty()) {
    return message;
  }
  const bool is_explained = !look_alike_remark(word).empty() || with_invisibles_named(word) != word;
  if (!is_ascii(word) && !is_explained && std::all_of(valid.begin(), valid.end(), is_ascii)) {
    message += " (not all ASCII)";  // such as a Cyrillic letter that looks like a Latin one
  }
  const std::string wanted = lower_case(word.substr(0, kLongestWordCompared));
  std::vector<std::size_t> distances(valid.size());
  std::transform(valid.begin(), valid.end(), distances.begin(), [&](const std::string& each) {
    return edit_distance(wanted, lower_case(each.substr(0, kLongestWordCompared)));
  });
  const auto least = std::min_element(distances.begin(), distances.end());
  const std::string& nearest = valid[least - distances.begin()];
  if (nearest != word && lower_case(nearest) == lower_case(word)) {
    return fmt::format("{}; did you mean '{}'? Letter case matters here", message, nearest);
  }
  if (*least <= (std::max(wanted.size(), std::min(nearest.size(), kLongestWordCompared)) + 2) / 3) {
    return fmt::format("{}; did you mean '{}'?", message, nearest);
  }
  if (valid.size() > kMostWordsListed) {
    return fmt::format("{}; the nearest of {} is '{}'", message, valid.size(), nearest);
  }
  return fmt::format("{}; expected one of: {}", message, fmt::join(valid, ", "));
}

}  // namespace pmusim
