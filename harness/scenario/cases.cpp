#include "harness/scenario/cases.h"

#include <fmt/format.h>

#include "harness/support/files.h"

namespace pmusim {

const ScenarioCase* chosen_case(const ScenarioFile& file, std::optional<unsigned> number) {
  if (number > file.cases.size()) {
    throw InputError({file.scenario.file.string()},
                     fmt::format("there is no case {}; it has {}", *number, file.cases.size()));
  }
  return number ? &file.cases[*number - 1] : nullptr;
}

Scenario load_case(const std::filesystem::path& path, std::optional<unsigned> number) {
  const ScenarioFile file = load_scenario(path);
  const ScenarioCase* chosen = chosen_case(file, number);
  return chosen != nullptr ? chosen->scenario : file.scenario;
}

Node load_case_document(const std::filesystem::path& path, std::optional<unsigned> number) {
  const std::string text = read_file(path, kMostDocumentBytes);  // once, as it may be a pipe
  const bool is_case = chosen_case(parse_scenario(text, path), number) != nullptr;
  const Node document = parse_document(text, path);
  return is_case ? with_overrides(document, document.require("cases").items[*number - 1])
                 : document;
}

}  // namespace pmusim
