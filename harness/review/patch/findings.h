#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "harness/review/results/patch_review.h"
#include "harness/search/coverage/blocks.h"

// What the workers of a review find, and how it adds up.
namespace pmusim::review {

// A PatchFailure, as a worker can tell it.
struct FoundFailure {
  std::string cause;
  std::string check;
  std::string message;
  std::string scenario;
  std::size_t steps = 0;
  std::string cpu;
  std::string origin;
  bool is_resctrl = false;
  std::vector<coverage::Block> blocks;  // of its run
  std::vector<coverage::Block> base_blocks;
};

struct Findings {
  std::vector<FoundFailure> broke;
  std::vector<FoundFailure> exposed;
  std::vector<FixedScenario> fixed;
  std::map<std::string, Gap> gaps;  // why the patch as a whole is not tested, by the phrase
  std::vector<std::string> notes;
  std::uint64_t failed_before = 0;

  // Keeps one failure of each cause: the library's, or else the smallest.
  void add(const Findings& later);
  void note_missing_service(const std::string& name);
  void note_unverified(const Violation& violation);
};

}  // namespace pmusim::review
