#pragma once

#include <optional>
#include <vector>

#include "harness/machine/events/event_table.h"
#include "harness/machine/placement.h"
#include "harness/machine/setup.h"
#include "harness/records/records.h"
#include "model/platform/platform.h"

namespace pmusim {

// A hardware counter that the driver has touched.
struct CounterUse {
  model::CounterId counter;
  std::optional<EventIndex> owner;
  bool is_running = false;
  // Set if the counter was written while stopped. Its owner is not known until it starts.
  std::optional<record::Entry> written_in;
};

// The machine as an onlooker sees it: execution's tables, and questions to the driver and the model
// that change neither. The oracle is given nothing else, so its tests need no driver.
class MachineView {
 public:
  explicit MachineView(const Setup& scenario_setup)
      : setup(scenario_setup),
        placement(setup.scenario),
        events(setup),
        counters(setup.scenario.cpu_count + 1),
        allowances(setup.strict) {}
  virtual ~MachineView() = default;

  // All false and zero once the driver has freed the event.
  virtual pmusim_event_status status_of(EventIndex event) const = 0;
  // The sysctl perf_event_max_sample_rate; 0 if the driver has none.
  virtual std::uint64_t max_sample_rate() const = 0;
  // Whether the kernel is older than the one that began to hide its addresses after skid.
  virtual bool shows_skid_address() const = 0;
  virtual bool has_real_memory() const { return false; }  // of programs that run under `exec`
  virtual int paranoia() const = 0;                       // the sysctl perf_event_paranoid

  // As in model::Platform.
  virtual bool allows_user_rdpmc(unsigned cpu) const = 0;
  virtual model::Cycle now() const = 0;
  virtual model::CounterView counter(model::CounterId id) const = 0;
  virtual unsigned pmis_in_flight(unsigned cpu) const = 0;
  virtual bool awaits_pmi(unsigned cpu) const = 0;  // one is in flight, or waits to be taken
  virtual model::TopdownSlots topdown(unsigned cpu) const = 0;
  virtual model::BranchTrail branches(unsigned cpu) const = 0;
  virtual std::uint64_t odometer(unsigned cpu, model::FreeCounter counter) const = 0;
  virtual unsigned rmid(unsigned cpu) const = 0;
  virtual model::rdt::Traffic cpu_traffic(unsigned cpu) const = 0;
  virtual model::rdt::Traffic rmid_traffic(unsigned domain, unsigned rmid) const = 0;
  virtual std::uint64_t occupancy(unsigned domain, unsigned rmid) const = 0;

  const Event& event(EventIndex index) const { return setup.scenario.events[index]; }
  const perf_event_attr& attr(EventIndex index) const { return event(index).attributes.attr; }
  const record::EventFacts& facts(EventIndex index) const { return setup.facts[index]; }

  // Whether it takes one of the counters that tell a guest from its host.
  bool is_on_core(EventIndex index) const {
    return facts(index).has_counter() && !facts(index).is_ibs() &&
           events.encoded(index).unit == model::Unit::core;
  }

  // Whether the task is in that cgroup, or in one below it.
  bool is_in(TaskIndex task, CgroupIndex cgroup) const {
    CgroupIndex own = placement[task].cgroup;
    while (own > cgroup) {
      own = setup.scenario.cgroups[own].parent;
    }
    return own == cgroup;
  }

  // The member of the event's family that the CPU's task has, or else the event itself.
  EventIndex relative_on(unsigned cpu, EventIndex event) const {
    if (events[event].children.empty()) {
      return event;
    }
    // During a switch, the task that is leaving may still have the counter.
    const std::optional<EventIndex> old =
        events.relative_in(placement.previous_task_on(cpu), event);
    return old && events[*old].is_running && events[*old].counter->instance == cpu
               ? *old
               : events.relative_in(placement.task_on(cpu), event).value_or(event);
  }

  // Visits the events that exist for the CPU, and then those for its task.
  template <typename Visit>
  void for_each_event_on(unsigned cpu, Visit visit) const {
    for (const auto list : {events.of_cpu(cpu), events.of_task(placement.task_on(cpu))}) {
      for (const EventIndex index : list) {
        if (events[index].exists) {
          visit(index);
        }
      }
    }
  }

  // Whether that would visit the event.
  bool is_on(unsigned cpu, EventIndex index) const {
    const EventState& own = events[index];
    const unsigned sharers = events.encoded(index).sharers;
    return own.exists && !own.is_retired &&
           (own.task ? own.task == placement.task_on(cpu)
                     : event(index).cpu.value_or(0) / sharers == cpu / sharers);
  }

  void emit(unsigned cpu, const record::Record& record) const { emit({now(), cpu}, record); }
  void emit(const record::Stamp& stamp, const record::Record& record) const {
    for (record::Sink* sink : sinks) {
      sink->take(stamp, record);
    }
  }

  const Setup& setup;
  Placement placement;
  EventTable events;
  std::vector<std::vector<CounterUse>> counters;  // by CPU; shared ones in an extra, last list
  Allowances allowances;
  std::vector<record::Sink*> sinks;
};

}  // namespace pmusim
