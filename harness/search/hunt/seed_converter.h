#pragma once

#include <deque>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "harness/search/hunt/test_case.h"

// Turns a written scenario into a test case, so that the fuzzer can vary it.
namespace pmusim::hunt {

// Its test cases point into it.
class SeedConverter {
 public:
  explicit SeedConverter(const Catalog& catalog) : catalog_(catalog) {}

  // Gives as much of the scenario as the generator could have made for the catalog's processor,
  // with its injections placed nowhere. Gives nothing if the scenario is not valid, is for another
  // driver than Linux's perf, or has no event left.
  std::optional<TestCase> convert(Node document);

 private:
  const Catalog& catalog_;
  std::deque<Source> sources_;  // those that the catalog lacks
  std::set<std::string> texts_;
};

}  // namespace pmusim::hunt
