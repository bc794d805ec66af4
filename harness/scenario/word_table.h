#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/scenario/text.h"

namespace pmusim {

// A word table is a range of rows that each have a `name`.
template <typename Value>
struct Word {
  std::string_view name;
  Value value;
};

template <typename Table>
std::vector<std::string> words_of(const Table& table) {
  std::vector<std::string> words;
  words.reserve(table.size());
  for (const auto& row : table) {
    words.emplace_back(row.name);
  }
  return words;
}

template <typename Table>
const typename Table::value_type* find_word(const Table& table, std::string_view name) {
  for (const auto& row : table) {
    if (row.name == name) {
      return &row;
    }
  }
  return nullptr;
}

// Throws InputError with the nearest word.
template <typename Table>
typename Table::value_type require_word(const Table& table, const Text& word,
                                        std::string_view what) {
  const auto* row = find_word(table, word.text);
  if (row == nullptr) {
    throw InputError(word.place, unknown_word(what, word.text, words_of(table)));
  }
  return *row;
}

}  // namespace pmusim
