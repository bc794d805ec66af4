#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/cli/batch.h"
#include "harness/report/exports/test_result.h"

namespace pmusim::cli {

// An answer as KTAP and JUnit tell it.
exports::TestResult test_result(const std::string& name, const Answer& answer);

// Prints the answers of a batch as they come, as text, JSON or KTAP. At the end it writes what
// covers them all: the trace, the JUnit file and the totals.
class BatchOutput {
 public:
  BatchOutput(const Options& options, std::size_t files);

  void add(const Origin& origin, const Answer& answer);
  Status finish();

 private:
  std::string totals();

  const Options& options_;
  std::vector<exports::TestSuite> suites_;
  bool is_in_file_ = false;
  Status worst_ = Status::passed;
  std::map<std::string, std::size_t> counts_;  // by the words of the totals
  std::string trace_;
  std::string last_errors_;
};

}  // namespace pmusim::cli
