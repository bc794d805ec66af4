#include "harness/cli/each_patch.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/cli/batch_output.h"
#include "harness/cli/stage_report.h"
#include "harness/kernels/patches/series.h"
#include "harness/report/exports/junit.h"
#include "harness/report/exports/ktap.h"
#include "harness/support/error.h"
#include "harness/support/files.h"

namespace pmusim::cli {
namespace {

void check_each_options(const Options& options) {
  if (options.image.patches.empty()) {
    throw InputError("--each needs a --patch");
  }
  if (options.trace) {
    throw InputError(
        "--each does not go with --trace; for one patch of a series, use --patch FILE@N");
  }
}

std::vector<Stage> stages_of(const Options& options) {
  std::vector<Stage> stages(1);
  for (const std::string& patch : options.image.patches) {
    const std::vector<std::string> earlier = stages.back().patches;
    for (const auto& [subject, path] : kernels::series_of(patch)) {
      Stage& stage = stages.emplace_back(Stage{stages.size(), 0, subject, earlier});
      stage.patches.push_back(path);
    }
  }
  for (Stage& stage : stages) {
    stage.last_number = stages.size() - 1;
  }
  return stages;
}

class SeriesReview {
 public:
  explicit SeriesReview(const Options& options) : options_(options), files_(options.scenarios()) {}

  Status run(const std::vector<Stage>& stages) {
    print_output(options_.has("ktap") ? exports::ktap_plan(stages.size()) : "");
    for (const Stage& stage : stages) {
      StageReport report(stage, history_);
      if (can_go_on_) {
        conduct_stage(stage, report);
        earlier_patches_ = stage.patches;
      }
      tell(stage, report);
      worst_ = std::max(worst_, report.status_for_series());
      can_go_on_ = can_go_on_ && !report.has_unapplied_patch();
    }
    if (const std::optional<std::string> path = options_.text("junit")) {
      write_file(*path, exports::junit_xml(suites_));
    }
    return worst_;
  }

 private:
  void conduct_stage(const Stage& stage, StageReport& report) const {
    Options own = options_;
    own.image.patches = stage.patches;
    own.image.earlier_patches = earlier_patches_;
    own.json = true;
    conduct_batch(own, files_,
                  [&](const Origin& origin, const Answer& answer) { report.add(origin, answer); });
  }

  void tell(const Stage& stage, const StageReport& report) {
    suites_.push_back(report.suite());
    print({.output = options_.has("ktap") ? exports::ktap_test(stage.number + 1, suites_.back())
                     : options_.json      ? report.json_lines()
                                          : report.text(options_),
           .errors = report.errors()});
  }

  const Options& options_;
  const std::vector<ScenarioPath> files_;
  std::vector<std::string> earlier_patches_;
  History history_;
  std::vector<exports::TestSuite> suites_;
  Status worst_ = Status::passed;
  bool can_go_on_ = true;
};

}  // namespace

Status review_each_patch(const Options& options) {
  check_each_options(options);
  return SeriesReview(options).run(stages_of(options));
}

}  // namespace pmusim::cli
