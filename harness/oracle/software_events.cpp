#include "harness/oracle/software_events.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "harness/machine/events/breakpoints.h"

namespace pmusim {
namespace {

bool is_of(const SoftwareEvents::Cause& cause, perf_sw_ids config) {
  const auto* own = std::get_if<perf_sw_ids>(&cause);
  return own != nullptr && *own == config;
}

bool is_a_fault(const SoftwareEvents::Cause& cause) {
  return !is_of(cause, PERF_COUNT_SW_CPU_MIGRATIONS) &&
         !is_of(cause, PERF_COUNT_SW_CONTEXT_SWITCHES) &&
         !is_of(cause, PERF_COUNT_SW_CGROUP_SWITCHES);
}

}  // namespace

bool SoftwareEvents::counts(EventIndex event, const Cause& cause) const {
  const perf_event_attr& attr = machine_.attr(event);
  const record::EventFacts& facts = machine_.facts(event);
  if (const auto* access = std::get_if<model::MemoryAccess>(&cause)) {
    return facts.is_breakpoint && is_watched_by(attr, *access);
  }
  return facts.source == record::EventFacts::Source::software && !facts.is_breakpoint &&
         (attr.config == std::get<perf_sw_ids>(cause) ||
          (is_a_fault(cause) && attr.config == PERF_COUNT_SW_PAGE_FAULTS)) &&
         (is_a_fault(cause) ? attr.exclude_user : attr.exclude_kernel) == 0;
}

SoftwareEvents::Counted SoftwareEvents::would_count(EventIndex event, unsigned cpu) const {
  if (!wanted_.is_maybe_on(event) || !wanted_.sees(event, cpu) ||
      machine_.status_of(event).crowded_out != 0 || wanted_.is_throttled(event)) {
    return Counted::no;
  }
  return wanted_.is_surely_on(event) ? Counted::surely : Counted::maybe;
}

// Whether a group runs on its task's new CPU is up to the switch that is yet to come, if it is
// multiplexed or throttled.
bool SoftwareEvents::awaits_scheduling(EventIndex event) const {
  return wanted_.is_maybe_on(event) &&
         (wanted_.is_throttled(event) || wanted_[event].is_multiplexed);
}

std::uint64_t SoftwareEvents::overflows_of_group(EventIndex event) const {
  std::uint64_t overflows = 0;
  for (const EventIndex member : machine_.events.group_of(event)) {
    overflows += machine_.events[member].overflows;
  }
  return overflows;
}

SoftwareEvents::Occurrences SoftwareEvents::begin(unsigned cpu, const Cause& cause) {
  const bool is_migration = is_of(cause, PERF_COUNT_SW_CPU_MIGRATIONS);
  Occurrences occurrences;
  machine_.for_each_event_on(cpu, [&](EventIndex event) {
    if (!counts(event, cause)) {
      return;
    }
    const Counted counted =
        is_migration && awaits_scheduling(event) ? Counted::maybe : would_count(event, cpu);
    SoftwareTruth& truth = ledger_.as<SoftwareTruth>(event);
    ++truth.occurrences;
    ++truth.in_doubt;
    wanted_[event].was_throttled = false;
    // A context switch is itself a change to the events of its tasks and of cgroups.
    const Event& written = machine_.event(event);
    const std::uint64_t own_change = !is_a_fault(cause) && (written.task || written.cgroup) ? 1 : 0;
    occurrences.push_back({event, counted, wanted_[event].changes_begun + own_change,
                           wanted_.is_throttled(event), overflows_of_group(event),
                           wanted_[event].entries});
  });
  return occurrences;
}

// An occurrence stays in doubt if its event was switched, throttled or restarted meanwhile.
void SoftwareEvents::end(const Occurrences& occurrences) {
  for (const Occurrence& began : occurrences) {
    const Wanted::Entry& now = wanted_[began.event];
    SoftwareTruth& truth = ledger_.as<SoftwareTruth>(began.event);
    if (now.changes_begun != began.changes_begun || truth.in_doubt == 0) {
      continue;
    }
    // If the group was throttled, an overflow shows that it was restarted in between. So may an
    // interrupt, after which the occurrence itself may have throttled it again.
    const bool is_as_it_was =
        wanted_.is_throttled(began.event) == began.was_throttled &&
        (began.was_throttled ? overflows_of_group(began.event) == began.overflows &&
                                   now.entries <= began.entries + 1
                             : !now.was_throttled);
    if (is_as_it_was) {
      truth.occurrences -= began.counted == Counted::no ? 1 : 0;
      truth.in_doubt -= began.counted != Counted::maybe ? 1 : 0;
    }
  }
}

void SoftwareEvents::begin_migration(unsigned cpu) {
  migrations_[cpu] = begin(cpu, PERF_COUNT_SW_CPU_MIGRATIONS);
}

// The migration is counted after the exchange, by the event that the task has then.
// So is a fault in which the task was preempted.
void SoftwareEvents::note_swap(unsigned cpu, EventIndex leaving, EventIndex arriving) {
  for (const auto& fault : faults_) {
    add_doubt(leaving, fault.second);
  }
  if (!migrations_.contains(cpu)) {
    return;
  }
  for (Occurrence& migration : migrations_[cpu]) {
    if (migration.event == arriving) {
      SoftwareTruth& former = ledger_.as<SoftwareTruth>(arriving);
      SoftwareTruth& truth = ledger_.as<SoftwareTruth>(leaving);
      --former.occurrences;
      --former.in_doubt;
      ++truth.occurrences;
      ++truth.in_doubt;
      migration = {leaving,
                   awaits_scheduling(leaving) ? Counted::maybe : migration.counted,
                   wanted_[leaving].changes_begun,
                   wanted_.is_throttled(leaving),
                   overflows_of_group(leaving),
                   wanted_[leaving].entries};
    }
  }
}

void SoftwareEvents::end_migration(unsigned cpu) {
  end(migrations_[cpu]);
  migrations_.erase(cpu);
}

SoftwareEvents::Occurrences SoftwareEvents::begin_fault(unsigned cpu, const Cause& cause) {
  faults_.emplace(cpu, cause);
  return begin(cpu, cause);
}

void SoftwareEvents::add_doubt(EventIndex event, const Cause& cause) {
  if (counts(event, cause)) {
    SoftwareTruth& truth = ledger_.as<SoftwareTruth>(event);
    ++truth.occurrences;
    ++truth.in_doubt;
  }
}

// A switch that is under way may find its tasks in the old cgroups or the new.
void SoftwareEvents::note_move() {
  for (unsigned cpu = 0; cpu < machine_.setup.scenario.cpu_count; ++cpu) {
    if (machine_.placement.previous_task_on(cpu) != machine_.placement.task_on(cpu)) {
      machine_.for_each_event_on(cpu, [&](EventIndex event) {
        if (counts(event, PERF_COUNT_SW_CGROUP_SWITCHES)) {
          add_doubt(event, PERF_COUNT_SW_CGROUP_SWITCHES);
          ++wanted_[event].changes_begun;
        }
      });
    }
  }
}

void SoftwareEvents::note_new_event(EventIndex event) {
  for (const auto& [cpu, cause] : faults_) {
    if (machine_.is_on(cpu, event)) {
      add_doubt(event, cause);
    }
  }
  for (const auto& migration : migrations_) {
    if (machine_.is_on(migration.first, event)) {
      add_doubt(event, PERF_COUNT_SW_CPU_MIGRATIONS);
    }
  }
}

// A fault can be interrupted, so multiplexing may have come first.
void SoftwareEvents::end_fault(unsigned cpu, Occurrences occurrences) {
  std::erase_if(occurrences, [&](const Occurrence& fault) {
    return would_count(fault.event, cpu) != fault.counted;
  });
  end(occurrences);
  faults_.erase(std::prev(faults_.upper_bound(cpu)));
}

}  // namespace pmusim
