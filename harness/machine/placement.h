#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "harness/scenario/scenario.h"

namespace pmusim {

// Which CPUs are online and which task runs where, by the steps. The scenario's tasks come first,
// then one for each CPU to run when it has no other, and then any that are added.
class Placement {
 public:
  explicit Placement(const Scenario& scenario)
      : named_tasks_(scenario.tasks.size()), last_cpu_(named_tasks_) {
    for (unsigned cpu = 0; cpu < scenario.cpu_count; ++cpu) {
      const TaskIndex own = add_task(cpu);
      const TaskIndex task = cpu == 0 ? 0 : own;
      cpus_.push_back({.task = task, .previous_task = task});
    }
  }

  // It does not run until it is switched to.
  TaskIndex add_task(unsigned cpu) {
    last_cpu_.push_back(cpu);
    return last_cpu_.size() - 1;
  }

  static std::uint32_t pid(TaskIndex task) { return kFirstPid + task; }

  std::size_t task_count() const { return last_cpu_.size(); }
  TaskIndex own_task(unsigned cpu) const { return named_tasks_ + cpu; }
  TaskIndex task_on(unsigned cpu) const { return cpus_[cpu].task; }
  TaskIndex previous_task_on(unsigned cpu) const { return cpus_[cpu].previous_task; }
  unsigned last_cpu(TaskIndex task) const { return last_cpu_[task]; }
  bool is_running(TaskIndex task) const { return task_on(last_cpu(task)) == task; }

  void begin_switch(unsigned cpu, TaskIndex task) {
    cpus_[cpu].task = task;
    last_cpu_[task] = cpu;
  }
  void end_switch(unsigned cpu) { cpus_[cpu].previous_task = cpus_[cpu].task; }

  bool is_online(unsigned cpu) const { return cpus_[cpu].is_online; }
  void set_online(unsigned cpu, bool online) { cpus_[cpu].is_online = online; }
  bool is_leaving(unsigned cpu) const { return cpus_[cpu].is_leaving; }
  void set_leaving(unsigned cpu, bool leaving) { cpus_[cpu].is_leaving = leaving; }
  std::optional<unsigned> lowest_online(std::optional<unsigned> except = {}) const {
    for (unsigned cpu = 0; cpu < cpus_.size(); ++cpu) {
      if (is_online(cpu) && cpu != except) {
        return cpu;
      }
    }
    return std::nullopt;
  }

 private:
  static constexpr std::uint32_t kFirstPid = 1000;

  struct Cpu {
    TaskIndex task;
    TaskIndex previous_task;  // differs only while a switch is under way
    bool is_online = true;
    bool is_leaving = false;  // `offline` is under way
  };

  std::size_t named_tasks_;
  std::vector<unsigned> last_cpu_;
  std::vector<Cpu> cpus_;
};

}  // namespace pmusim
