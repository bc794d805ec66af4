// `diagnose`: whether a scenario fails by a known finding, and if not, by what cause.
#include <fmt/format.h>

#include <algorithm>
#include <boost/json/value.hpp>

#include "harness/cli/commands.h"
#include "harness/report/json_line.h"
#include "harness/report/prose.h"
#include "harness/report/run_report.h"
#include "harness/search/triage/file_diagnoser.h"
#include "harness/support/strings.h"

namespace pmusim::cli {
namespace {

using causes::Diagnosis;
using causes::FileDiagnoser;

std::string diagnosis_line(const std::string& file, const Diagnosis& diagnosis) {
  const Outcome& outcome = diagnosis.outcome;
  boost::json::object json{{"file", file},
                           {"verdict", verdict_name(outcome.verdict)},
                           {"known", nullptr},
                           {"diagnosis", nullptr}};
  if (diagnosis.known) {
    json["known"] = *diagnosis.known;
  }
  if (diagnosis.cause) {
    json["diagnosis"] = causes::cause_json(*diagnosis.cause);
  }
  if (!outcome.reason.empty()) {
    json["reason"] = outcome.reason;
  }
  if (!outcome.caveats.empty()) {
    json["notes"] = boost::json::array(outcome.caveats.begin(), outcome.caveats.end());
  }
  return json_line(json);
}

std::string diagnosis_text(const std::string& file, const Diagnosis& diagnosis) {
  const std::string word = diagnosis.known   ? "KNOWN"
                           : diagnosis.cause ? "NEW"
                                             : upper_case(verdict_name(diagnosis.outcome.verdict));
  const std::string detail = diagnosis.known.value_or(
      diagnosis.cause ? diagnosis.cause->description() : diagnosis.outcome.reason);
  std::string text = fmt::format("{:<5} {}\n{}", word, printable(file),
                                 detail.empty() ? "" : wrapped("      ", printable(detail), 6));
  for (const std::string& caveat : diagnosis.outcome.caveats) {
    text += wrapped("      note: ", caveat, 6);
  }
  return text;
}

Status perform_diagnose(const Options& options) {
  const std::vector<std::string> folders = options.texts("known");
  FileDiagnoser diagnoser(options.image, causes::KnownFindings({folders.begin(), folders.end()}));
  std::vector<OrError<FileDiagnoser::Input>> inputs;
  for (const ScenarioPath& file : options.scenarios()) {
    const std::optional<CaughtError> error =
        file.error ? file.error
                   : error_from([&] { inputs.emplace_back(diagnoser.prepare(file.path)); });
    if (error) {
      inputs.emplace_back(*error);
    }
  }
  Status worst = Status::passed;
  for (const auto& prepared : inputs) {
    std::string output;
    const std::optional<CaughtError> error = error_from([&] {
      const FileDiagnoser::Input input = value_or_raise(prepared);
      const Diagnosis diagnosis = diagnoser.examine(input);
      output = (options.json ? diagnosis_line : diagnosis_text)(input.scenario.file, diagnosis);
      worst =
          std::max(worst, diagnosis.known ? Status::passed : status_of(diagnosis.outcome.verdict));
    });
    if (error) {
      print_errors(error->line());
      worst = std::max(worst, status_of(*error));
    }
    print_output(output);
  }
  return worst;
}

}  // namespace

CommandInfo describe_diagnose() {
  std::vector<OptionInfo> options = driver_options_and(
      {{"known", "DIR", "count the failures of the scenarios there as known; repeatable", true}});
  std::erase_if(options, [](const OptionInfo& option) { return option.name == "cflag"; });
  return {"diagnose", "PATH...", "Tell failures that are known findings from new ones", options,
          perform_diagnose};
}

}  // namespace pmusim::cli
