#include "harness/machine/steps/scheduler.h"

#include <algorithm>
#include <cerrno>
#include <iterator>
#include <vector>

#include "harness/machine/cpu/guests.h"
#include "harness/machine/driver_options.h"
#include "harness/machine/events/breakpoints.h"

namespace pmusim {

void Scheduler::boot() {
  const model::Profile& profile = machine_.setup.profile;
  set_options(machine_.driver, machine_.setup.scenario.options);
  machine_.driver.prepare(
      {.frequency_hz = machine_.setup.choices.frequency_hz,
       .cpus = machine_.setup.scenario.cpu_count,
       .threads_per_core = profile.threads_per_core,
       .threads_per_l3 = profile.threads_per_l3,
       .microcode = profile.microcode,
       .l3_bytes = profile.l3_bytes,
       .threads_per_die = std::min(profile.threads_per_die, machine_.setup.scenario.cpu_count),
       .dies_per_package = profile.dies_per_package,
       .has_fred = machine_.setup.choices.has_fred,
       .uses_bts = machine_.setup.optional_drivers.has(OptionalDriver::bts),
       .uses_breakpoints = machine_.setup.optional_drivers.has(OptionalDriver::breakpoints)});
  Placement& placement = machine_.placement;
  for (std::size_t task = 0; task < placement.task_count(); ++task) {
    if (machine_.setup.forked_tasks.contains(task)) {
      placement[task].life = Placement::Life::unborn;
      continue;
    }
    cpus_.call(0, machine_.driver.entries().create_task,
               {Placement::pid(task), placement.last_cpu(task)});
  }
  if (const std::int64_t result = cpus_.call(0, machine_.driver.entries().boot); result < 0) {
    throw Inconclusive{"the driver failed to bring up a CPU: " + errno_name(-result)};
  }
}

void Scheduler::switch_here(unsigned cpu, TaskIndex next) {
  cpus_.wait_for_window(cpu, true);
  exit_guest(cpus_, cpu);
  Placement& placement = machine_.placement;
  const TaskIndex previous = placement.task_on(cpu);
  if (previous == next || !placement.can_run(next)) {
    return;
  }
  if (placement.is_leaving(cpu) || !placement.is_online(cpu)) {
    throw Inconclusive{"no task can be switched to a CPU that is going offline"};
  }
  const bool migrates = placement.last_cpu(next) != cpu;
  machine_.announce(cpu, call::SwitchOut{previous, next}, [&] {
    placement.begin_switch(cpu, next);
    return machine_.announce(cpu, call::SwitchIn{previous, next, migrates}, [&] {
      cpus_.enter(cpu, record::Entry::system_call, machine_.driver.entries().switch_task,
                  {Placement::pid(next)});
      placement.end_switch(cpu);
      return 0;
    });
  });
  ++cpus_.state.cpus[cpu].user_ip;
  cpus_.interrupts.take(cpu);
}

// Other CPUs can move the task during any wait, so each is followed by a fresh look.
void Scheduler::switch_to(unsigned cpu, TaskIndex task) {
  const Placement& placement = machine_.placement;
  const bool preempts = cpus_.is_in_driver(cpu);
  const auto is_elsewhere = [&] {
    const unsigned last = placement.last_cpu(task);
    return last != cpu &&
           (placement.task_on(last) == task || placement.previous_task_on(last) == task);
  };
  do {
    while (is_elsewhere()) {
      const unsigned last = placement.last_cpu(task);
      cpus_.fibers().wait_until([&] { return !cpus_.is_in_driver(last) || !is_elsewhere(); });
      if (placement.task_on(last) == task) {
        switch_here(last, placement.own_task(last));
      }
    }
    // Preempt only if the step set out to. No later step would switch back to any other call.
    if (preempts) {
      cpus_.wait_for_window(cpu, true);
    } else {
      cpus_.wait_until_free(cpu);
    }
    exit_guest(cpus_, cpu);
  } while (is_elsewhere());
  switch_here(cpu, task);
}

void Scheduler::leave(TaskIndex task) {
  const Placement& placement = machine_.placement;
  const unsigned cpu = placement.last_cpu(task);
  cpus_.fibers().wait_until(
      [&] { return !cpus_.is_in_driver(cpu) || !placement.is_running(task); });
  if (placement.task_on(cpu) == task) {
    switch_here(cpu, placement.own_task(cpu));
  }
}

std::int64_t Scheduler::set_online(unsigned controller, const step::Hotplug& hotplug) {
  Placement& placement = machine_.placement;
  if (placement.is_online(hotplug.cpu) == hotplug.online) {
    return 0;
  }
  const std::optional<unsigned> survivor = placement.lowest_online(hotplug.cpu);
  if (!survivor) {
    return -EBUSY;
  }
  stop_guest(cpus_, hotplug.cpu);
  cpus_.wait_until_free(hotplug.cpu);
  switch_here(hotplug.cpu, placement.own_task(hotplug.cpu));

  std::vector<EventIndex> events;
  machine_.for_each_event_on(hotplug.cpu, [&](EventIndex event) { events.push_back(event); });
  // Another CPU can open one meanwhile.
  std::ranges::copy_if(machine_.events.of_cpu(hotplug.cpu), std::back_inserter(events),
                       [&](EventIndex event) { return !machine_.events[event].exists; });
  const unsigned cpu = controller != hotplug.cpu ? controller : *survivor;
  return machine_.announce(cpu, call::Hotplug{events}, [&] {
    placement.set_leaving(hotplug.cpu, !hotplug.online);
    const std::int64_t result = cpus_.call(cpu, machine_.driver.entries().set_online,
                                           {hotplug.cpu, hotplug.online ? 1U : 0U});
    placement.set_leaving(hotplug.cpu, false);
    if (result >= 0) {
      placement.set_online(hotplug.cpu, hotplug.online);
      if (!hotplug.online) {
        machine_.platform.go_offline(hotplug.cpu);
        cpus_.catch_up();
      }
      std::ranges::for_each(events, [this](EventIndex event) { detach_if_stranded(event); });
    }
    return result;
  });
}

// An event that no online CPU can serve ends for good, and leaves its group.
void Scheduler::detach_if_stranded(EventIndex event) {
  if (machine_.events[event].task) {
    return;
  }
  for (unsigned cpu = 0; cpu < machine_.setup.scenario.cpu_count; ++cpu) {
    if (machine_.placement.is_online(cpu) &&
        std::ranges::count(machine_.events.of_cpu(cpu), event) != 0) {
      return;
    }
  }
  if (EventState& own = machine_.events[event]; own.exists) {
    own.is_detached = true;
    own.leader = event;
    own.group = {event};
    machine_.listener->event_detached(event);
  }
}

void Scheduler::cause_page_fault(unsigned cpu, EventIndex event) {
  const bool is_major = machine_.attr(event).config == PERF_COUNT_SW_PAGE_FAULTS_MAJ;
  cpus_.wait_until_free(cpu);
  machine_.announce(cpu, call::PageFault{is_major}, [&] {
    return cpus_.call(cpu, machine_.driver.entries().page_fault,
                      {cpus_.state.cpus[cpu].user_ip, is_major ? 1U : 0U});
  });
}

void Scheduler::touch_breakpoint(unsigned cpu, EventIndex event) {
  const model::MemoryAccess access = access_for(machine_.attr(event));
  const bool is_user = is_of_user(access);
  cpus_.wait_until_free(cpu);
  machine_.announce(cpu, call::Access{access}, [&] {
    const unsigned hits = machine_.platform.breakpoints_hit_by(cpu, access);
    const std::uint64_t ip = access.kind == model::MemoryAccess::Kind::execute ? access.address
                             : is_user ? cpus_.state.cpus[cpu].user_ip
                                       : Cpus::kKernelText;
    return hits == 0 ? 0
                     : cpus_.call(cpu, machine_.driver.entries().debug_trap,
                                  {ip, is_user ? 1U : 0U, hits});
  });
}

}  // namespace pmusim
