#include "harness/programs/server/description.h"

#include <algorithm>
#include <utility>

#include "harness/scenario/scenario_reader.h"

namespace pmusim::capi {
namespace {

constexpr const char* kDescriptionName = "description";

void add_key(Node& map, const std::string& key, Node value) {
  map.keys.push_back({.kind = Node::Kind::scalar, .place = map.place, .text = key});
  map.items.push_back(std::move(value));
}

std::optional<std::filesystem::path> take_trace(Node& map) {
  const auto key = std::ranges::find(map.keys, "trace", &Node::text);
  if (key == map.keys.end()) {
    return std::nullopt;
  }
  const auto item = map.items.begin() + (key - map.keys.begin());
  const std::filesystem::path path = item->scalar("'trace'");
  map.items.erase(item);
  map.keys.erase(key);
  return path;
}

}  // namespace

Description parse_description(std::string_view text) {
  Node root = parse_document(text, kDescriptionName);
  if (root.kind == Node::Kind::scalar) {
    Node name = std::exchange(root, {.kind = Node::Kind::map, .place = root.place});
    add_key(root, "cpu", std::move(name));
  }
  root.map("a machine's description")
      .allow_only(
          {"cpu", "cpus", "kernel", "patch", "hardware", "sysctl", "tasks", "cgroups", "trace"});
  Description description{.trace = take_trace(root)};
  add_key(root, "steps", {.kind = Node::Kind::list, .place = root.place});
  description.scenario = read_scenario(root, kDescriptionName);
  return description;
}

}  // namespace pmusim::capi
