#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "harness/scenario/text.h"
#include "harness/support/document.h"

namespace pmusim {

// Small readers that all parts of a scenario share. They throw InputError.

// A scalar that is not empty and stays on one line.
Text text_of(const Node& node, std::string_view what);

// Part of a scalar, with the place of that part.
Text text_within(const Node& node, std::size_t offset, std::size_t size = std::string::npos);

// A list's items, or a lone value as if it were a list of one.
std::span<const Node> one_or_list(const Node& node);

// The key's value, unless the key is missing or has none.
const Node* find_given(const Node& map, std::string_view key);

using Entries = std::vector<std::pair<const Node&, const Node&>>;  // keys and their values

// Of a map with a value for each key. The second also demands at least one entry.
Entries entries_of(const Node& map, std::string_view what);
Entries some_entries_of(const Node& map, std::string_view what);

std::uint64_t positive_number(const Text& text, std::string_view what);

// A number, or `true` or `false` for 1 or 0.
std::uint64_t number_or_truth(const Text& text);

}  // namespace pmusim
