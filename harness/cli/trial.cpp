#include "harness/cli/trial.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/json/serialize.hpp>

#include "harness/explore/runner.h"
#include "harness/report/full_trace.h"
#include "harness/report/golden_trace.h"
#include "harness/report/prose.h"
#include "harness/report/run_report.h"
#include "harness/report/step_table.h"
#include "harness/support/files.h"

namespace pmusim::cli {
namespace {

// A finished run, and what its replay was watched for.
struct Result {
  Outcome outcome;
  std::string report;
  std::string trace;
  std::optional<std::string> golden;
};

Provenance provenance_of(const Trial& trial) {
  const Options& options = trial.options;
  const std::string file = trial.setup.scenario.file.string();
  std::vector<std::string> command = {options.program, "run",
                                      file.starts_with('-') ? "./" + file : file};
  if (trial.case_number) {
    command.insert(command.end(), {"--case", std::to_string(*trial.case_number)});
  }
  if (options.kernel) {
    command.insert(command.end(), {"--kernel", *options.kernel});
  }
  for (const std::string& patch : options.patches) {
    command.insert(command.end(), {"--patch", patch});
  }
  for (const std::string& flag : options.cflags) {
    command.push_back("--cflag=" + flag);
  }
  return {trial.label(), trial.image.kernel, trial.image.patches, command, trial.image.c_driver};
}

bool wants_golden(const Trial& trial) {
  return trial.options.command == "test" && !trial.case_number && trial.setup.scenario.has_golden &&
         (trial.options.update || std::filesystem::exists(golden_path(trial.setup.scenario.file)));
}

Result simulate(const Trial& trial, Driver& driver) {
  const Setup& setup = trial.setup;
  const Provenance provenance = provenance_of(trial);
  for (const Text& need : setup.scenario.needs) {
    if (!driver.has_feature(need.text)) {
      const Outcome skipped{Verdict::skip,
                            fmt::format("{} lacks {}", trial.image.kernel, need.text)};
      return {skipped, summary_text(setup, skipped, provenance)};
    }
  }
  model::Platform platform(setup.scenario.cpu_count);
  Machine machine(setup, driver, platform, trial.options.tick_every_cycle);
  Runner runner(setup, machine);
  Result result{runner.run()};

  std::optional<StepTable> table;
  std::optional<FullTrace> trace;
  std::optional<GoldenTrace> golden;
  std::vector<record::Sink*> sinks;
  if (result.outcome.verdict == Verdict::fail && !trial.options.json) {
    sinks.push_back(&table.emplace(setup, machine, *in_telling_order(result.outcome).front()));
  }
  if (trial.options.trace) {
    sinks.push_back(&trace.emplace(setup, driver.debug_info()));
  }
  if (wants_golden(trial)) {
    sinks.push_back(&golden.emplace(setup));
  }
  if (!sinks.empty()) {
    runner.replay(result.outcome.schedule, sinks);
  }
  result.report = table ? failure_text(setup, result.outcome, provenance,
                                       table->text(driver.debug_info()), driver.debug_info())
                        : summary_text(setup, result.outcome, provenance);
  result.trace = trace ? fmt::format("# pmusim trace, format 1: {}\n{}",
                                     setup.scenario.file.filename().string(), trace->text())
                       : "";
  result.golden = golden ? std::optional(golden->text()) : std::nullopt;
  return result;
}

Status status_of(Verdict verdict) {
  return verdict == Verdict::pass           ? Status::passed
         : verdict == Verdict::fail         ? Status::failed
         : verdict == Verdict::inconclusive ? Status::inconclusive
                                            : Status::no_kernel;
}

// What `test` makes of a run.
struct Judgement {
  Verdict verdict;
  std::string text;
  std::string golden_difference;
};

Judgement hold_to_fails(const Trial& trial, const Result& result) {
  const Outcome& outcome = result.outcome;
  const std::optional<Text>& fails = trial.setup.scenario.fails;
  const bool fails_so =
      fails && std::ranges::any_of(outcome.violations, [&](const Violation& violation) {
        return check_name(violation.check) == fails->text;
      });
  if (fails ? fails_so : outcome.verdict == Verdict::pass) {
    return {Verdict::pass,
            wrapped("ok   ",
                    trial.label() + (fails ? ": fails " + fails->text + ", as it should" : ""), 5)};
  }
  if (!fails || outcome.verdict == Verdict::skip || outcome.verdict == Verdict::inconclusive) {
    return {outcome.verdict, result.report};
  }
  return {Verdict::fail,
          wrapped("FAIL ",
                  fmt::format("{}: should fail {}, but does not:", trial.label(), fails->text), 5) +
              result.report};
}

Judgement judge_as_test(const Trial& trial, const Result& result) {
  Judgement judgement = hold_to_fails(trial, result);
  if (!result.golden || judgement.verdict != Verdict::pass) {
    return judgement;
  }
  const std::filesystem::path path = golden_path(trial.setup.scenario.file);
  if (trial.options.update) {
    std::filesystem::create_directories(std::filesystem::absolute(path).parent_path());
    write_file(path, *result.golden);
    return judgement;
  }
  judgement.golden_difference = golden_difference(path, *result.golden);
  if (!judgement.golden_difference.empty() && !overrides_kernel(trial.options)) {
    judgement.verdict = Verdict::fail;
    judgement.text = wrapped("FAIL ",
                             trial.label() +
                                 ": the trace differs from its golden. If the change is meant, run "
                                 "`pmusim test --update` on it.",
                             5);
  }
  judgement.text += judgement.golden_difference;
  return judgement;
}

}  // namespace

std::string Trial::label() const {
  return setup.scenario.file.string() + (case_number ? fmt::format(", case {}", *case_number) : "");
}

bool overrides_kernel(const Options& options) {
  return options.kernel || !options.patches.empty() || options.bisect;
}

Answer conduct(const Trial& trial) {
  Driver driver(trial.image.files);
  Result result = simulate(trial, driver);
  const bool is_test = trial.options.command == "test";
  const Judgement judgement =
      is_test ? judge_as_test(trial, result) : Judgement{result.outcome.verdict, result.report};
  Answer answer{status_of(judgement.verdict), judgement.verdict == Verdict::skip, judgement.text,
                "", std::move(result.trace)};
  if (is_test && answer.is_skipped && !trial.options.bisect) {
    answer.status = Status::passed;
  }
  if (trial.options.json) {
    boost::json::object object =
        outcome_json(trial.setup, result.outcome, provenance_of(trial), driver.debug_info());
    object["verdict"] = verdict_name(judgement.verdict);
    if (trial.case_number) {
      object["case"] = *trial.case_number;
      object["overrides"] = trial.case_label;
    }
    if (is_test && trial.setup.scenario.fails) {
      object["fails"] = trial.setup.scenario.fails->text;
    }
    if (!judgement.golden_difference.empty()) {
      object["golden_diff"] = judgement.golden_difference;
    }
    answer.output = boost::json::serialize(object) + '\n';
  }
  return answer;
}

}  // namespace pmusim::cli
