#include "harness/cli/chosen_case.h"

#include <fmt/format.h>

#include "harness/support/files.h"

namespace pmusim::cli {

const ScenarioCase* chosen_case(const ScenarioFile& file, const Options& options) {
  if (options.case_number > file.cases.size()) {
    throw InputError(
        {file.scenario.file.string()},
        fmt::format("there is no case {}; it has {}", *options.case_number, file.cases.size()));
  }
  return options.case_number ? &file.cases[*options.case_number - 1] : nullptr;
}

Scenario chosen_scenario(const Options& options) {
  const ScenarioFile file = load_scenario(options.operands.front());
  const ScenarioCase* chosen = chosen_case(file, options);
  return chosen != nullptr ? chosen->scenario : file.scenario;
}

Node chosen_document(const Options& options) {
  const std::string& path = options.operands.front();
  const std::string text = read_file(path, kMostDocumentBytes);  // once, as it may be a pipe
  const bool is_case = chosen_case(parse_scenario(text, path), options) != nullptr;
  const Node document = parse_document(text, path);
  return is_case
             ? with_overrides(document, document.require("cases").items[*options.case_number - 1])
             : document;
}

}  // namespace pmusim::cli
