#pragma once

#include <string>
#include <vector>

#include "harness/report/trace_difference.h"
#include "harness/run/images.h"

// `diff`: runs one schedule of a scenario on two kernels.
namespace pmusim::review {

struct KernelComparison {
  ComparedRun old_run;
  ComparedRun new_run;
  std::vector<std::string> notes;
  bool is_cut_short = false;  // if so, equal traces prove nothing
};

// Throws what building or running a side throws, and WorkerDied.
KernelComparison compare_kernels(const Setup& setup, ImageRequest old_side, ImageRequest new_side);

// As resolve_ranges(). Of sides that share a kernel, one without commits of its own starts from the
// base of the other's.
void resolve_ranges_of_both(ImageRequest& old_side, ImageRequest& new_side);

}  // namespace pmusim::review
