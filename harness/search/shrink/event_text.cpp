#include "harness/search/shrink/event_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/scenario/event_syntax.h"
#include "harness/search/shrink/nodes.h"
#include "harness/support/strings.h"

namespace pmusim::shrinking {
namespace {

// With those of its group, which are not in its spelling.
std::string modifiers_of(const Event& event) {
  const perf_event_attr& attr = event.attributes.attr;
  std::string letters;
  const auto add = [&](bool is_said, char letter) { letters.append(is_said ? 1 : 0, letter); };
  const bool filters_rings = attr.exclude_user || attr.exclude_kernel || attr.exclude_hv;
  add(filters_rings && !attr.exclude_user, 'u');
  add(filters_rings && !attr.exclude_kernel, 'k');
  add(filters_rings && !attr.exclude_hv, 'h');
  add(attr.exclude_host, 'G');
  add(attr.exclude_guest, 'H');
  add(attr.exclude_idle, 'I');
  letters.append(attr.precise_ip, 'p');
  add(event.most_precise, 'P');
  add((attr.sample_type & PERF_SAMPLE_READ) != 0, 'S');
  add(attr.pinned, 'D');
  add(attr.exclusive, 'e');
  add(event.weak_group, 'W');
  return letters;
}

Node event_as_map(const Event& event, const std::vector<Event>& all) {
  EventText text(event.spelling.text);
  text.modifiers = modifiers_of(event);
  std::erase_if(text.terms, [](const std::string& term) {
    const std::string_view name = trimmed(split(term, '=').front());
    return name == "period" || name == "freq" || name == "name" || name == "cpu";
  });
  Node map = map_node("event", scalar_node(text.text()));
  if (event.is_sampling()) {
    put(map, event.attributes.attr.freq ? "freq" : "period",
        scalar_node(std::to_string(event.attributes.attr.sample_period)));
  }
  if (event.leader) {
    put(map, "group", scalar_node(all[*event.leader].name));
  }
  if (event.cpu) {
    put(map, "cpu", scalar_node(std::to_string(*event.cpu)));
  }
  return map;
}

}  // namespace

EventText::EventText(std::string_view text) {
  const std::size_t name_end = std::min(text.find_first_of("/:"), text.size());
  name = trimmed(text.substr(0, name_end));
  text.remove_prefix(name_end);
  if (text.starts_with('/')) {
    std::string term;
    bool is_quoted = false;
    for (const char letter : text.substr(1, text.rfind('/'))) {
      is_quoted = is_quoted != (letter == '\'');
      if (is_quoted || (letter != ',' && letter != '/')) {
        term += letter;
      } else if (!trimmed(term).empty()) {
        terms.emplace_back(trimmed(term));
        term.clear();
      }
    }
    text.remove_prefix(text.rfind('/') + 1);
  }
  modifiers = trimmed(text.substr(text.find(':') + 1));
}

std::string EventText::text() const {
  return terms.empty() ? name + (modifiers.empty() ? "" : ":") + modifiers
                       : fmt::format("{}/{}/{}", name, fmt::join(terms, ","), modifiers);
}

Node events_as_map(const Node& text) {
  const std::vector<Event> events = parse_event_list(text);
  Node map;
  for (const Event& event : events) {
    put(map, event.name, event_as_map(event, events));
  }
  return map;
}

}  // namespace pmusim::shrinking
