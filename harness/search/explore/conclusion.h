#pragma once

#include "harness/run/outcome.h"
#include "harness/search/explore/plan.h"

namespace pmusim {

// The verdict of a whole search, with the violations of all variants and a schedule of one.
struct Conclusion {
  std::size_t variant = 0;
  Outcome outcome;
  // For each injection that was reached, by "VARIANT:ID": why it did nothing, or empty if it acted.
  // A shard leaves these to `merge`, since an injection may act in another shard.
  std::map<std::string, std::string> injections;
};

Conclusion conclude(const Plan& plan, const SearchEnd& end);

}  // namespace pmusim
