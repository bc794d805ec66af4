// The ioctls and prctl(), and what each changes in the books.
#include <algorithm>
#include <cerrno>
#include <set>

#include "harness/machine/steps/system_calls.h"

namespace pmusim {

std::int64_t SystemCalls::call_ioctl(unsigned cpu, const step::Ioctl& ioctl) {
  cpus_.wait_until_free(cpu);
  std::uint64_t argument = ioctl.argument_event ? fd_of(*ioctl.argument_event) : ioctl.argument;
  if (ioctl.request == PERF_EVENT_IOC_PERIOD || ioctl.request == PERF_EVENT_IOC_ID) {
    rig_.driver.write(rig_.driver.buffer(cpu), &argument, sizeof(argument));
    argument = rig_.driver.buffer(cpu);
  } else if (ioctl.request == PERF_EVENT_IOC_MODIFY_ATTRIBUTES) {
    argument = write_attributes(cpu, ioctl.event, true);
  }
  return cpus_.call(cpu, rig_.driver.entries().ioctl,
                    {fd_of(ioctl.event), ioctl.request, argument});
}

std::uint64_t SystemCalls::switches_of(const std::vector<EventIndex>& events) const {
  std::uint64_t switches = 0;
  for (const EventIndex event : events) {
    switches += books_.demand.state.wishes[event].switches;
  }
  return switches;
}

// A close, or a CPU that goes offline, can part a group before the call has gone through it.
bool SystemCalls::has_surely_reached(const step::Ioctl& ioctl,
                                     const std::vector<EventIndex>& targets,
                                     EventIndex event) const {
  return event == ioctl.event || std::ranges::all_of(targets, [&](EventIndex each) {
           const Event& written = rig_.event(each);
           return is_open(each) && !books_.demand.state.wishes[each].is_detached &&
                  (written.task || !books_.placement().is_leaving(written.cpu.value_or(0)));
         });
}

std::int64_t SystemCalls::switch_on_or_off(unsigned cpu, const Switching& switching) {
  const std::vector<EventIndex>& targets = switching.targets;
  const std::vector<EventIndex>& affected = switching.affected;
  const model::Cycle since = rig_.now();
  std::int64_t result = 0;
  books_.demand.change(affected, [&] {
    const std::uint64_t switches_before = switches_of(targets);
    result = switching.call();
    const bool was_overtaken = switches_of(targets) != switches_before;
    for (const EventIndex event : targets) {
      Demand::Wish& wish = books_.demand.state.wishes[event];
      if (result >= 0) {
        wish.is_enabled = switching.enables;
        // A refreshed event stops itself after so many samples. Of two calls that overlap, either
        // may have been the later.
        state[event].has_limit |= switching.sets_limit;
        // Allowance "orphaned-metric": no call takes it out of its error state.
        const bool is_orphaned = books_.ledger.account(event).metric && wish.leader == event;
        wish.is_unknown =
            ((state[event].has_limit || wish.is_unknown || is_orphaned) && wish.is_enabled) ||
            wish.changes_under_way > 1 || was_overtaken || !switching.has_surely_reached(event);
        ++wish.switches;
      }
    }
  });
  books_.auditor.note_stops(affected, cpu, since);
  for (const EventIndex event : affected) {
    if (!switching.enables) {
      books_.auditor.settle(event, cpu);
    }
  }
  return result;
}

std::int64_t SystemCalls::prctl(unsigned cpu, bool enables, const std::vector<EventIndex>& owned) {
  cpus_.wait_until_free(cpu);
  std::set<EventIndex> affected;
  for (const EventIndex event : owned) {
    std::ranges::copy(with_members(event), std::inserter(affected, affected.end()));
  }
  return switch_on_or_off(
      cpu,
      {.enables = enables,
       .targets = owned,
       .affected = {affected.begin(), affected.end()},
       .call = [&] { return cpus_.call(cpu, rig_.driver.entries().prctl, {enables ? 1U : 0U}); },
       .has_surely_reached = [](EventIndex) { return true; }});
}

// Of calls that overlap, any may have been the last, so the checks get the longest period.
std::int64_t SystemCalls::change_period(unsigned cpu, const step::Ioctl& ioctl) {
  Descriptor& own = state[ioctl.event];
  if (own.period_calls++ == 0) {
    own.longest_period = 0;
  }
  rig_.emit(cpu, record::PeriodChanged{ioctl.event, std::nullopt});
  const std::int64_t result = call_ioctl(cpu, ioctl);
  --own.period_calls;
  if (result >= 0) {
    own.longest_period = std::max(own.longest_period, ioctl.argument);
    rig_.emit(cpu, record::PeriodChanged{ioctl.event, own.longest_period});
  }
  return result;
}

std::int64_t SystemCalls::ioctl(unsigned cpu, const step::Ioctl& ioctl) {
  cpus_.wait_until_free(cpu);
  return is_open(ioctl.event) ? holding(ioctl.event, [&] { return carry_out(cpu, ioctl); })
                              : -EBADF;
}

std::int64_t SystemCalls::carry_out(unsigned cpu, const step::Ioctl& ioctl) {
  const std::vector<EventIndex> targets =
      (ioctl.argument & PERF_IOC_FLAG_GROUP) != 0 && ioctl.request != PERF_EVENT_IOC_REFRESH
          ? with_members(books_.demand.state.wishes[ioctl.event].leader)
          : std::vector{ioctl.event};
  switch (ioctl.request) {
    case PERF_EVENT_IOC_ENABLE:
    case PERF_EVENT_IOC_DISABLE:
    case PERF_EVENT_IOC_REFRESH:
      return switch_on_or_off(
          cpu, {.enables = ioctl.request != PERF_EVENT_IOC_DISABLE,
                .sets_limit = ioctl.request == PERF_EVENT_IOC_REFRESH && ioctl.argument != 0,
                .targets = targets,
                .affected = with_members(targets.front()),
                .call = [&] { return call_ioctl(cpu, ioctl); },
                .has_surely_reached =
                    [&](EventIndex event) { return has_surely_reached(ioctl, targets, event); }});
    case PERF_EVENT_IOC_RESET: {
      for (const EventIndex event : targets) {
        books_.watches.expect_reset(event, cpu);
      }
      const std::int64_t result = call_ioctl(cpu, ioctl);
      books_.watches.finish_resets(
          cpu, [&](EventIndex event) { return has_surely_reached(ioctl, targets, event); });
      return result;
    }
    case PERF_EVENT_IOC_PERIOD:
      return change_period(cpu, ioctl);
    default:
      return holding(ioctl.argument_event.value_or(ioctl.event),
                     [&] { return call_ioctl(cpu, ioctl); });
  }
}

}  // namespace pmusim
