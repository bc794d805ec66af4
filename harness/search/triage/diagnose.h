#pragma once

#include <filesystem>
#include <optional>

#include "harness/run/runner.h"
#include "harness/scenario/search_keys.h"
#include "harness/search/triage/cause.h"

// Replays a failure to find its cause.
namespace pmusim::causes {

struct Failure {
  const Node& document;        // of a valid scenario
  std::filesystem::path file;  // where its relative paths start from; it need not exist
  Schedule schedule;
};

// The cause of the schedule's first violation, other than of `expect` if it can be; nothing if it
// has none. It costs one run, and no Runner may exist meanwhile. Shrinking first makes it
// sharper, since it takes away the circumstances that did not matter.
std::optional<Cause> diagnose(const Failure& failure, const Testbed& testbed);

}  // namespace pmusim::causes
