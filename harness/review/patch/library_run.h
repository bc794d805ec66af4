#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "harness/review/patch/library.h"
#include "harness/search/coverage/blocks.h"
#include "harness/search/recheck/recheck.h"

// Runs the library on one image.
namespace pmusim::review {

struct LibraryOutcome {
  enum class State : std::uint8_t {
    not_run,      // it is for the other image, or too many before it hung
    impossible,   // this kernel lacks what it needs
    stopped,      // it ended early with no verdict
    anchor_lost,  // an injection was never reached, or did nothing
    judged,
  };

  State state = State::not_run;
  std::string reason;  // of the three in the middle
  std::vector<recheck::Failure> failures;
  std::vector<coverage::Block> blocks;  // that ran under the checks; ascending
  std::uint64_t schedules = 0;
};

using LibraryOutcomes = std::vector<LibraryOutcome>;  // one for each of the library's scenarios

struct LibraryJob {
  const Library& library;
  bool is_resctrl = false;  // which of its scenarios
  unsigned jobs = 1;
};

// These throw WorkerDied.

LibraryOutcomes run_library(const LibraryJob& job, const DriverFiles& files);

// Runs again those that have lost an anchor: at the points near its place if that is known, and
// else at every point.
void search_lost_anchors(const LibraryJob& job, const DriverFiles& files,
                         LibraryOutcomes& outcomes);

// For the scenarios whose anchors only `before` has, notes where they lay.
void remember_anchors(Library& library, const DriverFiles& before, const LibraryOutcomes& on_before,
                      const LibraryOutcomes& on_after);

// A process has one size of machine, so scenarios are grouped by the size that they need.
std::map<unsigned, std::vector<std::size_t>> by_machine_size(
    const Library& library, const std::vector<std::size_t>& indexes);

}  // namespace pmusim::review
