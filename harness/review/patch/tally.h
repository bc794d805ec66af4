#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/review/lines/line_account.h"
#include "harness/review/patch/findings.h"

namespace pmusim::review {

// All that is known of one patch so far.
struct Tally {
  Findings findings;
  std::vector<Evidence> evidence;  // for the Linux image, and then any for resctrl's
  std::map<std::string, Evidence> evidence_by_cpu;  // for the Linux image
  std::map<std::string, CpuEffort> efforts;         // by processor

  void add_evidence(const Evidence& more, const std::string& cpu, bool is_resctrl);
  // Fills in the lists, the efforts and the verdict.
  void write_to(PatchReview& review, const LineAccount& lines) const;
};

}  // namespace pmusim::review
