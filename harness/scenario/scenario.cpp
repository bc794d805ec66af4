#include "harness/scenario/scenario.h"

#include <fmt/core.h>

#include <utility>

#include "harness/scenario/limits.h"
#include "harness/scenario/scenario_reader.h"
#include "harness/scenario/values.h"

namespace pmusim {
namespace {

bool merges_by_key(std::string_view key) {
  return key == "options" || key == "hardware" || key == "sysctl";
}

void override_keys(Node& base, const Node& overrides) {
  for (std::size_t i = 0; i < overrides.keys.size(); ++i) {
    const Node& key = overrides.keys[i];
    const Node& value = overrides.items[i];
    const Node* old = base.find(key.text);
    if (old == nullptr) {
      base.keys.push_back(key);
      base.items.push_back(value);
      continue;
    }
    const std::size_t index = old - base.items.data();
    base.keys[index] = key;
    if (merges_by_key(key.text) && old->kind == Node::Kind::map && value.kind == Node::Kind::map) {
      kEntryLimit.enforce(value.keys.size(), value.place);
      override_keys(base.items[index], value);
    } else {
      base.items[index] = value;
    }
  }
}

ScenarioCase read_case(Node base, const Node& overrides, const std::filesystem::path& path) {
  if (const Node* nested = overrides.map("a case").find("cases")) {
    throw InputError(nested->place, "a case cannot have cases of its own");
  }
  kEntryLimit.enforce(overrides.keys.size(), overrides.place);
  override_keys(base, overrides);
  try {
    return {one_line(overrides), read_scenario(base, path)};
  } catch (const InputError& error) {
    // The fault may show in a key that the case only inherits.
    throw InputError(error.place(), fmt::format("{} (in the case on line {})", error.cause(),
                                                overrides.place.line));
  }
}

std::vector<ScenarioCase> read_cases(const Node& base, const Node& list,
                                     const std::filesystem::path& path) {
  const std::size_t count = list.list("'cases'").items.size();
  kCaseLimit.enforce(count, list.place);
  kCaseBytesLimit.enforce(count * one_line(base).size() + one_line(list).size(), list.place);
  std::vector<ScenarioCase> cases;
  std::size_t events = 0;
  for (const Node& overrides : list.items) {
    cases.push_back(read_case(base, overrides, path));
    kCaseEventLimit.enforce(events += cases.back().scenario.events.size(), overrides.place);
  }
  return cases;
}

ScenarioFile read_scenario_file(Node root, const std::filesystem::path& path) {
  if (root.kind == Node::Kind::null) {
    throw InputError(root.place, "the file is empty; a scenario needs 'cpu' and 'steps'");
  }
  ScenarioFile file{read_scenario(root.map("a scenario"), path)};
  if (const Node* given = find_given(root, "cases")) {
    const Node cases = std::exchange(root.items[given - root.items.data()], {});
    file.cases = read_cases(root, cases, path);
  }
  return file;
}

}  // namespace

Node with_overrides(Node document, const Node& overrides) {
  override_keys(document, overrides);
  return document;
}

ScenarioFile load_scenario(const std::filesystem::path& path) {
  return read_scenario_file(load_document(path), path);
}

ScenarioFile parse_scenario(std::string_view text, const std::filesystem::path& path) {
  return read_scenario_file(parse_document(text, path.string()), path);
}

}  // namespace pmusim
