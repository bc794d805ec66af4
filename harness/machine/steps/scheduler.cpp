#include "harness/machine/steps/scheduler.h"

#include <cerrno>

#include "harness/machine/driver_options.h"

namespace pmusim {

Scheduler::Scheduler(const Rig& rig, Books& books, Cpus& cpus)
    : rig_(rig), books_(books), cpus_(cpus) {}

void Scheduler::boot() {
  const model::Profile& profile = rig_.setup.profile;
  set_options(rig_.driver, rig_.setup.scenario.options);
  rig_.driver.prepare({.frequency_hz = rig_.setup.choices.frequency_hz,
                       .cpus = rig_.setup.scenario.cpu_count,
                       .threads_per_core = profile.threads_per_core,
                       .threads_per_l3 = profile.threads_per_l3,
                       .microcode = profile.microcode,
                       .l3_bytes = profile.l3_bytes});
  const Placement& placement = books_.placement();
  for (std::size_t task = 0; task < placement.task_count(); ++task) {
    cpus_.call(0, rig_.driver.entries().create_task,
               {Placement::pid(task), placement.last_cpu(task)});
  }
  if (const std::int64_t result = cpus_.call(0, rig_.driver.entries().boot); result < 0) {
    throw Inconclusive{"the driver failed to bring up a CPU: " + errno_name(-result)};
  }
}

void Scheduler::switch_here(unsigned cpu, TaskIndex next) {
  cpus_.wait_for_window(cpu, true);
  Placement& placement = books_.placement();
  const TaskIndex previous = placement.task_on(cpu);
  if (previous == next) {
    return;
  }
  if (placement.is_leaving(cpu) || !placement.is_online(cpu)) {
    throw Inconclusive{"no task can be switched to a CPU that is going offline"};
  }
  const bool migrates = placement.last_cpu(next) != cpu;
  std::vector<EventIndex> affected;
  for (const TaskIndex task : {previous, next}) {
    const std::span<const EventIndex> events = books_.demand.events_of_task(task);
    affected.insert(affected.end(), events.begin(), events.end());
  }
  const model::Cycle since = rig_.now();
  const auto tell_driver = [&] {
    books_.demand.change(affected, [&] {
      cpus_.enter(cpu, record::Entry::system_call, rig_.driver.entries().switch_task,
                  {Placement::pid(next)});
      placement.end_switch(cpu);
    });
  };
  books_.ledger.count_context_switch(cpu, [&] {
    placement.begin_switch(cpu, next);
    if (migrates) {
      books_.ledger.count_migration(cpu, tell_driver);
    } else {
      tell_driver();
    }
  });
  ++cpus_.state.cpus[cpu].user_ip;
  books_.auditor.note_stops(affected, cpu, since);
  cpus_.take_interrupts(cpu);
}

// Other CPUs can move the task during any wait, so each is followed by a fresh look.
void Scheduler::switch_to(unsigned cpu, TaskIndex task) {
  const Placement& placement = books_.placement();
  const bool preempts = cpus_.is_in_driver(cpu);
  const auto is_elsewhere = [&] {
    const unsigned last = placement.last_cpu(task);
    return last != cpu &&
           (placement.task_on(last) == task || placement.previous_task_on(last) == task);
  };
  do {
    while (is_elsewhere()) {
      const unsigned last = placement.last_cpu(task);
      cpus_.strands().wait_until([&] { return !cpus_.is_in_driver(last) || !is_elsewhere(); });
      if (placement.task_on(last) == task) {
        switch_here(last, placement.own_task(last));
      }
    }
    // Nobody would switch back to a system call that has begun here meanwhile.
    if (preempts) {
      cpus_.wait_for_window(cpu, true);
    } else {
      cpus_.wait_until_free(cpu);
    }
  } while (is_elsewhere());
  switch_here(cpu, task);
}

std::int64_t Scheduler::set_online(unsigned controller, const step::Hotplug& hotplug) {
  Placement& placement = books_.placement();
  if (placement.is_online(hotplug.cpu) == hotplug.online) {
    return 0;
  }
  const std::optional<unsigned> survivor = placement.lowest_online(hotplug.cpu);
  if (!survivor) {
    return -EBUSY;
  }
  cpus_.wait_until_free(hotplug.cpu);
  switch_here(hotplug.cpu, placement.own_task(hotplug.cpu));

  std::vector<EventIndex> affected;
  books_.demand.for_each_event_on(hotplug.cpu,
                                  [&](EventIndex event) { affected.push_back(event); });
  const unsigned cpu = controller != hotplug.cpu ? controller : *survivor;
  const model::Cycle since = rig_.now();
  std::int64_t result = 0;
  // Another CPU can open one meanwhile.
  std::vector<EventIndex> exposed = affected;
  std::ranges::copy_if(
      books_.demand.events_of_cpu(hotplug.cpu), std::back_inserter(exposed),
      [&](EventIndex event) { return !books_.demand.state.wishes[event].is_open; });
  books_.demand.change(exposed, [&] {
    placement.set_leaving(hotplug.cpu, !hotplug.online);
    result =
        cpus_.call(cpu, rig_.driver.entries().set_online, {hotplug.cpu, hotplug.online ? 1U : 0U});
    placement.set_leaving(hotplug.cpu, false);
    if (result >= 0) {
      placement.set_online(hotplug.cpu, hotplug.online);
      books_.demand.detach_stranded(exposed);
    }
  });
  books_.auditor.note_stops(affected, cpu, since);
  return result;
}

void Scheduler::cause_page_fault(unsigned cpu, EventIndex event) {
  const bool is_major = rig_.event(event).attributes.attr.config == PERF_COUNT_SW_PAGE_FAULTS_MAJ;
  cpus_.wait_until_free(cpu);
  books_.ledger.count_page_fault(cpu, is_major, [&] {
    cpus_.call(cpu, rig_.driver.entries().page_fault,
               {cpus_.state.cpus[cpu].user_ip, is_major ? 1U : 0U});
  });
}

}  // namespace pmusim
