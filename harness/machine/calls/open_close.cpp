#include "harness/machine/calls/open_close.h"

#include <algorithm>
#include <cerrno>
#include <utility>

#include "harness/machine/calls/inheritance.h"
#include "harness/machine/events/counter_owners.h"
#include "harness/machine/events/event_encoder.h"
#include "harness/machine/events/facts.h"

namespace pmusim::calls {
namespace {

std::int64_t call_open(const Caller& caller, NewEvent opens, bool is_enabled) {
  Driver& driver = caller.machine.driver;
  const Event& written = caller.machine.event(opens.event);
  const std::uint64_t group_fd = opens.leader != opens.event ? caller.fd_of(opens.leader) : ~0ULL;
  if (driver.is_plain()) {
    driver.write(caller.buffer(), &caller.machine.events.encoded(opens.event).plain,
                 sizeof(pmusim_request_to_open));
    return caller.cpus.call(caller.cpu, caller.entries().open_plain,
                            {caller.buffer(), group_fd, is_enabled ? 1U : 0U},
                            record::Entry::system_call, opens);
  }
  if (written.is_watchdog) {
    return caller.cpus.call(
        caller.cpu, caller.entries().open_watchdog,
        {caller.pass_attributes(opens.event, is_enabled), written.cpu.value_or(0)},
        record::Entry::system_call, opens);
  }
  if (written.cgroup) {
    return caller.cpus.call(caller.cpu, caller.entries().open_in_cgroup,
                            {caller.pass_attributes(opens.event, is_enabled), *written.cgroup,
                             written.cpu.value_or(0), group_fd},
                            record::Entry::system_call, opens);
  }
  return caller.cpus.call(caller.cpu, caller.entries().open,
                          {caller.pass_attributes(opens.event, is_enabled),
                           written.task ? std::uint64_t{Placement::pid(*written.task)} : ~0ULL,
                           written.cpu ? std::uint64_t{*written.cpu} : ~0ULL, group_fd},
                          record::Entry::system_call, opens);
}

// Like perf, opens a member of a weak group by itself if the group has no room for it.
std::int64_t open_in_group(const Caller& caller, EventIndex event, bool is_enabled) {
  const Machine& machine = caller.machine;
  const Event& written = machine.event(event);
  const std::int64_t fd = call_open(caller, {event, written.leader.value_or(event)}, is_enabled);
  if (fd != -EINVAL || !written.leader ||
      !(written.weak_group || machine.event(*written.leader).weak_group)) {
    return fd;
  }
  machine.emit(caller.cpu,
               record::Note{written.name + " does not fit its weak group, and runs alone"});
  return call_open(caller, {event, event}, is_enabled);
}

// A program says in the user page where the area lies, and then maps it.
std::int64_t map_aux_area(const Caller& caller, EventIndex event, std::uint64_t first_page) {
  Machine& machine = caller.machine;
  const std::uint64_t pages = machine.event(event).aux_pages.value_or(0);
  const std::array place = {first_page * Rings::kPageBytes, pages * Rings::kPageBytes};
  machine.driver.write(
      machine.events[event].ring.user_page + offsetof(perf_event_mmap_page, aux_offset), &place,
      sizeof(place));
  const std::int64_t result = caller.cpus.call(caller.cpu, caller.entries().mmap_aux,
                                               {caller.fd_of(event), first_page, pages});
  if (result >= 0 && machine.events[event].is_open()) {
    machine.rings.attach_aux(event, machine.driver.load<pmusim_mapping>(result));
  }
  return result;
}

// `enter_driver` returns the descriptor.
template <typename Body>
std::int64_t open_with(const Caller& caller, EventIndex event, bool is_enabled, Body enter_driver) {
  Machine& machine = caller.machine;
  machine.events[event].file.is_in_transit = true;
  return caller.holding(machine.event(event).leader.value_or(event), [&] {
    return machine.announce(caller.cpu, call::Open{event}, [&] {
      const TaskIndex owner = machine.placement.task_on(caller.cpu);
      const std::int64_t fd = enter_driver();
      EventState& own = machine.events[event];
      own.is_enabled = is_enabled && fd >= 0;
      own.file = {.fd = std::max<std::int64_t>(fd, -1),
                  .owner = machine.event(event).is_watchdog ? std::nullopt : std::optional(owner),
                  .holders = own.file.holders};
      return fd;
    });
  });
}

}  // namespace

void add_event(Machine& machine, EventIndex event, EncodedEvent encoded) {
  disown_counters(machine, event);
  machine.events.add(event, std::move(encoded));
  machine.listener->event_added(event);
}

void note_created(Machine& machine, unsigned cpu, NewEvent created, const Arguments& words) {
  const auto [handle, count, baseline, lost] = words;
  const EventIndex event = created.event;
  disown_counters(machine, event);
  machine.events.create(event, created.leader, handle);
  machine.listener->event_created(event);
  machine.watches.add(count, event, WatchedStore::Field::count);
  machine.watches.add(baseline, event, WatchedStore::Field::baseline);
  machine.watches.add(lost, event, WatchedStore::Field::lost);
  EventState& own = machine.events[event];
  own.id = machine.status_of(event).id;
  own.count = count != 0 ? std::optional<std::uint64_t>(0) : std::nullopt;
  if (!own.asked && machine.facts(event).is_hardware()) {
    own.asked = EventEncoder::selector_for(machine.setup.profile, machine.events.encoded(event),
                                           machine.status_of(event).config);
  }
  machine.emit(cpu, record::Opened{event});
}

std::int64_t open(const Caller& caller, EventIndex event, bool is_enabled) {
  Machine& machine = caller.machine;
  caller.cpus.fibers().wait_until([&] {
    return !machine.events[event].file.is_in_transit && !caller.cpus.is_in_driver(caller.cpu);
  });
  if (machine.events[event].is_open()) {
    return -EEXIST;
  }
  const Event& written = machine.event(event);
  const std::vector<Unmodelled> unmodelled = machine.events.encoded(event).unmodelled;
  const auto has = [&](Unmodelled::Fate fate) {
    return std::ranges::count(unmodelled, fate, &Unmodelled::fate) != 0;
  };
  const auto note_unmodelled = [&] {
    for (const Unmodelled& feature : unmodelled) {
      machine.omissions.note(feature.what, written.name);
    }
  };
  const auto leave_out = [&] {
    note_unmodelled();
    machine.omissions.leave_out(event);
    return -EOPNOTSUPP;
  };
  if (has(Unmodelled::Fate::unusable) ||
      (written.leader && machine.omissions.is_left_out(*written.leader))) {
    return leave_out();
  }
  if (written.leader && !machine.events[*written.leader].has_descriptor()) {
    return -EBADF;
  }
  std::int64_t fd = -1;
  try {
    fd = open_with(caller, event, is_enabled,
                   [&] { return open_in_group(caller, event, is_enabled); });
  } catch (const Inconclusive&) {
    // The feature tells the user more than the name of the kernel service that it led to.
    note_unmodelled();
    throw;
  }
  if (fd < 0) {
    return fd == -EOPNOTSUPP && has(Unmodelled::Fate::refused) ? leave_out() : fd;
  }
  note_unmodelled();
  const bool needs_ring =
      (written.is_sampling() || machine.facts(event).is_sampling || written.aux_pages) &&
      !written.is_watchdog && !machine.driver.is_plain();
  const std::uint64_t failures = caller.cpus.failures.state.delivered;
  const std::int64_t result = needs_ring ? mmap(caller, event, ring_data_pages(written)) : 0;
  if (result < 0 && caller.cpus.failures.state.delivered != failures) {
    close(caller, event);  // as perf does, so that the step can be made again
  }
  return result;
}

std::int64_t open_verbatim(const Caller& caller, EventIndex event, const Arguments& arguments) {
  const NewEvent opens{event, caller.machine.event(event).leader.value_or(event)};
  return open_with(caller, event, caller.machine.attr(event).disabled == 0, [&] {
    return caller.cpus.call(caller.cpu, caller.entries().open, arguments,
                            record::Entry::system_call, opens);
  });
}

std::int64_t mmap(const Caller& caller, EventIndex event, std::uint64_t data_pages) {
  Machine& machine = caller.machine;
  if (!caller.can_use(event)) {
    return -EBADF;
  }
  return caller.holding(event, [&] {
    const std::int64_t result =
        caller.cpus.call(caller.cpu, caller.entries().mmap, {caller.fd_of(event), 1 + data_pages});
    if (result >= 0 && machine.events[event].is_open()) {
      machine.rings.attach(event, caller.cpu, machine.driver.load<pmusim_mapping>(result));
      if (machine.facts(event).has_aux_area && !machine.events[event].ring.aux.pages) {
        return map_aux_area(caller, event, 1 + data_pages);
      }
    }
    return result;
  });
}

std::int64_t dup(const Caller& caller, EventIndex event) {
  return caller.can_use(event) ? ++caller.machine.events[event].file.descriptors
                               : std::int64_t{-EBADF};
}

std::int64_t close_descriptor(const Caller& caller, EventIndex event) {
  if (!caller.can_use(event)) {
    return -EBADF;
  }
  EventState& own = caller.machine.events[event];
  return --own.file.descriptors == 0 && own.ring.mapped_by.empty() ? close(caller, event) : 0;
}

std::int64_t close(const Caller& caller, EventIndex event) {
  Machine& machine = caller.machine;
  caller.cpus.wait_until_free(caller.cpu);
  if (!machine.events[event].is_open()) {
    return -EBADF;
  }
  const std::uint64_t fd = std::exchange(machine.events[event].file.fd, -1);
  machine.events[event].file.is_in_transit = true;
  machine.announce(caller.cpu, call::Close{event}, [&] {
    caller.cpus.call(caller.cpu, caller.entries().close, {fd});
    // The kernel frees the event when the last call that holds it returns.
    caller.cpus.fibers().wait_until([&] { return machine.events[event].file.holders == 0; });
    for (const EventIndex child : std::vector(machine.events[event].children)) {
      free_copy(machine, child);
    }
    machine.listener->event_freed(event, machine.events.free(event));
    return 0;
  });
  machine.watches.forget(event);
  machine.rings.detach(event);
  if (const std::optional<EventIndex> output = std::exchange(machine.events[event].output, {})) {
    std::erase(machine.events[*output].ring.other_writers, event);
  }
  machine.events[event].handle = 0;
  machine.events[event].file.is_in_transit = false;
  return 0;
}

}  // namespace pmusim::calls
