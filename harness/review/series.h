#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "harness/review/batch_request.h"
#include "harness/review/run_result.h"

// Runs a batch on the base and after each patch of a series, and says what each patch changed.
namespace pmusim::review {

// A result beside that of the same scenario in earlier stages.
struct StageRun {
  RunResult result;  // a failure if the patch broke something, whatever `fails` allows
  std::vector<std::string> fixed;
  std::vector<std::string> broke;
  std::string breakage;  // `broke` in words
  bool has_new_verdict = false;
};

// The kernel after some of a series' patches.
struct Stage {
  std::size_t number = 0;  // 0 is the base
  std::size_t last_number = 0;
  std::string subject;
  std::vector<std::string> patches;
  std::vector<StageRun> runs;  // none if an earlier patch does not apply

  // What the stage adds to the series' status. A failure counts if this patch brought it, or if it
  // is still there at the end.
  Status status() const;
};

// What the stages so far have shown.
class StageHistory {
 public:
  StageRun compare(RunResult result, bool is_base);

 private:
  // Both by label. The failures are those of the last run that came to a verdict.
  std::map<std::string, std::vector<FailedCheck>> failures_;
  std::map<std::string, Verdict> verdicts_;
};

// The base, and a stage for each patch in these files. Throws InputError.
std::vector<Stage> stages_of(const std::vector<std::string>& patches);

// Delivers each stage as soon as it has its runs.
void run_series(BatchRequest request, std::vector<Stage> stages,
                const std::function<void(const Stage&)>& deliver);

}  // namespace pmusim::review
