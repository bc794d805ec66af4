#include "harness/machine/calls/ioctls.h"
#include "harness/machine/events/sample_format.h"

#include <cerrno>
#include <utility>
#include <vector>

namespace pmusim::calls {
namespace {

std::int64_t call_ioctl(const Caller& caller, const step::Ioctl& request) {
  std::uint64_t argument =
      request.argument_event ? caller.fd_of(*request.argument_event) : request.argument;
  if (request.request == PERF_EVENT_IOC_PERIOD || request.request == PERF_EVENT_IOC_ID) {
    caller.machine.driver.write(caller.buffer(), &argument, sizeof(argument));
    argument = caller.buffer();
  } else if (request.request == PERF_EVENT_IOC_MODIFY_ATTRIBUTES) {
    argument = caller.pass_attributes(request.event, true);
  }
  return caller.cpus.call(caller.cpu, caller.entries().ioctl,
                          {caller.fd_of(request.event), request.request, argument});
}

template <typename Body>
std::int64_t enable_or_disable(const Caller& caller, const call::EnableOrDisable& change,
                               Body enter_driver) {
  return caller.machine.announce(caller.cpu, change, [&] {
    const std::int64_t result = enter_driver();
    for (const EventIndex event : change.targets) {
      bool& is_enabled = caller.machine.events[event].is_enabled;
      is_enabled = result >= 0 ? change.enables : is_enabled;
    }
    return result;
  });
}

std::int64_t set_output(const Caller& caller, const step::Ioctl& request) {
  const EventIndex target = request.argument_event.value_or(request.event);
  Machine& machine = caller.machine;
  const EventIndex event = request.event;
  if (machine.facts(event).is_trace() || machine.facts(target).is_trace()) {
    throw Inconclusive{"not modelled: a trace that shares its ring"};
  }
  const bool is_followed = target != event && !machine.events[event].is_enabled &&
                           !machine.events[event].output && !machine.events[target].output &&
                           can_tell_apart(machine.attr(event), machine.attr(target));
  machine.events[target].ring.is_shared |= target != event && !is_followed;
  const auto lose_track = [&] {
    for (const EventIndex unseen : machine.events.with_children({event, target})) {
      machine.emit(caller.cpu, record::Unfollowed{unseen});
    }
  };
  // Its first sample may come before the call returns.
  const bool may_write = !is_followed && machine.facts(event).is_sampling;
  if (may_write && machine.events[event].ring.mapped_by.empty()) {
    lose_track();
  }
  const std::int64_t result = caller.holding(target, [&] { return call_ioctl(caller, request); });
  if (result < 0) {
    return result;
  }
  if (const std::optional<EventIndex> former = std::exchange(machine.events[event].output, {})) {
    std::erase(machine.events[*former].ring.other_writers, event);
    machine.events[*former].ring.is_shared = true;
  }
  if (is_followed) {
    machine.events[event].output = target;
    machine.events[target].ring.other_writers.push_back(event);
    // Each writer has its own idea of when to wake the reader.
    machine.emit(caller.cpu, record::Mapped{target, 0, 0});
  } else if (may_write) {
    lose_track();
  }
  return result;
}

std::int64_t dispatch_ioctl(const Caller& caller, const step::Ioctl& request) {
  Machine& machine = caller.machine;
  const bool is_refresh = request.request == PERF_EVENT_IOC_REFRESH;
  const bool is_for_group = (request.argument & PERF_IOC_FLAG_GROUP) != 0 && !is_refresh;
  const std::vector<EventIndex> targets = machine.events.with_children(
      is_for_group ? machine.events.with_members(machine.events[request.event].leader)
                   : std::vector{request.event});
  const auto enter_driver = [&] { return call_ioctl(caller, request); };
  // The attributes that it is given say that it is enabled.
  const bool is_modified = request.request == PERF_EVENT_IOC_MODIFY_ATTRIBUTES &&
                           machine.facts(request.event).is_breakpoint;
  switch (is_modified ? PERF_EVENT_IOC_ENABLE : request.request) {
    case PERF_EVENT_IOC_ENABLE:
    case PERF_EVENT_IOC_DISABLE:
    case PERF_EVENT_IOC_REFRESH:
      return enable_or_disable(caller,
                               {.targets = targets,
                                .named = request.event,
                                .enables = request.request != PERF_EVENT_IOC_DISABLE,
                                .limit = is_refresh ? request.argument : 0,
                                .is_for_group = is_for_group},
                               enter_driver);
    case PERF_EVENT_IOC_RESET:
      for (const EventIndex target : targets) {
        machine.events[target].count_of_children = 0;
      }
      return machine.announce(caller.cpu, call::Reset{targets, request.event}, enter_driver);
    case PERF_EVENT_IOC_PERIOD:
      return machine.announce(caller.cpu, call::SetPeriod{request.event, request.argument},
                              enter_driver);
    case PERF_EVENT_IOC_SET_OUTPUT:
      return set_output(caller, request);
    default:
      return enter_driver();
  }
}

}  // namespace

std::int64_t ioctl(const Caller& caller, const step::Ioctl& request) {
  return caller.can_use(request.event)
             ? caller.holding(request.event, [&] { return dispatch_ioctl(caller, request); })
             : -EBADF;
}

std::int64_t prctl(const Caller& caller, bool enables) {
  caller.cpus.wait_until_free(caller.cpu);
  const EventTable& events = caller.machine.events;
  std::vector<EventIndex> owned;
  for (std::size_t event = 0; event < events.size(); ++event) {
    if (events[event].is_open() &&
        events[event].file.owner == caller.machine.placement.task_on(caller.cpu)) {
      owned.push_back(event);
    }
  }
  owned = events.with_children(std::move(owned));
  return enable_or_disable(caller, {.targets = owned, .enables = enables}, [&] {
    return caller.cpus.call(caller.cpu, caller.entries().prctl, {enables ? 1U : 0U});
  });
}

std::int64_t recycle_rmid(const Caller& caller, const step::RecycleRmid& recycle) {
  if (caller.entries().recycle_rmid == 0) {
    throw Inconclusive{"not modelled: pmusim_recycle_rmid"};
  }
  if (!caller.can_use(recycle.from) || (recycle.to && !caller.can_use(*recycle.to))) {
    return -EBADF;
  }
  return caller.machine.announce(caller.cpu, recycle, [&] {
    return caller.cpus.call(
        caller.cpu, caller.entries().recycle_rmid,
        {caller.fd_of(recycle.from), recycle.to ? caller.fd_of(*recycle.to) : ~0ULL});
  });
}

}  // namespace pmusim::calls
