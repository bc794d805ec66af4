#pragma once

#include <array>
#include <atomic>
#include <variant>

#include "harness/run/worker_pool.h"
#include "harness/search/explore/plan.h"

// A worker of `explore`. It walks the whole tree of schedules, and runs the units that it draws.
namespace pmusim {

// In memory that the workers and their parent share.
struct UnitQueue {
  static constexpr unsigned kMostWorkers = 1024;
  struct alignas(64) Counter {
    std::atomic<std::uint64_t> value;
  };

  Counter next_unit;  // among the shard's own
  std::uint64_t end_unit = kUnlimited;
  SearchLimits limits;  // of one unit
  std::atomic<bool> should_stop;
  std::array<Counter, kMostWorkers> schedules;
};

// A worker that gets to the end of the tree sends the number of units that the shard has.
using UnitMessage = std::variant<UnitResult, std::uint64_t>;
using UnitWorkers = WorkerPool<UnitMessage>;

void work_on_units(const Plan& plan, UnitQueue& queue, unsigned worker,
                   const UnitWorkers::Send& send);

}  // namespace pmusim
