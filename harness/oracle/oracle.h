#pragma once

#include <map>
#include <vector>

#include "harness/oracle/activity.h"
#include "harness/oracle/branches.h"
#include "harness/oracle/call_series.h"
#include "harness/oracle/count_stores.h"
#include "harness/oracle/counter_events.h"
#include "harness/oracle/excuses.h"
#include "harness/oracle/side_band.h"
#include "harness/oracle/software_events.h"
#include "harness/oracle/traces.h"

namespace pmusim {

// Listens to execution and works out what should have happened. It puts that into the run's
// records, beside what did happen, and the checks in checks/ compare the two.
class Oracle final : public ExecutionListener {
 public:
  struct State {
    Wanted::State wanted;
    std::vector<Ledger::Account> accounts;
    Excuses::State excuses;
    Branches::State branches;
    CallSeries::State series;
  };

  explicit Oracle(const MachineView& machine) : machine_(machine) {}

  const Wanted& wanted() const { return wanted_; }
  const Ledger& ledger() const { return ledger_; }
  State save() const {
    return {wanted_.state, ledger_.accounts, excuses_.state, branches_.state, series_.state};
  }
  void restore(const State& saved);

  void event_added(EventIndex event) override;
  void event_created(EventIndex event) override;
  void event_inherited(EventIndex event, std::optional<EventIndex> from) override;
  void events_swapped(unsigned cpu, EventIndex leaving, EventIndex arriving) override;
  void event_left_group(EventIndex event, std::span<const EventIndex> former_members) override;
  void event_detached(EventIndex event) override {
    wanted_[event].switches_when_detached = wanted_[event].switches;
  }
  void event_freed(EventIndex event, std::span<const EventIndex> former_members) override;
  call::Ended call_began(unsigned cpu, const call::Any& call) override;
  void entry_began(unsigned cpu, record::Entry entry) override {
    activity_.count_entry(entry, 1);
    series_.begin_entry(cpu, entry);
    branches_.forget_latest(cpu);
  }
  void entry_ended(unsigned cpu, const CodeLocation& location, bool is_outermost,
                   bool is_quiet) override {
    activity_.count_entry(location.entry, -1);
    series_.end_entry(cpu, location, is_outermost, is_quiet);
    if (location.entry != record::Entry::nmi) {
      branches_.note_stopped_events(cpu);
    }
    if (machine_.events.has_traces()) {
      traces_.note_unread_areas(cpu);
    }
  }
  void count_will_be_stored(EventIndex event) override { stores_.before_store(event); }
  void stored(const WatchedStore& store) override { stores_.after_store(store); }
  void time_will_pass() override { series_.end(); }
  void work_began(unsigned cpu, bool is_quiet) override {
    series_.end();
    activity_.begin_work(cpu, is_quiet);
    branches_.begin_work(cpu);
  }
  void work_ended(unsigned cpu, const model::Work& work, model::Cycle cycles) override {
    ledger_.charge_traffic(cpu);
    activity_.end_work(cpu, work, cycles);
    if (machine_.events.has_traces()) {
      traces_.end_work(cpu, work);
    }
    if (work.passes_ring_filter) {
      branches_.end_injected_work(cpu);
    } else if (work.ring == model::Ring::kernel) {
      branches_.forget_latest(cpu);  // its branches may have pushed the task's out of the records
    }
  }
  void step_found_counter_stopped(unsigned cpu, EventIndex event) override {
    series_.end();
    activity_.note_missed_step(cpu, event);
  }
  void step_expects_truth(unsigned cpu, const step::Expect::Entry& entry) override;
  void became_quiet(unsigned cpu) override {
    activity_.find_stray_counters(cpu);
    activity_.find_exposed_counters(cpu);
  }
  void observed(const model::Observation& seen, std::optional<EventIndex> owner,
                const CodeLocation& location) override;
  void counter_started(const CounterStart& start, const model::Observation& seen,
                       const CodeLocation& location) override {
    counters_.start(start, seen, location);
  }
  void counter_stopped(EventIndex event, std::uint64_t odometer) override {
    ledger_.as<CounterTruth>(event).stop(odometer);
  }
  void metric_runs_on(EventIndex event, std::optional<unsigned> cpu, bool is_reloaded) override {
    ledger_.as<TopdownTruth>(event).run_on(ledger_.of(event), cpu, is_reloaded);
  }

 private:
  // Each does what is due when the call begins, and returns what is due when it ends.
  call::Ended begin(unsigned cpu, const call::Open& open);
  call::Ended begin(unsigned cpu, const call::Close& close);
  call::Ended begin(unsigned cpu, const call::EnableOrDisable& change);
  call::Ended begin(unsigned cpu, const call::Reset& reset);
  call::Ended begin(unsigned cpu, const call::SetPeriod& set);
  call::Ended begin(unsigned cpu, const call::Read& read);
  call::Ended begin(unsigned cpu, const call::SwitchOut& tasks);
  call::Ended begin(unsigned cpu, const call::SwitchIn& tasks);
  call::Ended begin(unsigned cpu, const call::Hotplug& hotplug);
  call::Ended begin(unsigned cpu, const call::PageFault& fault);
  call::Ended begin(unsigned cpu, const call::Access& access);
  call::Ended begin(unsigned cpu, const call::PmuHandover& handover);
  call::Ended begin_fault(unsigned cpu, const SoftwareEvents::Cause& cause);
  call::Ended begin(unsigned cpu, const step::RecycleRmid& recycle);

  // These are in processes.cpp.
  call::Ended begin(unsigned cpu, const call::Fork& fork);
  call::Ended begin(unsigned cpu, const call::Exec& exec);
  call::Ended begin(unsigned cpu, const call::Exit& exit);
  call::Ended begin(unsigned cpu, const call::Rename& rename);
  call::Ended begin(unsigned cpu, const call::Map& map);
  call::Ended begin(unsigned cpu, const call::Move& move);
  call::Ended begin(unsigned cpu, const call::MakeCgroup& made);
  call::Ended begin(unsigned cpu, const call::Unmap& unmap);
  call::Ended begin(unsigned cpu, const call::Poll& poll);
  call::Ended begin_ending_events(unsigned cpu, TaskIndex task);

  void begin_change(std::span<const EventIndex> events);
  void end_change(std::span<const EventIndex> events);
  void charge_all_traffic();
  std::uint64_t due_so_far(EventIndex event);
  void note_first_limit(EventIndex event, std::uint64_t limit);
  void note_switched(EventIndex event, const call::EnableOrDisable& change, bool was_overtaken);

  const MachineView& machine_;
  Wanted wanted_{machine_};
  Ledger ledger_{machine_, wanted_};
  Activity activity_{machine_, wanted_, ledger_};
  SideBand side_band_{machine_, wanted_};
  Excuses excuses_{machine_, wanted_, ledger_, side_band_};
  CallSeries series_{machine_, wanted_, activity_, excuses_};
  Branches branches_{machine_, wanted_};
  Traces traces_{machine_, wanted_};
  CounterEvents counters_{machine_, ledger_, branches_};
  SoftwareEvents software_{machine_, wanted_, ledger_};
  CountStores stores_{machine_, ledger_};
  struct Changes {
    std::uint64_t switches = 0;
    std::uint64_t periods = 0;
  };
  // Of the parent task's events when each fork that is under way began, by the child task.
  std::map<TaskIndex, std::map<EventIndex, Changes>> changes_at_fork_;
};

}  // namespace pmusim
