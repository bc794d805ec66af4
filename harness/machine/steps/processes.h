#pragma once

#include <string_view>

#include "harness/machine/calls/caller.h"
#include "harness/machine/steps/scheduler.h"

namespace pmusim {

// The steps that make, change and end tasks and cgroups. Each returns a negative errno, or 0. A
// task that is to make a call itself is first switched in on the given CPU.
class Processes {
 public:
  Processes(Cpus& cpus, Scheduler& scheduler)
      : machine_(cpus.machine), cpus_(cpus), scheduler_(scheduler) {}

  void make_first_cgroups();

  std::int64_t perform(unsigned cpu, const step::Process& step);
  std::int64_t perform(unsigned cpu, const step::Cgroups& step);

  std::int64_t fork(unsigned cpu, TaskIndex child, bool is_thread);  // by the CPU's task
  std::int64_t exec(unsigned cpu, TaskIndex task, std::string_view name);
  std::int64_t exit(unsigned cpu, TaskIndex task);
  std::int64_t rename(unsigned cpu, TaskIndex task, std::string_view name, bool is_exec = false);
  std::int64_t map(unsigned cpu, TaskIndex task, const pmusim_region& region);

 private:
  bool become(unsigned cpu, TaskIndex task);  // false if it is not alive
  std::int64_t map_a_program(unsigned cpu, TaskIndex task);
  std::int64_t setuid(unsigned cpu, TaskIndex task);
  std::int64_t mkdir(unsigned cpu, CgroupIndex cgroup);
  std::int64_t rmdir(unsigned cpu, CgroupIndex cgroup);
  std::int64_t move(unsigned cpu, TaskIndex task, CgroupIndex cgroup);
  Address pass(unsigned cpu, std::string_view text);
  calls::Caller caller(unsigned cpu) const { return {machine_, cpus_, cpu}; }
  const Driver::Entries& entries() const { return machine_.driver.entries(); }

  Machine& machine_;
  Cpus& cpus_;
  Scheduler& scheduler_;
};

}  // namespace pmusim
