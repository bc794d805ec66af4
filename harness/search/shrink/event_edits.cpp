#include <algorithm>
#include <optional>

#include "harness/search/shrink/edits.h"
#include "harness/search/shrink/event_text.h"
#include "harness/search/shrink/nodes.h"

namespace pmusim::shrinking {
namespace {

constexpr std::size_t kMostEventsToMerge = 6;

// None while they are one string.
const std::vector<Node>& event_names(const Node& document) {
  static const std::vector<Node> kNone;
  const Node* events = document.find("events");
  return events == nullptr ? kNone : events->keys;
}

Node& event_named(Node& document, const std::string& name) {
  return *value_at(*value_at(document, "events"), name);
}

// A member counts where its leader does, unless it says otherwise.
void leave_group(Node& member, const Node& leader) {
  erase_key(member, "group");
  if (member.find("cpu") == nullptr && member.find("task") == nullptr) {
    for (const char* key : {"cpu", "task"}) {
      if (const Node* value = leader.find(key)) {
        put(member, key, *value);
      }
    }
  }
}

// Its first member leads the others.
void erase_definition(Node& document, const std::string& name) {
  Node& events = *value_at(document, "events");
  std::optional<std::string> heir;
  for (std::size_t index = 0; index < events.keys.size(); ++index) {
    Node* group = value_at(events.items[index], "group");
    if (group != nullptr && group->text == name && heir) {
      group->text = *heir;
    } else if (group != nullptr && group->text == name) {
      heir = events.keys[index].text;
      leave_group(events.items[index], events.require(name));
    }
  }
  erase_key(events, name);
}

// The map in which a step says how often each of several events happens; else null.
Node* amounts_in(Node& step) {
  Node* run = value_at(step, "run");
  return run != nullptr ? value_at(*run, "rates") : value_at(step, "count");
}

void erase_event(Node& document, const std::string& name) {
  for (const Path& path : last_first(all_steps(document))) {
    Node& step = node_at(document, path);
    if (Node* amounts = amounts_in(step);
        amounts != nullptr && (amounts->keys.size() > 1 || action_of(step) == "run")) {
      erase_key(*amounts, name);
    } else if (std::ranges::count(event_names_in(step), name, &Node::text) != 0) {
      splice(document, path, {});
    }
  }
  erase_definition(document, name);
}

void replace_event(Node& document, const std::string& name, const std::string& other) {
  for (const Path& path : all_steps(document)) {
    Node& step = node_at(document, path);
    if (Node* amounts = amounts_in(step); amounts != nullptr && amounts->find(other) != nullptr) {
      erase_key(*amounts, name);
    }
    for (Node* used : event_names_in(step)) {
      used->text = used->text == name ? other : used->text;
    }
  }
  erase_definition(document, name);
}

Edit respelling(const std::string& name, const EventText& text) {
  return
      [=](Node& document) { put(event_named(document, name), "event", scalar_node(text.text())); };
}

// `u` stays, since what an event counts in driver code depends on the compiler.
void add_spelling_edits(const std::string& name, const EventText& whole, Edits& edits) {
  for (std::size_t index = whole.modifiers.size(); index-- > 0;) {
    EventText text = whole;
    text.modifiers.erase(index, 1);
    if (whole.modifiers[index] != 'u') {
      edits.push_back(respelling(name, text));
    }
  }
  for (std::size_t index = 0; index < whole.terms.size(); ++index) {
    EventText text = whole;
    text.terms.erase(text.terms.begin() + index);
    // Without these it would be an event that no processor has.
    if (!whole.terms[index].starts_with("event=") && !whole.terms[index].starts_with("umask=")) {
      edits.push_back(respelling(name, text));
    }
  }
}

void add_key_edits(const std::string& name, const Node& event, Edits& edits) {
  for (std::size_t index = 0; index < event.keys.size(); ++index) {
    const std::string& key = event.keys[index].text;
    if (key == "event") {
      continue;
    }
    edits.emplace_back([=](Node& document) {
      Node& changed = event_named(document, name);
      if (key == "group") {
        leave_group(changed, event_named(document, changed.require("group").text));
      }
      erase_key(changed, key);
    });
    const std::size_t parts = event.items[index].items.size();
    for (std::size_t part = 0; parts > 1 && part < parts; ++part) {
      edits.emplace_back(
          [=](Node& document) { erase_item(event_named(document, name).items[index], part); });
    }
  }
}

}  // namespace

Edits spell_out_events(const Node& document) {
  const Node* events = document.find("events");
  if (events == nullptr || events->kind != Node::Kind::scalar) {
    return {};
  }
  return {[map = events_as_map(*events)](Node& changed) { put(changed, "events", map); }};
}

Edits drop_events(const Node& document, std::size_t in_a_row) {
  Edits edits;
  const std::vector<Node>& names = event_names(document);
  for (std::size_t end = names.size(); end >= in_a_row; end -= in_a_row) {
    edits.emplace_back([=](Node& changed) {
      for (std::size_t index = end; index-- > end - in_a_row;) {
        erase_event(changed, std::string(event_names(changed)[index].text));
      }
    });
  }
  return edits;
}

// One event takes over the steps of another.
Edits merge_events(const Node& document) {
  Edits edits;
  const std::vector<Node>& names = event_names(document);
  for (auto name = names.rbegin(); name != names.rend(); ++name) {
    for (const Node& other : names) {
      if (names.size() <= kMostEventsToMerge && other.text != name->text) {
        edits.emplace_back([gone = name->text, heir = other.text](Node& changed) {
          replace_event(changed, gone, heir);
        });
      }
    }
  }
  return edits;
}

Edits start_events_enabled(const Node& document) {
  Edits edits;
  for (const char* action : {"open", "enable"}) {
    for (const Path& step : steps_doing(document, action)) {
      const std::string& name = node_at(document, step).require(action).text;
      const Node* event = document.require("events").find(name);
      if (event != nullptr && event->find("start") != nullptr) {
        edits.emplace_back([=](Node& changed) {
          splice(changed, step, {});
          erase_key(event_named(changed, name), "start");
        });
      }
    }
  }
  return edits;
}

Edits simplify_events(const Node& document) {
  Edits edits;
  for (const Node& name : event_names(document)) {
    const Node& event = document.require("events").require(name.text);
    add_key_edits(name.text, event, edits);
    add_spelling_edits(name.text, EventText(event.require("event").text), edits);
  }
  return edits;
}

Edit count_in_both_rings(const std::string& event) {
  return [=](Node& document) {
    if (document.require("events").find(event) != nullptr) {
      EventText text(event_named(document, event).require("event").text);
      std::erase(text.modifiers, 'u');
      respelling(event, text)(document);
    }
  };
}

}  // namespace pmusim::shrinking
