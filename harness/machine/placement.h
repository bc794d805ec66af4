#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "harness/records/made_up_code.h"
#include "harness/scenario/scenario.h"

namespace pmusim {

// Which CPUs are online, which tasks and cgroups there are, and which task runs where, by the
// steps. The scenario's tasks come first, then one for each CPU to run when it has no other, and
// then any that are added.
class Placement {
 public:
  enum class Life : std::uint8_t { unborn, forking, alive, exiting, exited };

  struct Task {
    unsigned last_cpu = 0;
    TaskIndex process = 0;  // its first thread
    CgroupIndex cgroup = 0;
    Life life = Life::alive;
    bool is_privileged = true;
    std::uint64_t branches = 0;  // that it has taken in user mode, if any event records them
  };

  // What a CPU's work is part of. The CPU leaves a guest for anything but that work.
  struct Guest {
    bool exists = false;
    bool is_mediated = false;
    bool is_running = false;

    bool has_the_pmu() const { return is_mediated && is_running; }
  };

  explicit Placement(const Scenario& scenario)
      : named_tasks_(scenario.tasks.size()), has_cgroup_(scenario.cgroups.size(), true) {
    while (tasks_.size() < named_tasks_) {
      add_task(0);
    }
    for (unsigned cpu = 0; cpu < scenario.cpu_count; ++cpu) {
      const TaskIndex own = add_task(cpu);
      const TaskIndex task = cpu == 0 ? 0 : own;
      cpus_.push_back({.task = task, .previous_task = task});
    }
  }

  // It does not run until it is switched to.
  TaskIndex add_task(unsigned cpu, Life life = Life::alive) {
    const auto task = static_cast<TaskIndex>(tasks_.size());
    tasks_.push_back({.last_cpu = cpu, .process = task, .life = life});
    return task;
  }

  static std::uint32_t pid(TaskIndex task) { return kFirstPid + task; }
  std::optional<TaskIndex> task_with(std::int64_t pid) const {
    const std::uint64_t task = pid - kFirstPid;
    return task < tasks_.size() ? std::optional<TaskIndex>(task) : std::nullopt;
  }

  std::size_t task_count() const { return tasks_.size(); }
  Task& operator[](TaskIndex task) { return tasks_[task]; }
  const Task& operator[](TaskIndex task) const { return tasks_[task]; }
  bool is_alive(TaskIndex task) const { return tasks_[task].life == Life::alive; }
  bool can_run(TaskIndex task) const {
    return is_alive(task) || tasks_[task].life == Life::exiting;
  }
  bool has_other_threads(TaskIndex task) const {
    for (std::size_t other = 0; other < tasks_.size(); ++other) {
      if (other != task && tasks_[other].process == tasks_[task].process &&
          tasks_[other].life != Life::unborn && tasks_[other].life != Life::exited) {
        return true;
      }
    }
    return false;
  }

  TaskIndex own_task(unsigned cpu) const { return named_tasks_ + cpu; }
  TaskIndex task_on(unsigned cpu) const { return cpus_[cpu].task; }
  TaskIndex process_on(unsigned cpu) const { return tasks_[task_on(cpu)].process; }
  TaskIndex previous_task_on(unsigned cpu) const { return cpus_[cpu].previous_task; }
  unsigned last_cpu(TaskIndex task) const { return tasks_[task].last_cpu; }
  bool is_running(TaskIndex task) const { return task_on(last_cpu(task)) == task; }

  void begin_switch(unsigned cpu, TaskIndex task) {
    cpus_[cpu].task = task;
    tasks_[task].last_cpu = cpu;
  }
  void end_switch(unsigned cpu) { cpus_[cpu].previous_task = cpus_[cpu].task; }

  bool is_a_task_in_transit() const {
    return std::ranges::any_of(tasks_, [](const Task& task) {
      return task.life == Life::forking || task.life == Life::exiting;
    });
  }

  bool has_cgroup(CgroupIndex cgroup) const { return has_cgroup_[cgroup]; }
  void set_cgroup(CgroupIndex cgroup, bool exists) { has_cgroup_[cgroup] = exists; }

  bool is_online(unsigned cpu) const { return cpus_[cpu].is_online; }
  void set_online(unsigned cpu, bool online) { cpus_[cpu].is_online = online; }
  bool is_leaving(unsigned cpu) const { return cpus_[cpu].is_leaving; }
  void set_leaving(unsigned cpu, bool leaving) { cpus_[cpu].is_leaving = leaving; }

  Guest& guest(unsigned cpu) { return cpus_[cpu].guest; }
  const Guest& guest(unsigned cpu) const { return cpus_[cpu].guest; }

  std::optional<unsigned> lowest_online(std::optional<unsigned> except = {}) const {
    for (unsigned cpu = 0; cpu < cpus_.size(); ++cpu) {
      if (is_online(cpu) && cpu != except) {
        return cpu;
      }
    }
    return std::nullopt;
  }

  // How many have been taken in that made-up code.
  std::uint64_t& branches_in(std::uint64_t code) {
    return code == made_up_code::kOfKernel ? kernel_branches_
                                           : tasks_[made_up_code::task_of(code)].branches;
  }
  std::uint64_t most_branches() const {
    return std::max(kernel_branches_, std::ranges::max(tasks_, {}, &Task::branches).branches);
  }

  bool are_cgroups_changing = false;

 private:
  static constexpr std::int64_t kFirstPid = 1000;

  struct Cpu {
    TaskIndex task;
    TaskIndex previous_task;  // differs only while a switch is under way
    bool is_online = true;
    bool is_leaving = false;  // `offline` is under way
    Guest guest;
  };

  std::size_t named_tasks_;
  std::uint64_t kernel_branches_ = 0;
  std::vector<Task> tasks_;
  std::vector<bool> has_cgroup_;
  std::vector<Cpu> cpus_;
};

}  // namespace pmusim
