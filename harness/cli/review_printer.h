#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "harness/review/results/patch_review.h"

namespace pmusim::cli {

// Prints the verdicts of a review as they come, in the form that the options ask for, and at the
// end writes --junit and --html.
class ReviewPrinter {
 public:
  // Throws InputError if an output could not be written, or would overwrite an input or another
  // output. The inputs are those of `image`, and the `scenarios`.
  ReviewPrinter(const Options& options, const ImageRequest& image,
                const std::vector<ScenarioPath>& scenarios);

  void print(review::PatchReview review);
  // A file that cannot be written is reported, and decides the exit code, but costs no verdict.
  void try_writing(const std::function<void()>& write);
  // `error` is what ended the review early, if anything did.
  Status finish(const std::optional<CaughtError>& error);

 private:
  void add_test(exports::TestResult result, std::size_t tests);

  const Options& options_;
  std::optional<std::filesystem::path> page_;
  std::vector<review::PatchReview> reviews_;
  exports::TestSuite tests_{"pmusim review"};
  bool has_lost_a_file_ = false;
};

}  // namespace pmusim::cli
