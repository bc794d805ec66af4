#include "harness/machine/steps/system_calls.h"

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

std::int64_t SystemCalls::holding(EventIndex event, const std::function<std::int64_t()>& call) {
  ++state[event].holders;
  const std::int64_t result = call();
  // If a `close` waits, the event has just been freed, and the books must learn of it at once.
  if (--state[event].holders == 0 && state[event].is_in_transit) {
    cpus_.strands().let_waiters_run();
  }
  return result;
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
  state[event].is_in_transit = true;
  return holding(rig_.event(event).leader.value_or(event), [&] {
    std::int64_t fd = -1;
    books_.demand.change(affected_by_opening(event), [&] {
      fd = call();
      books_.demand.state.wishes[event].is_enabled = is_enabled && fd >= 0;
    });
    state[event] = {.fd = std::max<std::int64_t>(fd, -1), .holders = state[event].holders};
    return fd;
  });
}

std::int64_t SystemCalls::open(unsigned cpu, EventIndex event, bool is_enabled) {
  const Event& written = rig_.event(event);
  cpus_.strands().wait_until(
      [&] { return !state[event].is_in_transit && !cpus_.is_in_driver(cpu); });
  if (is_open(event)) {
    return -EEXIST;
  }
  Omissions& omissions = books_.omissions;
  const auto has = [&](Unmodelled::Fate fate) {
    return std::ranges::count(encoded_[event].unmodelled, fate, &Unmodelled::fate) != 0;
  };
  const auto note_unmodelled = [&] {
    for (const Unmodelled& feature : encoded_[event].unmodelled) {
      omissions.note(feature.what, written.name);
    }
  };
  const auto leave_out = [&] {
    note_unmodelled();
    omissions.leave_out(event);
    return -EOPNOTSUPP;
  };
  if (has(Unmodelled::Fate::unusable) ||
      (written.leader && omissions.is_left_out(*written.leader))) {
    return leave_out();
  }
  if (written.leader && !is_open(*written.leader)) {
    return -EBADF;
  }
  const auto call = [&] {
    const std::int64_t first = call_open(cpu, {event, written.leader.value_or(event)}, is_enabled);
    if (first != -EINVAL || !written.leader ||
        !(written.weak_group || rig_.event(*written.leader).weak_group)) {
      return first;
    }
    rig_.emit(
        cpu, record::Note{rig_.facts(event).name + " does not fit its weak group, and runs alone"});
    return call_open(cpu, {event, event}, is_enabled);
  };
  std::int64_t fd = -1;
  try {
    fd = open_by(event, is_enabled, call);
  } catch (const Inconclusive&) {
    // The feature tells the user more than the name of the kernel service that it led to.
    note_unmodelled();
    throw;
  }
  if (fd < 0) {
    return fd == -EOPNOTSUPP && has(Unmodelled::Fate::refused) ? leave_out() : fd;
  }
  note_unmodelled();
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
  cpus_.wait_until_free(cpu);
  return holding(event, [&] {
    const std::int64_t result = cpus_.call(cpu, rig_.driver.entries().mmap,
                                           {fd_of(event), 1 + books_.rings.data_pages(event)});
    if (result >= 0 && is_open(event)) {
      const Address head = books_.rings.attach(event, books_.placement().task_on(cpu),
                                               rig_.driver.load<pmusim_mapping>(result));
      books_.watches.add(head, event, Watches::Field::head);
    }
    return result;
  });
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
  state[event].is_in_transit = true;
  const std::vector<EventIndex> affected = with_members(event);
  const model::Cycle since = rig_.now();
  // The ring is unmapped before the event stops, so the last samples have nowhere to go.
  rig_.emit(cpu, record::Closing{event, books_.demand.is_maybe_on(event)});
  books_.demand.change(affected, [&] {
    cpus_.call(cpu, rig_.driver.entries().close, {static_cast<std::uint64_t>(fd)});
    // The kernel frees the event when the last call that holds it returns.
    cpus_.strands().wait_until([&] { return state[event].holders == 0; });
    const std::vector<EventIndex> orphans = with_members(event);  // one may have joined meanwhile
    books_.demand.close(event);
    // Allowance "orphaned-metric".
    for (const EventIndex member : orphans) {
      books_.demand.state.wishes[member].is_unknown |=
          member != event && books_.ledger.account(member).metric.has_value();
    }
  });
  books_.auditor.note_stops(affected, cpu, since);
  books_.auditor.settle(event, cpu);
  books_.watches.forget(event);
  books_.rings.detach(event);
  books_.ledger.close(event);
  state[event].is_in_transit = false;
  return 0;
}

}  // namespace pmusim
