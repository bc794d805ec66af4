#pragma once

#include <algorithm>
#include <charconv>
#include <optional>
#include <string_view>
#include <vector>

#include "harness/support/strings.h"

// Small helpers for the text and paths of a kernel tree.
namespace pmusim::kernels {

// Each record ends with the terminator, which the last may lack.
inline std::vector<std::string_view> records_of(std::string_view text, char terminator) {
  std::vector<std::string_view> records = split(text, terminator);
  if (records.back().empty()) {
    records.pop_back();
  }
  return records;
}

inline std::vector<std::string_view> lines_of(std::string_view text) {
  return records_of(text, '\n');
}

inline constexpr std::string_view kBlanks = " \t\r\n";

inline std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words;
  std::size_t start = text.find_first_not_of(kBlanks);
  while (start != std::string_view::npos) {
    const std::size_t end = text.find_first_of(kBlanks, start);
    words.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(kBlanks, end);
  }
  return words;
}

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

inline std::string_view base_name(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

inline bool lies_under(std::string_view path, std::string_view folder) {
  return path.size() > folder.size() && path[folder.size()] == '/' && path.starts_with(folder);
}

bool lies_under_any(std::string_view path, const auto& folders) {
  return std::ranges::any_of(folders, [&](auto folder) { return lies_under(path, folder); });
}

bool ends_with_any(std::string_view name, const auto& suffixes) {
  return std::ranges::any_of(suffixes, [&](auto suffix) { return name.ends_with(suffix); });
}

// Nothing unless the whole text is one decimal number.
template <typename Number>
std::optional<Number> as_number(std::string_view text) {
  Number number = 0;
  const auto parsed = std::from_chars(text.begin(), text.end(), number);
  return parsed.ec == std::errc() && parsed.ptr == text.end() ? std::optional(number)
                                                              : std::nullopt;
}

template <typename Range>
bool is_among(std::string_view word, const Range& words) {
  return std::find(std::begin(words), std::end(words), word) != std::end(words);
}

}  // namespace pmusim::kernels
