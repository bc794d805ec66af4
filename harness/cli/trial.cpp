#include "harness/cli/trial.h"

#include <fmt/format.h>

#include <array>
#include <boost/json/value_from.hpp>

#include "harness/cli/judgement.h"
#include "harness/report/golden_trace.h"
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
  const Options& options = trial.options;
  const ReplayRequest request{
      .step_table = !options.json || reports_to_ci(options) || !trial.exports.empty(),
      .trace = options.trace.has_value(),
      .golden = options.command == "test" && !options.has("each") && !trial.case_number &&
                trial.setup.scenario.has_golden &&
                (options.update || std::filesystem::exists(golden_path(trial.setup.scenario.file))),
      .exports = trial.exports};
  if (std::optional<Outcome> skipped =
          outcome_without_a_run(trial.setup.scenario, trial.image, driver)) {
    return report_without_a_run(trial.setup, std::move(*skipped), provenance_of(trial), request);
  }
  Simulation machine(trial.setup, driver, platform, trial.options.tick_every_cycle);
  Runner runner(trial.setup, machine);
  runner.when_slow = [&](std::uint64_t schedules) {
    print_errors(
        fmt::format("pmusim: {}: still trying `anywhere` at every point, after {}; "
                    "`pmusim explore` has bounds, a budget and all cores\n",
                    printable(trial.label()), counted(schedules, "schedule")));
  };
  return replay_for_report(trial.setup, trial.image, driver, machine, runner.run(),
                           provenance_of(trial), request);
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

bool reports_to_ci(const Options& options) {
  return options.has("ktap") || options.has("junit");
}

Provenance provenance_of(const Trial& trial) {
  return provenance_of(trial.options.program, trial.options.image, trial.image,
                       trial.setup.scenario.file, trial.case_number);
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
