#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "harness/support/document.h"
#include "harness/support/strings.h"

namespace pmusim {
namespace {

std::string description_of(const Node& node) {
  switch (node.kind) {
    case Node::Kind::scalar:
      return in_quotes(node.text);
    case Node::Kind::list:
      return "a list";
    case Node::Kind::map:
      return "a map";
    case Node::Kind::null:
      break;
  }
  return "nothing";
}

const Node& of_kind(const Node& node, Node::Kind kind, std::string_view wanted,
                    std::string_view what) {
  if (node.kind != kind) {
    throw InputError(node.place, fmt::format("expected {} for {}, but found {}", wanted, what,
                                             description_of(node)));
  }
  return node;
}

// In {a: x,y} the comma ends the value, and y becomes a key without one.
std::string comma_hint(const Node& map, std::size_t index) {
  if (index == 0 || map.items[index].kind != Node::Kind::null ||
      map.items[index - 1].kind != Node::Kind::scalar ||
      map.items[index - 1].place.line != map.keys[index].place.line) {
    return "";
  }
  return fmt::format("; if a comma has split the value of {}, put that value in quotes",
                     in_quotes(map.keys[index - 1].text));
}

bool needs_yaml_quotes(const std::string& text) {
  constexpr std::string_view kIndicators = "?:#&*!|>'\"%@`";
  return text.empty() || trimmed(text) != text || printable(text) != text ||
         text.find(kNoBreakSpace) != std::string::npos ||
         kIndicators.find(text[0]) != std::string_view::npos ||
         text.find_first_of(",[]{}?") != std::string::npos || text.ends_with(':') ||
         text.find(": ") != std::string::npos || text.find(" #") != std::string::npos ||
         text == "-" || text.starts_with("- ") || text == "~" || text == "<<" ||
         lower_case(text) == "null";
}

std::string yaml_scalar(const std::string& text) {
  if (!needs_yaml_quotes(text)) {
    return text;
  }
  const std::string escaped =
      boost::replace_all_copy(boost::replace_all_copy(text, "\\", "\\\\"), "\"", "\\\"");
  return '"' + boost::replace_all_copy(printable(escaped), kNoBreakSpace, "\\xa0") + '"';
}

}  // namespace

const Node* Node::find(std::string_view key) const {
  const auto found =
      std::find_if(keys.begin(), keys.end(), [&](const Node& each) { return each.text == key; });
  return found == keys.end() ? nullptr : &items[found - keys.begin()];
}

Place Node::place_at(std::size_t offset) const {
  if (text_column == 0) {
    return place;
  }
  return {place.file, place.line, text_column + static_cast<int>(offset)};
}

const Node& Node::require(std::string_view key) const {
  const Node* value = find(key);
  if (value == nullptr) {
    map(fmt::format("the key '{}' to be in", key));
    throw InputError(place, fmt::format("the key '{}' is missing", key));
  }
  return *value;
}

const std::string& Node::scalar(std::string_view what) const {
  return of_kind(*this, Kind::scalar, "a single value", what).text;
}

const Node& Node::list(std::string_view what) const {
  return of_kind(*this, Kind::list, "a list", what);
}

const Node& Node::map(std::string_view what) const {
  return of_kind(*this, Kind::map, "a map", what);
}

void Node::allow_only(const std::vector<std::string>& valid_keys) const {
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (std::find(valid_keys.begin(), valid_keys.end(), keys[i].text) != valid_keys.end()) {
      continue;
    }
    throw InputError(keys[i].place,
                     unknown_word("key", keys[i].text, valid_keys) + comma_hint(*this, i));
  }
}

const Node& Node::filled_map(std::string_view what) const {
  map(what);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (items[i].kind == Kind::null) {
      throw InputError(keys[i].place,
                       in_quotes(keys[i].text) + " has no value" + comma_hint(*this, i));
    }
  }
  return *this;
}

std::string one_line(const Node& node) {
  if (node.kind == Node::Kind::null) {
    return "null";
  }
  if (node.kind == Node::Kind::scalar) {
    return yaml_scalar(node.text);
  }
  const bool is_map = node.kind == Node::Kind::map;
  std::string text = is_map ? "{" : "[";
  for (std::size_t i = 0; i < node.items.size(); ++i) {
    text += i == 0 ? "" : ", ";
    text += is_map ? one_line(node.keys[i]) + ": " : "";
    text += one_line(node.items[i]);
  }
  return text + (is_map ? "}" : "]");
}

}  // namespace pmusim
