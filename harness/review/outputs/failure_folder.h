#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "harness/review/results/patch_review.h"
#include "harness/run/image_request.h"

namespace pmusim::review {

// Where the scenarios of a review's failures go: the folder of --out, or else the cache. It
// replaces no file. Each method throws InputError if it cannot write.
class FailureFolder {
 public:
  // `program` is pmusim's name as the user typed it.
  FailureFolder(const std::string& program, const std::optional<std::string>& out,
                const ImageRequest& image);

  // Writes each failure's scenario, with its patches beside it, and gives it `file` and `replay`.
  void store(PatchReview& review) const;
  // Runs each stored file, and gives its failure the `report` and, if wanted, the `timeline`.
  void replay(PatchReview& review, bool wants_timelines) const;

 private:
  std::filesystem::path folder_for(const PatchReview& review, const PatchFailure& failure) const;
  void store(const PatchReview& review, PatchFailure& failure, const std::string& stem) const;
  // The report of `pmusim run`. Throws unless the run fails.
  std::string run(PatchFailure& failure, bool wants_timeline) const;

  std::string program_;
  std::optional<std::filesystem::path> out_;
  ImageRequest image_;  // with no kernel or patch, since a scenario names its own
};

}  // namespace pmusim::review
