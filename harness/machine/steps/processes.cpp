#include "harness/machine/steps/processes.h"

#include <sys/mman.h>

#include <cerrno>
#include <string>

#include "harness/machine/calls/inheritance.h"
#include "harness/machine/calls/unmapping.h"

namespace pmusim {
namespace {

std::int64_t call_noting_failure(Cpus& cpus, unsigned cpu, Address entry,
                                 const Arguments& arguments, bool& has_met_failure) {
  const std::uint64_t failures = cpus.failures.state.delivered;
  const std::int64_t result = cpus.call(cpu, entry, arguments);
  has_met_failure = cpus.failures.state.delivered != failures;
  return result;
}

}  // namespace

using Life = Placement::Life;

void Processes::make_first_cgroups() {
  const std::vector<Cgroup>& cgroups = machine_.setup.scenario.cgroups;
  for (std::size_t cgroup = 1; cgroup < cgroups.size(); ++cgroup) {
    machine_.placement.set_cgroup(cgroup, false);
    if (machine_.setup.scenario.uses_kernel() && !machine_.setup.made_cgroups.contains(cgroup)) {
      mkdir(0, cgroup);
    }
  }
}

std::int64_t Processes::perform(unsigned cpu, const step::Process& step) {
  using Kind = step::Process::Kind;
  switch (step.kind) {
    case Kind::fork:
    case Kind::thread:
      return fork(cpu, step.task, step.kind == Kind::thread);
    case Kind::exec: {
      const std::int64_t result = exec(cpu, step.task, "program");
      return result < 0 ? result : map_a_program(cpu, step.task);
    }
    case Kind::exit:
      return exit(cpu, step.task);
    case Kind::rename:
      return rename(cpu, step.task, "renamed");
    case Kind::map:
      return map_a_program(cpu, step.task);
    default:
      return setuid(cpu, step.task);
  }
}

std::int64_t Processes::perform(unsigned cpu, const step::Cgroups& step) {
  // The cgroup core lets no other such change, and no fork or exit, overlap with one.
  Placement& placement = machine_.placement;
  cpus_.fibers().wait_until([&] {
    return !placement.are_cgroups_changing && !placement.is_a_task_in_transit() &&
           !cpus_.is_in_driver(cpu);
  });
  placement.are_cgroups_changing = true;
  const std::int64_t result = step.kind == step::Cgroups::Kind::mkdir ? mkdir(cpu, step.cgroup)
                              : step.kind == step::Cgroups::Kind::rmdir
                                  ? rmdir(cpu, step.cgroup)
                                  : move(cpu, step.task, step.cgroup);
  placement.are_cgroups_changing = false;
  cpus_.fibers().wake();
  return result;
}

Address Processes::pass(unsigned cpu, std::string_view text) {
  const std::string terminated(text.substr(0, PMUSIM_SETTING_SIZE));
  machine_.driver.write(machine_.driver.buffer(cpu), terminated.c_str(), terminated.size() + 1);
  return machine_.driver.buffer(cpu);
}

bool Processes::become(unsigned cpu, TaskIndex task) {
  const Placement& placement = machine_.placement;
  while (true) {
    cpus_.fibers().wait_until([&] { return !cpus_.is_in_call(task) && !cpus_.is_in_driver(cpu); });
    if (!placement.is_alive(task) || placement.task_on(cpu) == task) {
      return placement.is_alive(task);
    }
    scheduler_.switch_to(cpu, task);
  }
}

std::int64_t Processes::fork(unsigned cpu, TaskIndex child, bool is_thread) {
  Placement& placement = machine_.placement;
  cpus_.fibers().wait_until(
      [&] { return !placement.are_cgroups_changing && !cpus_.is_in_driver(cpu); });
  const TaskIndex parent = placement.task_on(cpu);
  if (placement[child].life != Life::unborn || !placement.is_alive(parent)) {
    return placement.is_alive(parent) ? -EEXIST : -ESRCH;
  }
  placement[child] = placement[parent];
  placement[child].life = Life::forking;
  placement[child].process = is_thread ? placement[parent].process : child;
  return machine_.announce(cpu, call::Fork{parent, child, is_thread}, [&] {
    const std::int64_t result =
        cpus_.call(cpu, entries().fork, {Placement::pid(child), is_thread ? 1U : 0U});
    placement[child].life = result < 0 ? Life::unborn : Life::alive;
    if (result >= 0 && !is_thread) {
      calls::copy_mappings(machine_, placement[parent].process, child);
    }
    return result;
  });
}

std::int64_t Processes::exec(unsigned cpu, TaskIndex task, std::string_view name) {
  if (!become(cpu, task)) {
    return -ESRCH;
  }
  if (machine_.placement.has_other_threads(task)) {
    return -EBUSY;
  }
  calls::unmapping_all(caller(cpu), [&] {
    return machine_.announce(cpu, call::Exec{task}, [&] {
      cpus_.call(cpu, entries().exec);
      calls::follow_exec(machine_, task);
      return 0;
    });
  });
  return rename(cpu, task, name, true);
}

std::int64_t Processes::exit(unsigned cpu, TaskIndex task) {
  Placement& placement = machine_.placement;
  // Of two threads that end at once, one must know that it is the last.
  const auto must_wait = [&] {
    for (std::size_t other = 0; other < placement.task_count(); ++other) {
      if (placement[other].life == Life::exiting &&
          placement[other].process == placement[task].process) {
        return true;
      }
    }
    return placement.are_cgroups_changing;
  };
  do {
    cpus_.fibers().wait_until([&] { return !must_wait(); });
    if (!become(cpu, task)) {
      return -ESRCH;
    }
  } while (must_wait());
  placement[task].life = Life::exiting;
  const auto end_task = [&] {
    return machine_.announce(cpu, call::Exit{task}, [&] {
      cpus_.call(cpu, entries().exit);
      calls::follow_exit(machine_, task);
      return 0;
    });
  };
  if (placement.has_other_threads(task)) {
    end_task();
  } else {
    calls::unmapping_all(caller(cpu), end_task);
  }
  // Only now, since the task may be preempted while it closes what its mappings held.
  placement[task].life = Life::exited;
  scheduler_.leave(task);
  return 0;
}

std::int64_t Processes::rename(unsigned cpu, TaskIndex task, std::string_view name, bool is_exec) {
  if (!become(cpu, task)) {
    return -ESRCH;
  }
  return machine_.announce(cpu, call::Rename{name, is_exec}, [&] {
    return cpus_.call(cpu, entries().rename, {pass(cpu, name), is_exec ? 1U : 0U});
  });
}

std::int64_t Processes::map(unsigned cpu, TaskIndex task, const pmusim_region& region) {
  if (!become(cpu, task)) {
    return -ESRCH;
  }
  machine_.driver.write(machine_.driver.buffer(cpu), &region, sizeof region);
  bool has_met_failure = false;
  return machine_.announce(cpu, call::Map{region, has_met_failure}, [&] {
    return call_noting_failure(cpus_, cpu, entries().map, {machine_.driver.buffer(cpu)},
                               has_met_failure);
  });
}

// Its code is where the steps' work has its addresses.
std::int64_t Processes::map_a_program(unsigned cpu, TaskIndex task) {
  constexpr std::uint64_t kSize = 1U << 24;
  static constexpr pmusim_region kCode{.start = Cpus::kFirstUserIp,
                                       .size = kSize,
                                       .protection = PROT_READ | PROT_EXEC,
                                       .device = 1,
                                       .inode = 1,
                                       .name = "/program"};
  static constexpr pmusim_region kData{
      .start = kCode.start + kSize, .size = kSize, .protection = PROT_READ | PROT_WRITE};
  const std::int64_t result = map(cpu, task, kCode);
  return result < 0 ? result : map(cpu, task, kData);
}

std::int64_t Processes::setuid(unsigned cpu, TaskIndex task) {
  if (!become(cpu, task)) {
    return -ESRCH;
  }
  const std::int64_t result = cpus_.call(cpu, entries().setuid);
  machine_.placement[task].is_privileged = false;
  return result;
}

std::int64_t Processes::mkdir(unsigned cpu, CgroupIndex cgroup) {
  const Cgroup& made = machine_.setup.scenario.cgroups[cgroup];
  bool has_met_failure = false;
  const std::int64_t result =
      machine_.announce(cpu, call::MakeCgroup{made.path, has_met_failure}, [&] {
        return call_noting_failure(cpus_, cpu, entries().mkdir,
                                   {cgroup, made.parent, pass(cpu, made.path)}, has_met_failure);
      });
  if (result >= 0) {
    machine_.placement.set_cgroup(cgroup, true);
  }
  return result;
}

std::int64_t Processes::rmdir(unsigned cpu, CgroupIndex cgroup) {
  Placement& placement = machine_.placement;
  const std::vector<Cgroup>& cgroups = machine_.setup.scenario.cgroups;

  for (std::size_t task = 0; task < placement.task_count(); ++task) {
    const Life life = placement[task].life;
    // One that has exited leaves its cgroup when it is switched out.
    if (life != Life::unborn && placement[task].cgroup == cgroup &&
        (life != Life::exited || placement.is_running(task) ||
         placement.previous_task_on(placement.last_cpu(task)) == task)) {
      return -EBUSY;
    }
  }
  for (std::size_t other = 1; other < cgroups.size(); ++other) {
    if (cgroups[other].parent == cgroup && placement.has_cgroup(other)) {
      return -EBUSY;
    }
  }
  placement.set_cgroup(cgroup, false);
  return cpus_.call(cpu, entries().rmdir, {cgroup});
}

std::int64_t Processes::move(unsigned cpu, TaskIndex task, CgroupIndex cgroup) {
  Placement& placement = machine_.placement;

  if (!placement.is_alive(task) || !placement.has_cgroup(cgroup)) {
    return placement.is_alive(task) ? -ENOENT : -ESRCH;
  }
  return machine_.announce(cpu, call::Move{task}, [&] {
    const std::int64_t result = cpus_.call(cpu, entries().move, {Placement::pid(task), cgroup});
    placement[task].cgroup = result < 0 ? placement[task].cgroup : cgroup;
    return result;
  });
}

}  // namespace pmusim
