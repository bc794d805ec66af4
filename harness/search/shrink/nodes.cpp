#include "harness/search/shrink/nodes.h"

#include <algorithm>
#include <array>

namespace pmusim::shrinking {
namespace {

void add_step_lists(const Node& document, const Path& list, std::vector<Path>& lists) {
  lists.push_back(list);
  for (std::size_t index = 0; index < node_at(document, list).items.size(); ++index) {
    const Path path = list / index;
    const Node& step = node_at(document, path);
    const Path action = path / action_index(step);
    if (action_of(step) == "repeat") {
      add_step_lists(document, path_to(document, action, "steps"), lists);
    } else if (action_of(step) == "parallel") {
      for (std::size_t lane = 0; lane < node_at(document, action).items.size(); ++lane) {
        add_step_lists(document, action / lane, lists);
      }
    } else if (const Node* during = step.find("during")) {
      for (std::size_t entry = 0; entry < during->items.size(); ++entry) {
        add_step_lists(document, path_to(document, path_to(document, path, "during") / entry, "do"),
                       lists);
      }
    }
  }
}

std::vector<Node*> pointers_to(std::vector<Node>& nodes) {
  std::vector<Node*> pointers;
  pointers.reserve(nodes.size());
  for (Node& node : nodes) {
    pointers.push_back(&node);
  }
  return pointers;
}

}  // namespace

Node scalar_node(std::string text) {
  return {.kind = Node::Kind::scalar, .text = std::move(text)};
}

Node list_node(std::vector<Node> items) {
  return {.kind = Node::Kind::list, .items = std::move(items)};
}

Node map_node(std::string key, Node value) {
  return {
      .kind = Node::Kind::map, .keys = {scalar_node(std::move(key))}, .items = {std::move(value)}};
}

Node* value_at(Node& map, std::string_view key) {
  const Node* value = map.find(key);
  return value == nullptr ? nullptr : &map.items[value - map.items.data()];
}

void put(Node& map, const std::string& key, Node value) {
  if (Node* old = value_at(map, key)) {
    *old = std::move(value);
    return;
  }
  map.kind = Node::Kind::map;
  map.keys.push_back(scalar_node(key));
  map.items.push_back(std::move(value));
}

void erase_key(Node& map, std::string_view key) {
  if (const Node* value = map.find(key)) {
    erase_item(map, value - map.items.data());
  }
}

void erase_item(Node& collection, std::size_t index) {
  if (collection.kind == Node::Kind::map) {
    collection.keys.erase(collection.keys.begin() + index);
  }
  collection.items.erase(collection.items.begin() + index);
}

Path operator/(Path path, std::size_t index) {
  path.push_back(index);
  return path;
}

Path parent_of(Path path) {
  path.pop_back();
  return path;
}

const Node& node_at(const Node& root, const Path& path) {
  const Node* node = &root;
  for (const std::size_t index : path) {
    node = &node->items.at(index);
  }
  return *node;
}

Node& node_at(Node& root, const Path& path) {
  return const_cast<Node&>(node_at(static_cast<const Node&>(root), path));
}

Path path_to(const Node& root, const Path& path, std::string_view key) {
  const Node& map = node_at(root, path);
  return path / (&map.require(key) - map.items.data());
}

void splice(Node& root, const Path& item, std::vector<Node> nodes) {
  std::vector<Node>& list = node_at(root, parent_of(item)).items;
  list.insert(list.erase(list.begin() + item.back()), std::make_move_iterator(nodes.begin()),
              std::make_move_iterator(nodes.end()));
}

std::size_t action_index(const Node& step) {
  constexpr auto kBeside =
      std::to_array<std::string_view>({"cpu", "during", "returns", "cpu-field"});
  return std::ranges::find_if(
             step.keys,
             [&](const Node& key) { return std::ranges::count(kBeside, key.text) == 0; }) -
         step.keys.begin();
}

const std::string& action_of(const Node& step) {
  return step.keys.at(action_index(step)).text;
}

std::vector<Path> step_lists(const Node& document) {
  std::vector<Path> lists;
  add_step_lists(document, path_to(document, {}, "steps"), lists);
  return lists;
}

std::vector<Path> all_steps(const Node& document) {
  std::vector<Path> steps;
  for (const Path& list : step_lists(document)) {
    for (std::size_t index = 0; index < node_at(document, list).items.size(); ++index) {
      steps.push_back(list / index);
    }
  }
  std::ranges::sort(steps);
  return steps;
}

std::vector<Path> steps_doing(const Node& document, std::string_view action) {
  std::vector<Path> steps = all_steps(document);
  std::erase_if(steps,
                [&](const Path& step) { return action_of(node_at(document, step)) != action; });
  return steps;
}

std::vector<Path> all_injections(const Node& document) {
  std::vector<Path> injections;
  for (const Path& step : all_steps(document)) {
    const Node* during = node_at(document, step).find("during");
    for (std::size_t entry = 0; during != nullptr && entry < during->items.size(); ++entry) {
      injections.push_back(path_to(document, step, "during") / entry);
    }
  }
  std::ranges::sort(injections);
  return injections;
}

std::vector<Path> last_first(std::vector<Path> paths) {
  std::ranges::reverse(paths);
  return paths;
}

std::vector<Node*> event_names_in(Node& step) {
  constexpr auto kOnOneEvent =
      std::to_array<std::string_view>({"open", "read", "mmap", "close", "drain", "rdpmc", "enable",
                                       "disable", "reset", "overflow", "assist", "recycle-rmid"});
  const std::string& action = action_of(step);
  Node& value = step.items[action_index(step)];
  if (std::ranges::count(kOnOneEvent, action) != 0) {
    return value.kind == Node::Kind::map ? pointers_to(value.items) : std::vector{&value};
  }
  if (action == "count" || action == "period") {
    return pointers_to(value.keys);
  }
  if (action == "fill-pebs") {
    return {value_at(value, "with")};
  }
  if (Node* rates = action == "run" ? value_at(value, "rates") : nullptr) {
    return pointers_to(rates->keys);
  }
  std::vector<Node*> names;
  for (std::size_t index = 0; action == "ioctl" && index < value.keys.size(); ++index) {
    names.push_back(value.keys[index].text == "arg" ? &value.items[index] : &value.keys[index]);
  }
  return names;
}

}  // namespace pmusim::shrinking
