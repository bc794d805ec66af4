#include "harness/search/shrink/assumptions.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/run/ring_filter.h"
#include "harness/scenario/scenario_reader.h"
#include "harness/search/shrink/nodes.h"

namespace pmusim::shrinking {
namespace {

using model::Choice;

// The clock rate is no assumption, and the other plain numbers are all about RDT.
std::vector<std::string> other_values_of(const Choice& choice, const Setup& setup) {
  std::vector<std::string> values = choice.words;
  if (choice.kind == Choice::Kind::duration) {
    values = {"10", "1000"};
  } else if (choice.kind == Choice::Kind::number && choice.name != "frequency" &&
             std::ranges::count(setup.facts, true, &record::EventFacts::is_rdt) != 0) {
    values = {std::to_string(choice.minimum), std::to_string(choice.maximum)};
  }
  std::erase(values, choice.default_text());
  return values;
}

std::vector<std::string> harmless_values_of(const Choice& choice, const Setup& setup,
                                            EditTester& tester, const Draft& draft) {
  std::vector<std::string> values = other_values_of(choice, setup);
  std::erase_if(values, [&](const std::string& value) {
    const Node setting = map_node(std::string(choice.name), scalar_node(value));
    return !tester.is_cured(draft, with_overrides(draft.document, map_node("hardware", setting)));
  });
  return values;
}

void add_choices(const Setup& setup, EditTester& tester, const Draft& draft,
                 std::vector<std::string>& assumptions, std::vector<std::string>& of_defaults) {
  for (const Choice& choice : model::all_choices()) {
    const std::string name(choice.name);
    const std::string value = choice.text(setup.choices);
    if (choice.vendor.value_or(setup.profile.vendor) != setup.profile.vendor) {
      continue;
    }
    const auto unpin = [&](Node& document) { erase_key(*value_at(document, "hardware"), name); };
    if (value == choice.default_text()) {
      if (auto harmless = harmless_values_of(choice, setup, tester, draft); !harmless.empty()) {
        of_defaults.push_back(fmt::format("{} is {}, the default, and not {}", name, value,
                                          fmt::join(harmless, " or ")));
      }
    } else if (!tester.examine(draft, edited(draft, unpin), Effort::search)) {
      assumptions.push_back(fmt::format("{} is {}", name, value));
    }
  }
}

void add_steps(const Scenario& scenario, std::vector<std::string>& assumptions) {
  bool holds_pmis = false;
  for_each_step(scenario.steps, [&](const Step& step) {
    const auto* pmi = std::get_if<step::Pmi>(&step.action);
    holds_pmis = holds_pmis || (pmi != nullptr && pmi->hold);
    if (const auto* set = std::get_if<step::Set>(&step.action)) {
      for (const auto& [space, setting] : set->entries) {
        if (space == step::Set::Space::hardware) {
          assumptions.push_back(setting.name.text + " is " + setting.value.text);
        }
      }
    }
  });
  if (holds_pmis) {
    assumptions.emplace_back("a PMI can arrive late");
  }
}

}  // namespace

std::vector<std::string> assumptions_of(EditTester& tester, const Draft& draft) {
  const Setup setup(read_scenario(draft.document, tester.context().file));
  std::vector<std::string> assumptions;
  std::vector<std::string> of_defaults;
  add_choices(setup, tester, draft, assumptions, of_defaults);
  add_steps(setup.scenario, assumptions);
  for (const std::string& event : user_events_moved_in_driver(setup)) {
    if (!tester.examine(draft, edited(draft, count_in_both_rings(event)), Effort::search)) {
      assumptions.push_back(event + " can count inside driver code, in spite of :u");
    }
  }
  assumptions.insert(assumptions.end(), of_defaults.begin(), of_defaults.end());
  return assumptions;
}

}  // namespace pmusim::shrinking
