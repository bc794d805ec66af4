#include "harness/search/shrink/scenario_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "harness/scenario/values.h"
#include "harness/search/shrink/nodes.h"

namespace pmusim {
namespace {

constexpr std::size_t kMostFlowColumns = 100;

// The keys that come before the events, in this order.
constexpr auto kOpeningKeys = std::to_array<std::string_view>(
    {"format", "about", "cpu", "cpus", "driver", "options", "cflags", "kernel", "with-fixes",
     "patch", "strict", "needs", "hardware", "sysctl", "tasks", "cgroups"});

// A space or colon needs no quotes, but reads better in them.
std::string flow_text(const Node& node) {
  if (node.kind == Node::Kind::scalar || node.kind == Node::Kind::null) {
    const std::string text = one_line(node);
    const bool is_clear = text.find_first_of(" :/") == std::string::npos ||
                          text.find_first_of("\"\\") != std::string::npos;
    return is_clear ? text : '"' + text + '"';
  }
  const bool is_map = node.kind == Node::Kind::map;
  std::vector<std::string> entries;
  for (std::size_t index = 0; index < node.items.size(); ++index) {
    entries.push_back((is_map ? flow_text(node.keys[index]) + ": " : "") +
                      flow_text(node.items[index]));
  }
  return fmt::format("{}{}{}", is_map ? '{' : '[', fmt::join(entries, ", "), is_map ? '}' : ']');
}

bool holds_steps(const Node& step) {
  return step.find("during") != nullptr || step.find("repeat") != nullptr ||
         step.find("parallel") != nullptr;
}

class ScenarioWriter {
 public:
  std::string write(const Node& document) {
    for (const std::string_view key : kOpeningKeys) {
      if (const Node* value = document.find(key)) {
        line(0, fmt::format("{}: {}", key, one_line(*value)));
      }
    }
    if (const Node* events = document.find("events")) {
      write_events(*events);
    }
    text_ += '\n';
    write_steps(0, "steps", document.require("steps"), false);
    std::string_view gap = "\n";
    for (std::size_t index = 0; index < document.keys.size(); ++index) {
      const std::string& key = document.keys[index].text;
      if (std::ranges::count(kOpeningKeys, key) == 0 && key != "events" && key != "steps") {
        text_ += std::exchange(gap, "");
        line(0, fmt::format("{}: {}", key, one_line(document.items[index])));
      }
    }
    return std::move(text_);
  }

 private:
  // The first line after `begin_item` has the list's dash in its indentation.
  void line(std::size_t indent, std::string_view content) {
    std::string margin(indent, ' ');
    if (std::exchange(begins_item_, false)) {
      margin[indent - 2] = '-';
    }
    text_ += fmt::format("{}{}\n", margin, content);
  }
  void begin_item() { begins_item_ = true; }

  void write_events(const Node& events) {
    text_ += '\n';
    line(0, events.keys.empty() ? "events: " + flow_text(events) : "events:");
    for (std::size_t index = 0; index < events.keys.size(); ++index) {
      line(2, flow_text(events.keys[index]) + ": " + flow_text(events.items[index]));
    }
  }

  void write_steps(std::size_t indent, const std::string& key, const Node& steps, bool may_flow) {
    const std::span<const Node> items = one_or_list(steps);
    const std::string flowing = key + ": " + flow_text(steps);
    if (items.empty() || (may_flow && indent + flowing.size() <= kMostFlowColumns &&
                          std::ranges::none_of(items, holds_steps))) {
      line(indent, flowing);
      return;
    }
    line(indent, key + ':');
    for (const Node& step : items) {
      begin_item();
      write_step(indent + 4, step);
    }
  }

  void write_step(std::size_t indent, const Node& step) {
    if (step.keys.size() > 1 && !holds_steps(step)) {
      line(indent, flow_text(step));
      return;
    }
    const std::size_t action = shrinking::action_index(step);
    write_action(indent, step.keys[action].text, step.items[action]);
    for (std::size_t index = 0; index < step.keys.size(); ++index) {
      if (index != action && step.keys[index].text != "during") {
        line(indent, step.keys[index].text + ": " + flow_text(step.items[index]));
      }
    }
    if (const Node* during = step.find("during")) {
      line(indent,
           during->kind == Node::Kind::list && during->items.empty() ? "during: []" : "during:");
      for (const Node& injection : one_or_list(*during)) {
        begin_item();
        line(indent + 4, "at: " + flow_text(injection.require("at")));
        write_steps(indent + 4, "do", injection.require("do"), true);
      }
    }
  }

  void write_action(std::size_t indent, const std::string& action, const Node& value) {
    if (action == "repeat") {
      line(indent, "repeat:");
      line(indent + 2, "times: " + flow_text(value.require("times")));
      write_steps(indent + 2, "steps", value.require("steps"), true);
    } else if (action == "parallel") {
      line(indent, "parallel:");
      for (std::size_t lane = 0; lane < value.keys.size(); ++lane) {
        write_steps(indent + 2, flow_text(value.keys[lane]), value.items[lane], true);
      }
    } else {
      line(indent, action + ": " + flow_text(value));
    }
  }

  std::string text_;
  bool begins_item_ = false;
};

}  // namespace

std::string scenario_text(const Node& document) {
  return ScenarioWriter().write(document);
}

}  // namespace pmusim
