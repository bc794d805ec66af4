#include "harness/scenario/values.h"

#include <fmt/core.h>

#include "harness/scenario/limits.h"
#include "harness/support/number.h"
#include "harness/support/strings.h"

namespace pmusim {

Text text_of(const Node& node, std::string_view what) {
  const std::string& text = node.scalar(what);
  if (text.empty()) {
    throw InputError(node.place, fmt::format("{} cannot be empty", what));
  }
  kNameLimit.enforce(text.size(), node.place);
  if (printable(text) != text) {
    throw InputError(node.place,
                     fmt::format("{} cannot hold a line break or other control character", what));
  }
  return {text, node.place};
}

Text text_within(const Node& node, std::size_t offset, std::size_t size) {
  return {node.text.substr(offset, size), node.place_at(offset)};
}

std::span<const Node> one_or_list(const Node& node) {
  return node.kind == Node::Kind::list ? std::span(node.items) : std::span(&node, 1);
}

const Node* find_given(const Node& map, std::string_view key) {
  const Node* value = map.find(key);
  return value != nullptr && value->kind != Node::Kind::null ? value : nullptr;
}

Entries entries_of(const Node& map, std::string_view what) {
  Entries entries;
  for (const Node& key : map.filled_map(what).keys) {
    entries.emplace_back(key, map.items[entries.size()]);
  }
  return entries;
}

Entries some_entries_of(const Node& map, std::string_view what) {
  Entries entries = entries_of(map, what);
  if (entries.empty()) {
    throw InputError(map.place, fmt::format("{} needs at least one entry", what));
  }
  return entries;
}

std::uint64_t positive_number(const Text& text, std::string_view what) {
  const std::uint64_t number = parse_number(text.text, text.place);
  if (number == 0) {
    throw InputError(text.place, fmt::format("{} must be at least 1", what));
  }
  return number;
}

std::uint64_t number_or_truth(const Text& text) {
  const std::string word = lower_case(text.text);
  if (word == "true" || word == "false") {
    return word == "true" ? 1 : 0;
  }
  return parse_number(text.text, text.place);
}

}  // namespace pmusim
