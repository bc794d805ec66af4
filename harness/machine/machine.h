#pragma once

#include <string>
#include <vector>

#include "harness/machine/driver.h"
#include "harness/machine/events/rings.h"
#include "harness/machine/events/watches.h"
#include "harness/machine/listener.h"
#include "harness/machine/view.h"

namespace pmusim {

// What a machine needs of real programs, whose events and tasks no scenario lists.
class Programs {
 public:
  virtual ~Programs() = default;

  // Adds Setup::inherited() of these to the table.
  virtual EventIndex add_copy(Machine& machine, EventIndex event, TaskIndex task,
                              std::optional<EventIndex> leader) = 0;
  virtual void remove_copy(Machine& machine, EventIndex copy) = 0;
  virtual bool have_memory() const = 0;  // not so for those that use the C library
  // As much of the task's memory as is mapped from there on, up to that size.
  virtual std::string read_memory(TaskIndex task, Address address, std::size_t size) = 0;
};

// What every part of execution works with: the driver, the model, and the state of the events.
struct Machine final : MachineView {
  struct State {
    Placement placement;
    std::vector<EventState> events;
    std::vector<std::vector<CounterUse>> counters;
    Watches::State watches;
    Omissions omissions;
    Allowances allowances;
  };

  Machine(const Setup& scenario_setup, Driver& loaded, model::Platform& hardware)
      : MachineView(scenario_setup), driver(loaded), platform(hardware) {}

  State save() const {
    return {placement, events.save(), counters, watches.save(), omissions, allowances};
  }
  void restore(const State& saved) {
    placement = saved.placement;
    events.restore(saved.events);
    counters = saved.counters;
    watches.restore(saved.watches);
    omissions = saved.omissions;
    allowances = saved.allowances;
  }

  pmusim_event_status status_of(EventIndex event) const override {
    return driver.status_of(events[event].handle);
  }
  std::uint64_t max_sample_rate() const override { return driver.max_sample_rate(); }
  bool shows_skid_address() const override { return driver.shows_skid_address(); }
  bool has_real_memory() const override { return programs != nullptr && programs->have_memory(); }
  int paranoia() const override { return driver.paranoia(); }
  bool allows_user_rdpmc(unsigned cpu) const override { return platform.allows_user_rdpmc(cpu); }
  model::Cycle now() const override { return platform.now(); }
  model::CounterView counter(model::CounterId id) const override { return platform.counter(id); }
  unsigned pmis_in_flight(unsigned cpu) const override { return platform.pmis_in_flight(cpu); }
  bool awaits_pmi(unsigned cpu) const override {
    return pmis_in_flight(cpu) > 0 || platform.nmi_ready(cpu);
  }
  model::TopdownSlots topdown(unsigned cpu) const override { return platform.topdown(cpu); }
  model::BranchTrail branches(unsigned cpu) const override { return platform.branches(cpu); }
  std::uint64_t odometer(unsigned cpu, model::FreeCounter counter) const override {
    return platform.odometer(cpu, counter);
  }
  unsigned rmid(unsigned cpu) const override { return platform.rmid(cpu); }
  model::rdt::Traffic cpu_traffic(unsigned cpu) const override { return platform.cpu_traffic(cpu); }
  model::rdt::Traffic rmid_traffic(unsigned domain, unsigned rmid) const override {
    return platform.rmid_traffic(domain, rmid);
  }
  std::uint64_t occupancy(unsigned domain, unsigned rmid) const override {
    return platform.occupancy(domain, rmid);
  }

  // Runs `body`, which returns the call's result, and announces its beginning and its end.
  template <typename Body>
  std::int64_t announce(unsigned cpu, const call::Any& call, Body body) {
    const call::Ended ended = listener->call_began(cpu, call);
    const std::int64_t result = body();
    ended(result);
    return result;
  }

  Driver& driver;
  model::Platform& platform;
  ExecutionListener* listener = nullptr;
  Programs* programs = nullptr;
  Rings rings{*this};
  Watches watches{*this};
  Omissions omissions;
};

}  // namespace pmusim
