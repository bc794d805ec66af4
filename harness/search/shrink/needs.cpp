#include "harness/search/shrink/needs.h"

#include <algorithm>

#include "harness/run/ring_filter.h"
#include "harness/scenario/scenario_reader.h"
#include "harness/search/shrink/nodes.h"

namespace pmusim::shrinking {
namespace {

using model::Choice;
using AssumptionKind = Assumption::Kind;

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

std::vector<std::string> harmless_values_of(const Choice& choice, const Setup& setup, Judge& judge,
                                            const Draft& draft) {
  std::vector<std::string> values = other_values_of(choice, setup);
  std::erase_if(values, [&](const std::string& value) {
    const Node setting = map_node(std::string(choice.name), scalar_node(value));
    return !judge.is_cured(draft, with_overrides(draft.document, map_node("hardware", setting)));
  });
  return values;
}

void add_choices(const Setup& setup, Judge& judge, const Draft& draft,
                 std::vector<Assumption>& assumptions) {
  for (const Choice& choice : model::all_choices()) {
    const std::string name(choice.name);
    const std::string value = choice.text(setup.choices);
    if (choice.vendor.value_or(setup.profile.vendor) != setup.profile.vendor) {
      continue;
    }
    const auto unpin = [&](Node& document) { erase_key(*value_at(document, "hardware"), name); };
    if (value == choice.default_text()) {
      if (auto harmless = harmless_values_of(choice, setup, judge, draft); !harmless.empty()) {
        assumptions.push_back({AssumptionKind::default_choice, name, value, std::move(harmless)});
      }
    } else if (!judge.examine(draft, edited(draft, unpin), Effort::search)) {
      assumptions.push_back({AssumptionKind::choice, name, value});
    }
  }
}

void add_steps(const Scenario& scenario, std::vector<Assumption>& assumptions) {
  bool holds_pmis = false;
  for_each_step(scenario.steps, [&](const Step& step) {
    const auto* pmi = std::get_if<step::Pmi>(&step.action);
    holds_pmis = holds_pmis || (pmi != nullptr && pmi->hold);
    if (const auto* set = std::get_if<step::Set>(&step.action)) {
      for (const auto& [space, setting] : set->entries) {
        if (space == step::Set::Space::hardware) {
          assumptions.push_back({AssumptionKind::choice, setting.name.text, setting.value.text});
        }
      }
    }
  });
  if (holds_pmis) {
    assumptions.push_back({AssumptionKind::held_pmi});
  }
}

}  // namespace

std::vector<Assumption> assumptions_of(Judge& judge, const Draft& draft) {
  const Setup setup(read_scenario(draft.document, judge.bench().file));
  std::vector<Assumption> assumptions;
  add_choices(setup, judge, draft, assumptions);
  add_steps(setup.scenario, assumptions);
  for (const std::string& event : user_events_moved_in_driver(setup)) {
    if (!judge.examine(draft, edited(draft, count_in_both_rings(event)), Effort::search)) {
      assumptions.push_back({AssumptionKind::kernel_mode, event});
    }
  }
  std::ranges::stable_sort(assumptions, {}, [](const Assumption& assumption) {
    return assumption.kind == AssumptionKind::default_choice;
  });
  return assumptions;
}

}  // namespace pmusim::shrinking
