#pragma once

#include <array>
#include <atomic>

#include "harness/run/schedules/search.h"
#include "harness/run/schedules/tally.h"
#include "harness/search/explore/crew.h"
#include "harness/search/explore/plan.h"

namespace pmusim {

// What the workers of a search and their parent all see.
struct Board {
  static constexpr unsigned kMostWorkers = 1024;
  struct alignas(64) Counter {
    std::atomic<std::uint64_t> value;
  };

  Counter next_unit;  // among the shard's own
  std::uint64_t end_unit = Plan::kEndless;
  std::uint64_t most_schedules = Plan::kEndless;  // in one unit
  std::atomic<bool> should_stop;
  std::array<Counter, kMostWorkers> schedules;
};

// One worker. It goes through all units, runs those that it draws from the board, and sends a JSON
// object for each: `unit`, `variant`, `tally`, `whole` and any `blocks`. Its last has `units`, the
// number that the shard has, if it got to the end; or `error`.
void walk_units(const Plan& plan, Board& board, unsigned worker, const Crew::Send& send);

}  // namespace pmusim
