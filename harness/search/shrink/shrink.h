#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "harness/oracle/checks/violation.h"
#include "harness/run/runner.h"
#include "harness/scenario/search_keys.h"

// Makes a failing scenario as small as it can be while it still fails in the same way.
namespace pmusim {

struct ShrinkRequest {
  Node document;               // of a valid scenario, with the failing choices and options in it
  std::filesystem::path file;  // where its relative paths start from; it need not exist
  Schedule schedule;
  Violation violation;  // of that schedule; its check and event say which one to keep

  // If set, the result also meets this. It is given scenarios that fail, with paths as in
  // `document`: first the result alone, and only if that is refused, each one on the way there.
  // No Runner exists meanwhile.
  std::function<bool(const Node& document, const Schedule& schedule)> is_wanted;
  // A long run counts as several. Finding assumptions and anchors has small bounds of its own.
  std::uint64_t most_runs = 20'000;
  // If set, true ends the work early, with the smallest scenario so far. It must then stay true.
  std::function<bool()> should_stop;
};

struct Shrunk {
  Node document;  // with `fails`; its relative paths still start from `file`
  std::filesystem::path file;
  Schedule schedule;  // empty unless anchors could not say all, and `document` holds it then
  Violation violation;
  std::vector<std::string> assumptions;  // what the hardware must do, such as "pmi-skid is 40"
  std::size_t steps = 0;                 // nested ones included
  std::size_t steps_before = 0;
  std::uint64_t runs = 0;
  bool is_minimal = false;   // no edit is left to try; else the runs ran out
  bool was_stopped = false;  // by `should_stop`; its assumptions are then unknown
};

// The earliest, but a wrong count before the sample that shows it, and an `expect` last of all.
const Violation& violation_to_keep(std::span<const Violation> violations);

// No Runner may exist during the call. Throws std::invalid_argument if the schedule does not
// give the violation.
Shrunk shrink(const ShrinkRequest& request, const Testbed& testbed);

}  // namespace pmusim
