#pragma once

#include <map>
#include <string>

#include "harness/review/run_result.h"

namespace pmusim::review {

// Sums up the results of `test`, so that only those which need attention take lines of their own.
class BatchSummary {
 public:
  void count(const RunResult& result);
  // "3 passed, 1 failed, 0 skipped", and whatever else was met.
  std::string totals() const;

  // The result's text, or nothing for a plain pass. Of the passes and skips that say the same, only
  // the first is shown.
  std::string brief_text(const RunResult& result);
  // A line for each remark or skip that brief_text() held back, with how often.
  std::string repeats_text() const;

 private:
  std::map<std::string, std::size_t> counts_;  // by the words of the totals
  std::size_t cases_left_out_ = 0;
  std::map<std::string, std::size_t> remarks_;  // how often each was held back
  std::map<std::string, std::size_t> skips_;    // likewise, by reason
};

}  // namespace pmusim::review
