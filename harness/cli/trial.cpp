#include "harness/cli/trial.h"

#include <fmt/format.h>

#include <array>
#include <boost/json/value_from.hpp>

#include "harness/cli/judgement.h"
#include "harness/report/json_line.h"
#include "harness/report/prose.h"
#include "harness/report/run_report.h"
#include "harness/run/runner.h"
#include "harness/support/strings.h"

namespace pmusim::cli {
namespace {

// One image is mapped at a time, so this comes before the trial's own.
std::optional<Outcome> run_base(const Trial& trial, model::Platform& platform) {
  if (trial.base == nullptr || trial.image.why_untested) {
    return std::nullopt;
  }
  Driver driver(trial.base->files);
  if (unmet_need(trial.setup.scenario, *trial.base, driver)) {
    return std::nullopt;
  }
  try {
    Simulation machine(trial.setup, driver, platform, false);
    Outcome outcome = Runner(trial.setup, machine).run();
    return outcome.verdict != Verdict::inconclusive ? std::optional(std::move(outcome))
                                                    : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;  // the scenario names what only the patched kernel has
  }
}

Result simulate(const Trial& trial, Driver& driver, model::Platform& platform) {
  if (std::optional<Outcome> skipped = outcome_without_a_run(trial, driver)) {
    return tell_skipped(trial, std::move(*skipped));
  }
  Simulation machine(trial.setup, driver, platform, trial.options.tick_every_cycle);
  Runner runner(trial.setup, machine);
  runner.when_slow = [&](std::uint64_t schedules) {
    print({.errors = fmt::format("pmusim: {}: still trying `anywhere` at every point, after {}; "
                                 "`pmusim explore` has bounds, a budget and all cores\n",
                                 printable(trial.label()), counted(schedules, "schedule"))});
  };
  return tell(trial, driver, machine, runner.run(), provenance_of(trial));
}

// In the order of Golden.
constexpr std::array kGoldenNames = {"none",    "same",    "written",     "missing",
                                     "partial", "differs", "not-compared"};

std::string trial_json(const Trial& trial, const Result& result, const Judgement& judgement,
                       const DebugInfo& debug_info) {
  boost::json::object object =
      outcome_json(trial.setup, result.outcome, provenance_of(trial), debug_info);
  object["verdict"] = verdict_name(judgement.verdict);
  if (judgement.verdict == Verdict::inconclusive && !object.contains("reason")) {
    object["reason"] = judgement.summary;
  }
  if (trial.image.why_untested && judgement.verdict == Verdict::inconclusive) {
    object["patch_in_image"] = false;
  }
  if (trial.case_number) {
    object["case"] = *trial.case_number;
    object["overrides"] = trial.case_label;
  }
  if (const auto& fails = trial.setup.scenario.fails; fails && trial.options.command == "test") {
    object["fails"] = fails->is_list ? boost::json::value_from(fails->checks)
                                     : boost::json::value(fails->checks.front());
    object["fixed"] = boost::json::value_from(judgement.fixed);
    object["broke"] = boost::json::value_from(judgement.broke);
    if (trial.setup.scenario.seen_on) {
      object["seen_on"] = *trial.setup.scenario.seen_on;
    }
  }
  if (judgement.golden != Golden::none) {
    object["golden"] = kGoldenNames.at(static_cast<std::size_t>(judgement.golden));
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
  for (const std::string flag : {"no-patch", "trust-patch"}) {
    if (options.has(flag)) {
      command.push_back("--" + flag);
    }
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

std::optional<Outcome> outcome_without_a_run(const Trial& trial, const Driver& driver) {
  if (std::optional<std::string> need = unmet_need(trial.setup.scenario, trial.image, driver)) {
    return Outcome{Verdict::skip, std::move(*need)};
  }
  if (trial.image.why_untested) {
    return Outcome{.verdict = Verdict::inconclusive,
                   .reason = *trial.image.why_untested,
                   .caveats = trial.image.caveats};
  }
  return std::nullopt;
}

Answer conduct(const Trial& trial) {
  const Options& options = trial.options;
  model::Platform platform(trial.setup.scenario.cpu_count);
  const std::optional<Outcome> base = run_base(trial, platform);
  Driver driver(trial.image.files);
  Result result = simulate(trial, driver, platform);
  const bool is_test = options.command == "test";
  const Judgement judgement =
      is_test ? judge_as_test(trial, result, base) : judge_as_run(trial.setup, result);
  const bool is_skipped = judgement.verdict == Verdict::skip;
  const bool is_pass = judgement.verdict == Verdict::pass;
  return {.status = is_test && is_skipped && !options.bisect ? Status::passed
                                                             : status_of(judgement.verdict),
          .is_skipped = is_skipped,
          .output = options.json ? trial_json(trial, result, judgement, driver.debug_info())
                                 : judgement.text,
          .errors = std::move(result.warnings),
          .trace = std::move(result.trace),
          .is_expected_failure =
              is_pass && result.outcome.verdict == Verdict::fail && judgement.fixed.empty(),
          .summary = judgement.summary,
          .report = reports_to_ci(options) ? judgement.details : "",
          .files = std::move(result.files),
          .is_fixed = !judgement.fixed.empty(),
          .golden = judgement.golden};
}

}  // namespace pmusim::cli
