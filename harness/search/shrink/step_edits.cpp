#include <algorithm>

#include "harness/search/shrink/edits.h"
#include "harness/search/shrink/nodes.h"
#include "harness/support/number.h"

namespace pmusim::shrinking {
namespace {

constexpr std::size_t kMostStepsToPair = 12;
constexpr std::uint64_t kMostRoundsToUnroll = 2;

Edit erasing_steps(const Path& list, std::size_t begin, std::size_t end) {
  return [=](Node& document) {
    std::vector<Node>& steps = node_at(document, list).items;
    steps.erase(steps.begin() + begin, steps.begin() + end);
  };
}

Edit changing_action(const Path& step, const std::string& action, const Node& value) {
  return [=](Node& document) {
    Node& changed = node_at(document, step);
    const std::size_t index = action_index(changed);
    changed.keys[index].text = action;
    changed.items[index] = value;
  };
}

// The steps of `do` happen before or after their step instead.
Edit hoisting(const Path& injection, bool goes_before) {
  return [=](Node& document) {
    std::vector<Node> steps = node_at(document, injection).require("do").items;
    erase_item(node_at(document, parent_of(injection)), injection.back());
    const Path host = parent_of(parent_of(injection));
    steps.insert(goes_before ? steps.end() : steps.begin(), node_at(document, host));
    splice(document, host, std::move(steps));
  };
}

void add_entry_drops(const Node& document, const Path& map, std::size_t fewest, Edits& edits) {
  const std::size_t entries = node_at(document, map).items.size();
  for (std::size_t index = 0; entries > fewest && index < entries; ++index) {
    edits.emplace_back([=](Node& changed) { erase_item(node_at(changed, map), index); });
  }
}

void add_simpler_work(const Node& document, const Path& step, Edits& edits) {
  const std::string& action = action_of(node_at(document, step));
  const Path path = step / action_index(node_at(document, step));
  const Node& value = node_at(document, path);
  if (action == "fill-pebs") {
    edits.push_back(changing_action(step, "assist", value.require("with")));
  } else if (const Node* rates = action == "run" ? value.find("rates") : nullptr) {
    add_entry_drops(document, path_to(document, path, "rates"), 0, edits);
    if (rates->keys.size() == 1) {
      edits.push_back(
          changing_action(step, "count", map_node(rates->keys[0].text, value.require("cycles"))));
    }
  } else if (action == "count" || action == "set" || action == "wrmsr" || action == "poke") {
    add_entry_drops(document, path, 1, edits);
  }
  if (action == "count" && value.keys.size() == 1 && value.items[0].text != "1") {
    edits.push_back(changing_action(step, "count", map_node(value.keys[0].text, scalar_node("1"))));
    // These go on meaning the same when a period shrinks.
    edits.push_back(changing_action(step, "assist", value.keys[0]));
    edits.push_back(changing_action(step, "overflow", value.keys[0]));
  }
  if (action == "ioctl" && value.find("arg") != nullptr) {
    edits.emplace_back([=](Node& changed) { erase_key(node_at(changed, path), "arg"); });
  }
}

void add_counts(Node& sum, const Node& more) {
  for (std::size_t index = 0; index < more.keys.size(); ++index) {
    const Node* old = sum.find(more.keys[index].text);
    put(sum, more.keys[index].text,
        old == nullptr
            ? more.items[index]
            : scalar_node(std::to_string(number_of(*old) + number_of(more.items[index]))));
  }
}

}  // namespace

Edits cut_steps_after(const Node& document, std::size_t step_number) {
  const std::size_t steps = document.require("steps").items.size();
  return step_number < steps
             ? Edits{erasing_steps(path_to(document, {}, "steps"), step_number, steps)}
             : Edits{};
}

// An `expect` also waits for PMIs in flight, so it cannot always go.
Edits disarm_expectations(const Node& document) {
  const Node always = map_node("nmis", scalar_node("0.."));
  return {[always, steps = steps_doing(document, "expect")](Node& changed) {
    for (const Path& step : steps) {
      changing_action(step, "expect", always)(changed);
    }
  }};
}

// Later steps go first, since they rest on earlier ones.
Edits drop_steps(const Node& document, std::size_t in_a_row) {
  Edits edits;
  for (const Path& list : step_lists(document)) {
    const std::size_t size = node_at(document, list).items.size();
    for (std::size_t end = size; end >= in_a_row && (in_a_row == 1 || size > in_a_row);
         end -= in_a_row) {
      edits.push_back(erasing_steps(list, end - in_a_row, end));
    }
  }
  return edits;
}

// Such as a `close` with its `open`.
Edits drop_step_pairs(const Node& document) {
  Edits edits;
  const std::vector<Path> steps = all_steps(document);
  for (std::size_t later = 1; steps.size() <= kMostStepsToPair && later < steps.size(); ++later) {
    for (std::size_t earlier = 0; earlier < later; ++earlier) {
      edits.emplace_back([first = steps[earlier], second = steps[later]](Node& changed) {
        splice(changed, second, {});
        splice(changed, first, {});
      });
    }
  }
  return edits;
}

Edits drop_injections(const Node& document) {
  Edits edits;
  for (const Path& injection : all_injections(document)) {
    edits.emplace_back([=](Node& changed) { splice(changed, injection, {}); });
    edits.push_back(hoisting(injection, true));
    edits.push_back(hoisting(injection, false));
  }
  return edits;
}

Edits loosen_access_anchors(const Node& document) {
  Edits edits;
  for (const Path& injection : all_injections(document)) {
    const Path at = path_to(document, injection, "at");
    const Node& anchor = node_at(document, at);
    const Node* point = anchor.find(anchor.find("after") != nullptr ? "after" : "before");
    if (point != nullptr && point->text.starts_with("access ")) {
      edits.emplace_back([=](Node& changed) { node_at(changed, at) = scalar_node("anywhere"); });
    }
  }
  return edits;
}

// Two rounds are also written out, where one of their steps can then go.
Edits unwrap_repeats(const Node& document) {
  Edits edits;
  for (const Path& path : steps_doing(document, "repeat")) {
    const Node& step = node_at(document, path);
    std::vector<Node> round = step.require("repeat").require("steps").items;
    for (Node& inner : round) {
      if (step.find("cpu") != nullptr && inner.find("cpu") == nullptr) {
        put(inner, "cpu", step.require("cpu"));
      }
    }
    edits.emplace_back([=](Node& changed) { splice(changed, path, round); });
    if (number_of(step.require("repeat").require("times")) != kMostRoundsToUnroll) {
      continue;
    }
    std::vector<Node> both = round;
    both.insert(both.end(), round.begin(), round.end());
    for (std::size_t left_out = 0; left_out < both.size(); ++left_out) {
      edits.emplace_back([=](Node& changed) {
        splice(changed, path, both);
        splice(changed, parent_of(path) / (path.back() + left_out), {});
      });
    }
  }
  return edits;
}

Edits join_counts(const Node& document) {
  Edits edits;
  for (const Path& later : steps_doing(document, "count")) {
    const Path earlier = parent_of(later) / (later.back() - 1);
    if (later.back() > 0 && action_of(node_at(document, earlier)) == "count" &&
        node_at(document, later).find("during") == nullptr) {
      edits.emplace_back([=](Node& changed) {
        add_counts(*value_at(node_at(changed, earlier), "count"),
                   node_at(changed, later).require("count"));
        splice(changed, later, {});
      });
    }
  }
  return edits;
}

Edits simplify_actions(const Node& document) {
  Edits edits;
  for (const Path& step : all_steps(document)) {
    add_simpler_work(document, step, edits);
    for (const char* key : {"cpu", "cpu-field", "returns"}) {
      if (node_at(document, step).find(key) != nullptr) {
        edits.emplace_back([=](Node& changed) { erase_key(node_at(changed, step), key); });
      }
    }
  }
  return edits;
}

}  // namespace pmusim::shrinking
