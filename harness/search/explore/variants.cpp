#include "harness/search/explore/variants.h"

#include <fmt/format.h>

#include "harness/machine/driver_options.h"
#include "harness/scenario/limits.h"
#include "harness/scenario/profile/profile_loader.h"
#include "harness/scenario/scenario_reader.h"
#include "harness/search/shrink/nodes.h"

namespace pmusim {
namespace {

bool asks_for_all(const Alternatives& alternatives) {
  return alternatives.values.size() == 1 && alternatives.values.front().text == "all";
}

void spell_out(Alternatives& alternatives, const std::vector<std::string>& words) {
  const Place place = alternatives.values.front().place;
  if (words.empty()) {
    throw InputError(place,
                     fmt::format("{} is a number; list the values to try", alternatives.name.text));
  }
  alternatives.values.clear();
  for (const std::string& word : words) {
    alternatives.values.push_back({word, place});
  }
}

Alternatives checked_choice(Alternatives alternatives) {
  const model::Choice* choice = model::find_choice(alternatives.name.text);
  // One choice has a value called `all`.
  if (choice != nullptr && asks_for_all(alternatives) && choice->zero_word != "all") {
    spell_out(alternatives, choice->words);
  }
  for (const Text& value : alternatives.values) {
    model::Choices scratch;
    set_choice(scratch, {alternatives.name, value});
  }
  return alternatives;
}

Alternatives checked_option(Alternatives alternatives, Driver& driver) {
  for (const DriverOption& option : options_of(driver)) {
    if (option.name == alternatives.name.text && asks_for_all(alternatives)) {
      spell_out(alternatives, option.is_number() ? std::vector<std::string>{} : option.values);
    }
  }
  for (const Text& value : alternatives.values) {
    set_options(driver, {{alternatives.name, value}});
  }
  return alternatives;
}

}  // namespace

Variants::Variants(Node document, const Scenario& scenario, Driver& driver)
    : document_(std::move(document)), file_(scenario.file) {
  for (const char* key : {"explore", "schedule", "cases"}) {
    shrinking::erase_key(document_, key);
  }
  for (const Alternatives& choice : scenario.explore.hardware) {
    add_axis("hardware", checked_choice(choice));
  }
  for (const Alternatives& option : scenario.explore.options) {
    add_axis("options", checked_option(option, driver));
  }
}

void Variants::add_axis(std::string key, Alternatives alternatives) {
  size_ *= alternatives.values.size();
  ScenarioLimit{kMost, "combinations of values"}.enforce(size_, alternatives.name.place);
  axes_.push_back({std::move(key), std::move(alternatives)});
}

// The last list turns fastest.
const Text& Variants::value_of(std::size_t variant, std::size_t axis) const {
  for (std::size_t later = axis + 1; later < axes_.size(); ++later) {
    variant /= axes_[later].alternatives.values.size();
  }
  const std::vector<Text>& values = axes_[axis].alternatives.values;
  return values[variant % values.size()];
}

std::string Variants::label(std::size_t variant) const {
  std::vector<std::string> settings;
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
    settings.push_back(axes_[axis].alternatives.name.text + '=' + value_of(variant, axis).text);
  }
  return fmt::format("{}", fmt::join(settings, ", "));
}

Node Variants::document(std::size_t variant) const {
  Node result = document_;
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
    using shrinking::map_node;
    const Text& value = value_of(variant, axis);
    Node setting =
        map_node(axes_[axis].alternatives.name.text, {Node::Kind::scalar, value.place, value.text});
    result = with_overrides(std::move(result), map_node(axes_[axis].key, std::move(setting)));
  }
  return result;
}

std::unique_ptr<Setup> Variants::setup(std::size_t variant) const {
  return std::make_unique<Setup>(read_scenario(document(variant), file_));
}

}  // namespace pmusim
