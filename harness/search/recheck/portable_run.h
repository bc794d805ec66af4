#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/run/runner.h"
#include "harness/search/recheck/routes.h"
#include "harness/search/recheck/stimuli.h"

// One run of a scenario, in a form that can be sent to another process and run on another image.
namespace pmusim::recheck {

// No run of a recheck is longer, unless it is a storm of NMIs.
inline constexpr RunLimits kLongestRun{.effort = 2'000'000};

// Its anchors and its schedule hold for one image.
struct Run {
  std::string yaml;
  std::filesystem::path file;  // where its relative paths start from; it need not exist
  Schedule schedule;

  Node document() const { return parse_document(yaml, file); }
};

struct PortableRun {
  Run run;                    // each injection is `anywhere`, so no anchor can be lost
  std::vector<Route> routes;  // of each of the schedule's choices
  Stimuli::Set stimuli = 0;   // that came before its first violation
  std::string stop;           // why it ended early, if it did
};

// On the image that the run is of. No Runner may exist. Throws InputError.
PortableRun make_portable(const Run& run, const Testbed& testbed);

// Where the run's choices lie on the runner's image.
struct PlacedRun {
  Schedule schedule;
  std::vector<std::uint64_t> doubts;   // of each choice, as in Counterpart
  std::vector<std::uint64_t> lengths;  // of each choice's route
};

PlacedRun place(const PortableRun& portable, Runner& runner, const DebugInfo& debug_info,
                std::optional<std::uint32_t> pace = {});

}  // namespace pmusim::recheck
