#include "harness/cli/judgement.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/report/golden_trace.h"
#include "harness/report/prose.h"

namespace pmusim::cli {
namespace {

using Names = std::vector<std::string>;

bool has(const Names& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

Names without(Names names, const Names& others) {
  std::erase_if(names, [&](const std::string& name) { return has(others, name); });
  return names;
}

std::string listed(const Names& names) {
  return fmt::format("{}", fmt::join(names, ", "));
}

Judgement rejected(const Trial& trial, const Result& result, Verdict verdict,
                   const std::string& summary, std::string_view advice = ":") {
  const std::string text = wrapped(verdict == Verdict::fail ? "FAIL " : "INCONCLUSIVE ",
                                   fmt::format("{}: {}{}", trial.label(), summary, advice), 5) +
                           result.report;
  return {verdict, text, (verdict == Verdict::fail ? "" : "inconclusive: ") + summary, text};
}

// A check that `fails` names is new only by a patch, or by its event. On a tree of the user's, the
// name may well be of a bug that the default kernel does not have.
std::vector<const Violation*> new_violations(const Trial& trial, const Outcome& outcome,
                                             const std::optional<Outcome>& base) {
  const Names failed_before = base ? failed_check_names(*base) : Names{};
  const bool is_patch_on_trial = base && !trial.options.image.patches.empty();
  std::vector<const Violation*> violations = in_telling_order(outcome);
  std::erase_if(violations, [&](const Violation* violation) {
    const std::string_view check = check_name(violation->check);
    if (!has(failed_before, check)) {
      return !is_patch_on_trial && has(trial.setup.scenario.fails->checks, check);
    }
    return std::ranges::any_of(base->violations, [&](const Violation& old) {
      return old.check == violation->check && old.event == violation->event;
    });
  });
  return violations;
}

std::optional<Judgement> reject_new_failures(const Trial& trial, const Result& result,
                                             const std::optional<Outcome>& base) {
  Names checks;
  Names failures;
  for (const Violation* violation : new_violations(trial, result.outcome, base)) {
    const std::string check(check_name(violation->check));
    if (!has(checks, check)) {
      checks.push_back(check);
    }
    failures.push_back(
        check + (violation->event ? " on " + trial.setup.facts[*violation->event].name : ""));
  }
  if (checks.empty()) {
    return std::nullopt;
  }
  if (!base) {
    return rejected(trial, result, Verdict::inconclusive,
                    fmt::format("also fails {}, and the base cannot be run to tell if that is new",
                                listed(failures)));
  }
  Judgement judgement =
      rejected(trial, result, Verdict::fail,
               fmt::format("fails {}, which the base does not", listed(failures)));
  judgement.broke = checks;
  return judgement;
}

// A pass comes back with a summary, and no text yet.
Judgement hold_to_fails(const Trial& trial, const Result& result,
                        const std::optional<Outcome>& base) {
  const Scenario& scenario = trial.setup.scenario;
  const Outcome& outcome = result.outcome;
  if (!scenario.fails && outcome.verdict == Verdict::pass) {
    return {};
  }
  if (!scenario.fails || outcome.verdict == Verdict::skip ||
      outcome.verdict == Verdict::inconclusive) {
    return judge_as_run(trial.setup, result);
  }
  const bool has_base = needs_base(scenario, trial.options);
  if (auto rejection = has_base ? reject_new_failures(trial, result, base) : std::nullopt) {
    return std::move(*rejection);
  }
  const Names& expected = scenario.fails->checks;
  const Names failed = failed_check_names(outcome);
  const Names missing = without(expected, failed);
  const Names others = without(failed, expected);
  if (scenario.fails->is_list && !others.empty()) {
    return rejected(
        trial, result, Verdict::fail,
        fmt::format("should fail only {}, but fails {}", listed(expected), listed(others)));
  }
  // A run that was cut short says nothing of the checks that it never came to.
  if (!outcome.reason.empty() && base && base->reason.empty()) {
    return rejected(trial, result, Verdict::inconclusive, outcome.reason);
  }
  if (missing.empty()) {
    return {.summary = fmt::format("fails {}, as it should", listed(expected))};
  }
  const bool is_whole =
      outcome.reason.empty() && !has(failed, "no-crash") && !has(failed, "no-hang");
  if (may_be_fixed(scenario, trial.options, trial.image) && !trial.options.bisect && is_whole &&
      (others.empty() || base)) {
    return {.summary = fmt::format("fixed: does not fail {}, as Linux {} does", listed(missing),
                                   *scenario.seen_on),
            .fixed = missing};
  }
  const bool could_name_release = !scenario.seen_on && scenario.uses_kernel() && failed.empty();
  return rejected(
      trial, result, Verdict::fail, fmt::format("should fail {}, but does not", listed(missing)),
      could_name_release ? ". To accept a fix, add `seen-on` with the release that fails:" : ":");
}

// Returns what the scenario's line has to say of it, if anything.
std::string hold_to_golden(const Trial& trial, Result& result, Judgement& judgement) {
  const Scenario& scenario = trial.setup.scenario;
  if (trial.case_number || !scenario.has_golden) {
    return "";
  }
  const std::filesystem::path path = golden_path(scenario.file);
  if (trial.options.update && result.golden) {
    result.files.push_back({path, *result.golden});
    judgement.golden = Golden::written;
    return "";
  }
  if (!std::filesystem::exists(path)) {
    judgement.golden = Golden::missing;
    return "no golden";
  }
  if (!result.golden || !judgement.fixed.empty()) {
    judgement.golden = Golden::not_compared;
    return "golden not compared";
  }
  const GoldenComparison comparison = compare_with_golden(path, *result.golden);
  if (comparison.difference.empty()) {
    judgement.golden = comparison.is_partial ? Golden::partial : Golden::same;
    return comparison.is_partial
               ? "folded rounds not compared, as the golden is of format 1; `--update` renews it"
               : "";
  }
  judgement.golden = Golden::differs;
  judgement.golden_difference = comparison.difference;
  std::string differs = "the trace differs from its golden";
  if (!comparison.release.empty() && comparison.release != trial.image.release &&
      is_fetched_kernel(scenario, trial.options.image)) {
    return fmt::format("{}, which is of Linux {}, not {}", differs, comparison.release,
                       trial.image.release);
  }
  if (!overrides_kernel(trial.options)) {
    judgement.verdict = Verdict::fail;
    judgement.summary = differs;
    judgement.details = judgement.text =
        wrapped("FAIL ",
                fmt::format("{}: {}. If the change is meant, run `pmusim test --update` on it.",
                            trial.label(), differs),
                5) +
        comparison.difference;
  }
  return differs;
}

void tell_pass(const Trial& trial, Names remarks, Judgement& judgement) {
  std::erase(remarks, "");
  for (const std::string& remark : remarks) {
    judgement.details += remark + '\n';
  }
  if (!judgement.summary.empty()) {
    remarks.insert(remarks.begin(), judgement.summary);
  }
  judgement.text = wrapped(judgement.golden == Golden::differs ? "DIFF " : "ok   ",
                           fmt::format("{}{}{}", trial.label(), remarks.empty() ? "" : ": ",
                                       fmt::join(remarks, "; ")),
                           5) +
                   judgement.golden_difference;
  judgement.details += judgement.golden_difference;
}

}  // namespace

Judgement judge_as_run(const Setup& setup, const Result& result) {
  const Outcome& outcome = result.outcome;
  if (outcome.verdict != Verdict::fail) {
    return {outcome.verdict, result.report,
            (outcome.verdict == Verdict::inconclusive ? "inconclusive: " : "") + outcome.reason,
            outcome.verdict == Verdict::skip ? "" : result.report};
  }
  const Violation& first = *in_telling_order(outcome).front();
  return {Verdict::fail, result.report,
          fmt::format("{}: {}, {}", check_name(first.check), first.message,
                      moment_text(setup, first.moment)),
          result.report};
}

Judgement judge_as_test(const Trial& trial, Result& result, const std::optional<Outcome>& base) {
  Judgement judgement = hold_to_fails(trial, result, base);
  if (judgement.verdict != Verdict::pass) {
    return judgement;
  }
  // All that qualifies a pass joins the scenario's line here, and goes to KTAP and JUnit too.
  Names remarks = {hold_to_golden(trial, result, judgement)};
  std::ranges::copy(result.outcome.caveats, std::back_inserter(remarks));
  if (needs_base(trial.setup.scenario, trial.options) && !base) {
    remarks.emplace_back("not compared with the base, which cannot be run");
  }
  if (judgement.verdict == Verdict::pass) {
    tell_pass(trial, std::move(remarks), judgement);
  }
  return judgement;
}

}  // namespace pmusim::cli
