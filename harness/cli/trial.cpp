#include "harness/cli/trial.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/explore/runner.h"
#include "harness/report/golden_trace.h"
#include "harness/report/json_line.h"
#include "harness/report/prose.h"
#include "harness/report/run_report.h"
#include "harness/support/strings.h"

namespace pmusim::cli {
namespace {

Result simulate(const Trial& trial, Driver& driver) {
  if (std::optional<Outcome> skipped = skip_for_needs(trial, driver)) {
    return tell_skipped(trial, std::move(*skipped));
  }
  model::Platform platform(trial.setup.scenario.cpu_count);
  Machine machine(trial.setup, driver, platform, trial.options.tick_every_cycle);
  Runner runner(trial.setup, machine);
  runner.when_slow = [&](std::uint64_t schedules) {
    print({.errors = fmt::format("pmusim: {}: still trying `anywhere` at every point, after {}; "
                                 "`pmusim explore` has bounds, a budget and all cores\n",
                                 printable(trial.label()), counted(schedules, "schedule"))});
  };
  return tell(trial, driver, machine, runner.run(), provenance_of(trial));
}

// What `test` makes of a run.
struct Judgement {
  Verdict verdict;
  std::string text;
  std::string summary;
  std::string golden_difference;
};

Judgement judge_as_run(const Setup& setup, const Result& result) {
  const Outcome& outcome = result.outcome;
  if (outcome.verdict != Verdict::fail) {
    return {outcome.verdict, result.report,
            (outcome.verdict == Verdict::inconclusive ? "inconclusive: " : "") + outcome.reason};
  }
  const Violation& first = *in_telling_order(outcome).front();
  return {Verdict::fail, result.report,
          fmt::format("{}: {}, {}", check_name(first.check), first.message,
                      moment_text(setup, first.moment))};
}

Judgement hold_to_fails(const Trial& trial, const Result& result) {
  const Outcome& outcome = result.outcome;
  const std::optional<Text>& fails = trial.setup.scenario.fails;
  const bool fails_so =
      fails && std::ranges::any_of(outcome.violations, [&](const Violation& violation) {
        return check_name(violation.check) == fails->text;
      });
  if (fails ? fails_so : outcome.verdict == Verdict::pass) {
    const std::string summary = fails ? "fails " + fails->text + ", as it should" : "";
    return {Verdict::pass, wrapped("ok   ", trial.label() + (fails ? ": " + summary : ""), 5),
            summary};
  }
  if (!fails || outcome.verdict == Verdict::skip || outcome.verdict == Verdict::inconclusive) {
    return judge_as_run(trial.setup, result);
  }
  const std::string summary = fmt::format("should fail {}, but does not", fails->text);
  return {Verdict::fail,
          wrapped("FAIL ", fmt::format("{}: {}:", trial.label(), summary), 5) + result.report,
          summary};
}

Judgement judge_as_test(const Trial& trial, Result& result) {
  Judgement judgement = hold_to_fails(trial, result);
  if (!result.golden || judgement.verdict != Verdict::pass) {
    return judgement;
  }
  const std::filesystem::path path = golden_path(trial.setup.scenario.file);
  if (trial.options.update) {
    result.files.push_back({path, *result.golden});
    return judgement;
  }
  judgement.golden_difference = golden_difference(path, *result.golden);
  if (!judgement.golden_difference.empty() && !overrides_kernel(trial.options)) {
    judgement.verdict = Verdict::fail;
    judgement.summary = "the trace differs from its golden";
    judgement.text =
        wrapped("FAIL ",
                fmt::format("{}: {}. If the change is meant, run `pmusim test --update` on it.",
                            trial.label(), judgement.summary),
                5);
  }
  judgement.text += judgement.golden_difference;
  return judgement;
}

std::string trial_json(const Trial& trial, const Result& result, const Judgement& judgement,
                       const DebugInfo& debug_info) {
  boost::json::object object =
      outcome_json(trial.setup, result.outcome, provenance_of(trial), debug_info);
  object["verdict"] = verdict_name(judgement.verdict);
  if (trial.case_number) {
    object["case"] = *trial.case_number;
    object["overrides"] = trial.case_label;
  }
  if (trial.options.command == "test" && trial.setup.scenario.fails) {
    object["fails"] = trial.setup.scenario.fails->text;
  }
  if (!judgement.golden_difference.empty()) {
    object["golden_diff"] = judgement.golden_difference;
  }
  return json_line(object);
}

}  // namespace

std::string label_of(const std::filesystem::path& file, std::optional<unsigned> case_number) {
  return file.string() + (case_number ? fmt::format(", case {}", *case_number) : "");
}

bool overrides_kernel(const Options& options) {
  return options.kernel || !options.patches.empty() || options.bisect || options.has("each") ||
         options.has("no-patch");
}

bool reports_to_ci(const Options& options) {
  return options.has("ktap") || options.has("junit");
}

std::vector<std::string> replay_command(const Options& options, const std::string& file,
                                        std::optional<unsigned> case_number) {
  std::vector<std::string> command = {options.program, "run",
                                      file.starts_with('-') ? "./" + file : file};
  if (case_number) {
    command.insert(command.end(), {"--case", std::to_string(*case_number)});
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
  if (options.has("no-patch")) {
    command.emplace_back("--no-patch");
  }
  return command;
}

Provenance provenance_of(const Trial& trial) {
  return {trial.label(), trial.image.kernel, trial.image.patches,
          replay_command(trial.options, trial.setup.scenario.file, trial.case_number),
          trial.image.c_driver};
}

Status status_of(Verdict verdict) {
  return verdict == Verdict::pass           ? Status::passed
         : verdict == Verdict::fail         ? Status::failed
         : verdict == Verdict::inconclusive ? Status::inconclusive
                                            : Status::no_kernel;
}

std::optional<Outcome> skip_for_needs(const Trial& trial, const Driver& driver) {
  const std::optional<std::string> reason = unmet_need(trial.setup.scenario, trial.image, driver);
  return reason ? std::optional(Outcome{Verdict::skip, *reason}) : std::nullopt;
}

Answer conduct(const Trial& trial) {
  const Options& options = trial.options;
  Driver driver(trial.image.files);
  Result result = simulate(trial, driver);
  const bool is_test = options.command == "test";
  const Judgement judgement =
      is_test ? judge_as_test(trial, result) : judge_as_run(trial.setup, result);
  const bool is_skipped = judgement.verdict == Verdict::skip;
  const bool is_pass = judgement.verdict == Verdict::pass;
  return {.status = is_test && is_skipped && !options.bisect ? Status::passed
                                                             : status_of(judgement.verdict),
          .is_skipped = is_skipped,
          .output = options.json ? trial_json(trial, result, judgement, driver.debug_info())
                                 : judgement.text,
          .errors = std::move(result.warnings),
          .trace = std::move(result.trace),
          .is_expected_failure = is_pass && result.outcome.verdict == Verdict::fail,
          .summary = judgement.summary,
          .report = !reports_to_ci(options) || is_skipped ? ""
                    : is_test && is_pass                  ? judgement.golden_difference
                                                          : judgement.text,
          .files = std::move(result.files)};
}

}  // namespace pmusim::cli
