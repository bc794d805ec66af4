#include "harness/machine/system_calls.h"

#include <algorithm>
#include <cerrno>
#include <utility>

namespace pmusim {

SystemCalls::SystemCalls(const Rig& rig, Books& books, Cpus& cpus)
    : state(rig.setup.facts.size()),
      rig_(rig),
      books_(books),
      cpus_(cpus),
      opening_(rig.setup.scenario.cpu_count) {
  cpus.on_event_created = [this](unsigned cpu, const Arguments& words) {
    note_created(cpu, words);
  };
}

void SystemCalls::encode(EventEncoder& encoder, EventIndex event) {
  const EncodedEvent& encoded = encoded_[event] = encoder.encode(event);
  books_.ledger.state.accounts[event].asked = encoded.selector;
  books_.demand.add_event(event, encoded.unit, encoded.core_type);
}

void SystemCalls::encode_events(Settings& settings) {
  EventEncoder encoder(rig_, settings);
  encoded_.resize(state.size());
  for (std::size_t event = 0; event < state.size(); ++event) {
    encode(encoder, event);
  }
}

void SystemCalls::encode_event(Settings& settings, EventIndex event) {
  EventEncoder encoder(rig_, settings);
  books_.demand.remove_event(event);
  encode(encoder, event);
}

std::vector<EventIndex> SystemCalls::with_members(EventIndex event) const {
  const std::vector<EventIndex>& group = books_.demand.state.wishes[event].group;
  return group.empty() ? std::vector{event} : group;
}

// A software group stops while it moves to the PMU of its first hardware member.
std::vector<EventIndex> SystemCalls::affected_by_opening(EventIndex event) const {
  const auto is_hardware = [this](EventIndex member) {
    return rig_.facts(member).source == record::EventFacts::Source::counter;
  };
  std::vector<EventIndex> affected;
  if (const std::optional<EventIndex> leader = rig_.event(event).leader;
      leader && is_hardware(event) && std::ranges::none_of(with_members(*leader), is_hardware)) {
    affected = with_members(*leader);
  }
  affected.push_back(event);
  return affected;
}

void SystemCalls::note_created(unsigned cpu, const Arguments& words) {
  const EventIndex event = opening_[cpu].event;
  books_.demand.open(event, opening_[cpu].leader);
  books_.ledger.open(event, words[0]);
  books_.ledger.state.accounts[event].is_counted = words[1] != 0;
  books_.rings.state[event] = {};
  books_.watches.add(words[1], event, Watches::Field::count);
  books_.watches.add(words[2], event, Watches::Field::baseline);
  books_.watches.add(words[3], event, Watches::Field::lost);
  std::optional<model::Selector>& asked = books_.ledger.state.accounts[event].asked;
  if (!asked && rig_.facts(event).source == record::EventFacts::Source::counter) {
    asked = EventEncoder::selector_for(rig_.setup.profile, encoded_[event],
                                       books_.ledger.status_of(event).config);
  }
  rig_.emit(cpu, record::Opened{event});
}

Address SystemCalls::write_attributes(unsigned cpu, EventIndex event, bool is_enabled) {
  EventAttributes attributes = encoded_[event].attributes;
  attributes.attr.size = sizeof(attributes);
  attributes.attr.disabled = is_enabled ? 0 : 1;
  rig_.driver.write(rig_.driver.buffer(cpu), &attributes, sizeof(attributes));
  return rig_.driver.buffer(cpu);
}

std::int64_t SystemCalls::call_open(unsigned cpu, Opening opening, bool is_enabled) {
  const EventIndex event = opening.event;
  opening_[cpu] = opening;
  const Event& written = rig_.event(event);
  const Address buffer = rig_.driver.buffer(cpu);
  const std::uint64_t group_fd = opening.leader != event ? fd_of(opening.leader) : ~0ULL;
  if (rig_.driver.is_plain()) {
    rig_.driver.write(buffer, &encoded_[event].plain, sizeof(pmusim_request_to_open));
    return cpus_.call(cpu, rig_.driver.entries().open_plain,
                      {buffer, group_fd, is_enabled ? 1U : 0U});
  }
  write_attributes(cpu, event, is_enabled);
  return cpus_.call(cpu, rig_.driver.entries().open,
                    {buffer, written.task ? std::uint64_t{Placement::pid(*written.task)} : ~0ULL,
                     written.cpu ? std::uint64_t{*written.cpu} : ~0ULL, group_fd});
}

std::int64_t SystemCalls::open_by(EventIndex event, bool is_enabled,
                                  const std::function<std::int64_t()>& call) {
  std::int64_t fd = -1;
  books_.demand.change(affected_by_opening(event), [&] {
    fd = call();
    books_.demand.state.wishes[event].is_enabled = is_enabled && fd >= 0;
  });
  if (fd >= 0) {
    state[event] = {fd};
  }
  return fd;
}

std::int64_t SystemCalls::open(unsigned cpu, EventIndex event, bool is_enabled) {
  const Event& written = rig_.event(event);
  if (is_open(event)) {
    return -EEXIST;
  }
  if (written.leader && !is_open(*written.leader)) {
    return -EBADF;
  }
  cpus_.wait_until_free(cpu);
  const std::int64_t fd = open_by(event, is_enabled, [&] {
    const std::int64_t first = call_open(cpu, {event, written.leader.value_or(event)}, is_enabled);
    if (first != -EINVAL || !written.leader ||
        !(written.weak_group || rig_.event(*written.leader).weak_group)) {
      return first;
    }
    rig_.emit(
        cpu, record::Note{rig_.facts(event).name + " does not fit its weak group, and runs alone"});
    return call_open(cpu, {event, event}, is_enabled);
  });
  if (fd < 0) {
    return fd;
  }
  return written.is_sampling() && !rig_.driver.is_plain() ? mmap(cpu, event) : 0;
}

std::int64_t SystemCalls::open_verbatim(unsigned cpu, EventIndex event,
                                        const Arguments& arguments) {
  const Event& written = rig_.event(event);
  opening_[cpu] = {event, written.leader.value_or(event)};
  return open_by(event, written.attributes.attr.disabled == 0,
                 [&] { return cpus_.call(cpu, rig_.driver.entries().open, arguments); });
}

std::int64_t SystemCalls::recycle_rmid(unsigned cpu, const step::RecycleRmid& recycle) {
  if (rig_.driver.entries().recycle_rmid == 0) {
    throw Inconclusive{"not modelled: pmusim_recycle_rmid"};
  }
  cpus_.wait_until_free(cpu);
  if (!is_open(recycle.from) || (recycle.to && !is_open(*recycle.to))) {
    return -EBADF;
  }
  TrafficLedger& traffic = books_.ledger.traffic;
  std::vector<EventIndex> affected = traffic.sharers_of(recycle.from);
  if (recycle.to) {
    std::ranges::copy(traffic.sharers_of(*recycle.to), std::back_inserter(affected));
  }
  std::int64_t result = 0;
  books_.demand.change(affected, [&] {
    result = cpus_.call(cpu, rig_.driver.entries().recycle_rmid,
                        {fd_of(recycle.from), recycle.to ? fd_of(*recycle.to) : ~0ULL});
    if (result >= 0) {
      traffic.note_recycling(recycle);
    }
  });
  return result;
}

std::int64_t SystemCalls::mmap(unsigned cpu, EventIndex event) {
  const std::int64_t result = cpus_.call(cpu, rig_.driver.entries().mmap,
                                         {fd_of(event), 1 + books_.rings.data_pages(event)});
  if (result >= 0 && is_open(event)) {
    const Address head = books_.rings.attach(event, books_.placement().task_on(cpu),
                                             rig_.driver.load<pmusim_mapping>(result));
    books_.watches.add(head, event, Watches::Field::head);
  }
  return result;
}

std::int64_t SystemCalls::drain(EventIndex event) {
  if (rig_.driver.is_plain() ? !is_open(event) : books_.rings.state[event].user_page == 0) {
    return -EBADF;
  }
  books_.rings.drain(event);
  return 0;
}

std::int64_t SystemCalls::close(unsigned cpu, EventIndex event) {
  cpus_.wait_until_free(cpu);
  const std::int64_t fd = std::exchange(state[event].fd, -1);
  if (fd < 0) {
    return -EBADF;
  }
  const std::vector<EventIndex> affected = with_members(event);
  const model::Cycle since = rig_.now();
  // The ring is unmapped before the event stops, so the last samples have nowhere to go.
  rig_.emit(cpu, record::Closing{event, books_.demand.is_maybe_on(event)});
  books_.demand.change(affected, [&] {
    cpus_.call(cpu, rig_.driver.entries().close, {static_cast<std::uint64_t>(fd)});
    books_.demand.close(event);
    // Allowance "orphaned-metric".
    for (const EventIndex member : affected) {
      books_.demand.state.wishes[member].is_unknown |=
          member != event && books_.ledger.account(member).metric.has_value();
    }
  });
  books_.auditor.note_stops(affected, cpu, since);
  books_.auditor.settle(event, cpu);
  books_.watches.forget(event);
  books_.rings.detach(event);
  books_.ledger.close(event);
  return 0;
}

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

std::int64_t SystemCalls::switch_on_or_off(unsigned cpu, const step::Ioctl& ioctl,
                                           const std::vector<EventIndex>& targets) {
  const std::vector<EventIndex> affected = with_members(targets.front());
  const model::Cycle since = rig_.now();
  std::int64_t result = 0;
  books_.demand.change(affected, [&] {
    const std::uint64_t switches_before = switches_of(targets);
    result = call_ioctl(cpu, ioctl);
    const bool was_overtaken = switches_of(targets) != switches_before;
    for (const EventIndex event : targets) {
      Demand::Wish& wish = books_.demand.state.wishes[event];
      if (result >= 0) {
        wish.is_enabled = ioctl.request != PERF_EVENT_IOC_DISABLE;
        // A refreshed event stops itself after so many samples. Of two calls that overlap, either
        // may have been the later.
        state[event].has_limit |= ioctl.request == PERF_EVENT_IOC_REFRESH && ioctl.argument != 0;
        wish.is_unknown = ((state[event].has_limit || wish.is_unknown) && wish.is_enabled) ||
                          wish.changes_under_way > 1 || was_overtaken;
        ++wish.switches;
      }
    }
  });
  books_.auditor.note_stops(affected, cpu, since);
  for (const EventIndex event : affected) {
    if (ioctl.request == PERF_EVENT_IOC_DISABLE) {
      books_.auditor.settle(event, cpu);
    }
  }
  return result;
}

// Of calls that overlap, any may have been the last, so the checks get the longest period.
std::int64_t SystemCalls::change_period(unsigned cpu, const step::Ioctl& ioctl) {
  Descriptor& own = state[ioctl.event];
  if (own.period_calls++ == 0) {
    own.longest_period = 0;
  }
  rig_.emit(cpu, record::PeriodChanged{ioctl.event, std::nullopt});
  const std::int64_t result = call_ioctl(cpu, ioctl);
  // The event may have been closed and opened meanwhile.
  own.period_calls -= own.period_calls > 0 ? 1 : 0;
  if (result >= 0) {
    own.longest_period = std::max(own.longest_period, ioctl.argument);
    rig_.emit(cpu, record::PeriodChanged{ioctl.event, own.longest_period});
  }
  return result;
}

std::int64_t SystemCalls::ioctl(unsigned cpu, const step::Ioctl& ioctl) {
  cpus_.wait_until_free(cpu);
  if (!is_open(ioctl.event)) {
    return -EBADF;
  }
  const std::vector<EventIndex> targets =
      (ioctl.argument & PERF_IOC_FLAG_GROUP) != 0 && ioctl.request != PERF_EVENT_IOC_REFRESH
          ? with_members(books_.demand.state.wishes[ioctl.event].leader)
          : std::vector{ioctl.event};
  switch (ioctl.request) {
    case PERF_EVENT_IOC_ENABLE:
    case PERF_EVENT_IOC_DISABLE:
    case PERF_EVENT_IOC_REFRESH:
      return switch_on_or_off(cpu, ioctl, targets);
    case PERF_EVENT_IOC_RESET: {
      for (const EventIndex event : targets) {
        books_.watches.expect_reset(event, cpu);
      }
      const std::int64_t result = call_ioctl(cpu, ioctl);
      books_.watches.finish_resets(cpu);
      return result;
    }
    case PERF_EVENT_IOC_PERIOD:
      return change_period(cpu, ioctl);
    default:
      return call_ioctl(cpu, ioctl);
  }
}

}  // namespace pmusim
