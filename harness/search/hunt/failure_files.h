#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "harness/search/results/hunt_result.h"

namespace pmusim::hunt {

// The scenarios that a hunt writes into the folder of --out. It replaces no file that is there.
class FailureFiles {
 public:
  // Throws InputError if the folder cannot be written: now, and not after an hour's search.
  explicit FailureFiles(std::filesystem::path folder);

  // A finding may get a smaller scenario yet, so it waits under a name of this hunt's own. That
  // file is left behind only if the hunt is killed.
  void keep_so_far(const HuntTotals& totals);
  // Gives each new finding and each unverified failure its `file`.
  void publish(HuntTotals& totals);

 private:
  struct Draft {
    std::filesystem::path file;
    std::string scenario;
  };

  std::filesystem::path write(const std::string& stem, const ReportedFailure& failure) const;

  std::filesystem::path folder_;
  std::string token_;                    // no other hunt has it
  std::map<std::string, Draft> drafts_;  // by cause
};

}  // namespace pmusim::hunt
