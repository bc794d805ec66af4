#include "harness/review/series.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "harness/kernels/patches/series.h"
#include "harness/review/batch.h"
#include "harness/support/strings.h"

namespace pmusim::review {
namespace {

bool has_check(const std::vector<FailedCheck>& failures, const std::string& check) {
  return std::ranges::count(failures, check, &FailedCheck::check) != 0;
}

void add_once(std::vector<std::string>& names, const std::string& name) {
  if (std::ranges::count(names, name) == 0) {
    names.push_back(name);
  }
}

}  // namespace

Status Stage::status() const {
  Status worst = Status::passed;
  for (const StageRun& run : runs) {
    const bool is_patchs_doing =
        number > 0 && (!run.result.verdict || !run.broke.empty() || run.result.is_untested);
    if (is_patchs_doing || number == last_number) {
      worst = std::max(worst, run.result.status);
    }
  }
  return worst;
}

StageRun StageHistory::compare(RunResult result, bool is_base) {
  StageRun run{std::move(result)};
  if (!run.result.verdict || run.result.is_untested) {
    return run;
  }
  const std::string label = run.result.name.label();
  const Verdict verdict = *run.result.verdict;
  run.has_new_verdict = !verdicts_.contains(label) || verdicts_[label] != verdict;
  verdicts_[label] = verdict;
  const std::vector<FailedCheck>& now = run.result.failures;
  if (verdict != Verdict::pass && verdict != Verdict::fail && now.empty()) {
    return run;
  }
  const std::vector<FailedCheck> before = std::exchange(failures_[label], now);
  // A run that was cut short says nothing of the checks that it never came to.
  const bool is_whole =
      !has_check(now, "no-crash") && !has_check(now, "no-hang") && verdict != Verdict::inconclusive;
  for (const FailedCheck& old : before) {
    if (is_whole && !has_check(now, old.check)) {
      add_once(run.fixed, old.check);
    }
  }
  std::vector<std::string> words;
  for (const FailedCheck& failure : now) {
    if (!is_base && std::ranges::count(before, failure) == 0) {
      add_once(run.broke, failure.check);
      const bool names_event = has_check(before, failure.check) && !failure.event.empty();
      add_once(words, failure.check + (names_event ? " on " + printable(failure.event) : ""));
    }
  }
  run.breakage = fmt::format("{}", fmt::join(words, ", "));
  // Whatever `fails` allows: an earlier patch may have fixed what this one brings back.
  if (!run.broke.empty() && run.result.status != Status::failed) {
    run.result.status = Status::failed;
    run.result.summary = "broke " + run.breakage;
    run.result.verdict = verdicts_[label] = Verdict::fail;
  }
  return run;
}

std::vector<Stage> stages_of(const std::vector<std::string>& patches) {
  std::vector<Stage> stages(1);
  for (const std::string& patch : patches) {
    const std::vector<std::string> earlier = stages.back().patches;
    for (const auto& [subject, path] : kernels::series_of(patch)) {
      stages.emplace_back(Stage{stages.size(), 0, subject, earlier}).patches.push_back(path);
    }
  }
  for (Stage& stage : stages) {
    stage.last_number = stages.size() - 1;
  }
  return stages;
}

void run_series(BatchRequest request, std::vector<Stage> stages,
                const std::function<void(const Stage&)>& deliver) {
  request.is_series = true;
  request.image.patches.clear();
  StageHistory history;
  bool has_unapplied_patch = false;
  for (Stage& stage : stages) {
    if (!has_unapplied_patch) {
      request.image.earlier_patches = std::exchange(request.image.patches, stage.patches);
      run_batch(request, [&](RunResult result) {
        has_unapplied_patch |= stage.number > 0 && result.status == Status::bad_patch;
        stage.runs.push_back(history.compare(std::move(result), stage.number == 0));
      });
    }
    deliver(stage);
  }
}

}  // namespace pmusim::review
