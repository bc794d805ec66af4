#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/explore/tests/mix.h"

namespace pmusim::mixes {

struct Failure {
  std::string check;
  std::string message;
  std::string where;  // the function that stored the count, and its line
  std::optional<std::size_t> event;
  std::size_t step = 0;  // counts from 1
};

struct Result {
  struct Totals {
    std::uint64_t truth = 0;
    std::uint64_t samples = 0;
  };

  std::string verdict;
  std::string reason;
  std::vector<Failure> failures;  // in the order of their happening
  std::vector<Totals> events;
};

// One result for each mix, from one `pmusim run`. Throws if the program refuses any.
std::vector<Result> run_batch(const std::vector<Mix>& batch);

}  // namespace pmusim::mixes
