#pragma once

#include "harness/oracle/checks/sample_matcher.h"

namespace pmusim::checks {

// A sample's branch stack holds only branches that its task took and that it asked for, in their
// order, and begins with the latest of them.
class BranchStack {
 public:
  static void on(Witness& witness, const record::Sampled& sample);
  static void matched(Witness& witness, const record::Sampled& sample, const Cause& cause);
};

}  // namespace pmusim::checks
