#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "harness/support/strings.h"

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

template <typename Range>
bool is_among(std::string_view word, const Range& words) {
  return std::find(std::begin(words), std::end(words), word) != std::end(words);
}

}  // namespace pmusim::kernels
