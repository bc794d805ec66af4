#include "harness/search/shrink/normal_form.h"

#include "harness/search/shrink/nodes.h"

namespace pmusim::shrinking {
namespace {

void make_list(Node& map, std::string_view key) {
  if (Node* value = value_at(map, key); value != nullptr && value->kind != Node::Kind::list) {
    *value = list_node({*value});
  }
}

void make_injections_lists(Node& steps) {
  for (Node& step : steps.items) {
    make_list(step, "during");
    if (Node* during = value_at(step, "during")) {
      for (Node& injection : during->items) {
        make_list(injection, "do");
        make_injections_lists(*value_at(injection, "do"));
      }
    } else if (Node* repeat = value_at(step, "repeat")) {
      make_injections_lists(*value_at(*repeat, "steps"));
    } else if (Node* lanes = value_at(step, "parallel")) {
      for (Node& lane : lanes->items) {
        make_injections_lists(lane);
      }
    }
  }
}

void erase_if_empty(Node& map, std::string_view key) {
  const Node* value = map.find(key);
  if (value != nullptr && value->kind != Node::Kind::scalar && value->items.empty()) {
    erase_key(map, key);
  }
}

void drop_empty_keys(Node& document) {
  for (std::size_t index = document.keys.size(); index-- > 0;) {
    if (const std::string key = document.keys[index].text; key != "steps") {
      erase_if_empty(document, key);
    }
  }
}

// The step's own lists have had their turn.
bool is_left_empty(Node& step) {
  if (Node* during = value_at(step, "during")) {
    std::erase_if(during->items, [](const Node& each) { return each.require("do").items.empty(); });
    erase_if_empty(step, "during");
  }
  if (Node* run = value_at(step, "run")) {
    erase_if_empty(*run, "rates");
  }
  if (const Node* repeat = step.find("repeat")) {
    return repeat->require("steps").items.empty();
  }
  Node* lanes = value_at(step, "parallel");
  for (std::size_t lane = lanes == nullptr ? 0 : lanes->items.size(); lane-- > 0;) {
    if (lanes->items[lane].items.empty()) {
      erase_item(*lanes, lane);
    }
  }
  return lanes != nullptr && lanes->items.empty();
}

}  // namespace

void normalise_shape(Node& document) {
  for (const char* key : {"cases", "explore", "schedule", "fails", "golden"}) {
    erase_key(document, key);
  }
  drop_empty_keys(document);
  make_list(document, "tasks");
  make_list(document, "cgroups");
  if (Node* events = value_at(document, "events")) {
    for (Node& event : events->items) {
      if (event.kind == Node::Kind::scalar) {
        event = map_node("event", event);
      }
    }
  }
  make_injections_lists(*value_at(document, "steps"));
}

void drop_leftovers(Node& document) {
  drop_empty_keys(document);
  if (Node& cpu = *value_at(document, "cpu"); cpu.keys.size() == 1 && cpu.keys[0].text == "base") {
    cpu = Node(cpu.items[0]);
  }
  for (const Path& step : last_first(all_steps(document))) {
    if (is_left_empty(node_at(document, step))) {
      splice(document, step, {});
    }
  }
}

}  // namespace pmusim::shrinking
