// The two ways to read an event, and what the checks are told of each value.
#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "harness/machine/steps/system_calls.h"

#include "harness/records/excess.h"

namespace pmusim {

SystemCalls::Before SystemCalls::before_read(EventIndex event) const {
  const Demand::Wish& wish = books_.demand.state.wishes[event];
  return {event,
          rig_.now(),
          books_.ledger.truth(event),
          books_.ledger.account(event).zero.low,
          books_.ledger.truth_at_last_record(event),
          books_.demand.nanoseconds(wish.enabled).low,
          books_.demand.nanoseconds(wish.running).low,
          !books_.ledger.account(event).is_running && books_.ledger.is_throttled(event),
          books_.ledger.account(event).unseen};
}

void SystemCalls::note_value(unsigned cpu, const Before& before, std::optional<std::uint64_t> value,
                             bool is_from_page) {
  const record::Range after = books_.ledger.truth(before.event);
  const bool was_reset = books_.ledger.account(before.event).zero.low != before.zero;
  // The truth falls when a reset overlaps the read, and may have climbed back since.
  record::Range truth = {was_reset || after.low < before.truth.low ? 0 : before.truth.low,
                         std::max(after.high, before.truth.low)};
  if (was_reset) {
    // It ran on until that reset.
    truth.high = std::max(truth.high, excess(books_.ledger.total(before.event).high, before.zero));
  }
  const bool is_precise = rig_.facts(before.event).precise_level > 0;
  const std::uint64_t overwritten =
      excess(books_.ledger.account(before.event).unseen, before.unseen);
  if (rig_.facts(before.event).asks_for_reload || is_precise) {
    // The call may have read what a reload then overwrote.
    truth.high = std::max(truth.high, after.high + overwritten);
  }
  if (is_precise) {
    // Or the reload came first, and took from what had been counted when the call began.
    truth.low = excess(truth.low, overwritten);
  }
  if (rig_.facts(before.event).is_level) {
    truth = {std::min(after.low, before.truth.low), std::max(after.high, before.truth.high)};
  }
  state[before.event].last_read = value;
  if (!books_.ledger.account(before.event).is_counted) {
    return;
  }
  const bool was_throttled =
      before.is_throttled ||
      (!books_.ledger.account(before.event).is_running && books_.ledger.is_throttled(before.event));
  rig_.emit(cpu, record::ValueRead{before.event, is_from_page, value, truth,
                                   std::min(truth.low, before.truth_at_last_record), before.cycle,
                                   was_throttled});
}

void SystemCalls::note_times(unsigned cpu, const Before& before, const ReadResult& result) {
  const Demand::Wish& wish = books_.demand.state.wishes[before.event];
  if (result.time_enabled) {
    rig_.emit(cpu,
              record::TimeRead{before.event,
                               false,
                               *result.time_enabled,
                               {before.enabled_ns, books_.demand.nanoseconds(wish.enabled).high}});
  }
  if (result.time_running) {
    rig_.emit(cpu,
              record::TimeRead{before.event,
                               true,
                               *result.time_running,
                               {before.running_ns, books_.demand.nanoseconds(wish.running).high}});
  }
}

std::int64_t SystemCalls::read(unsigned cpu, EventIndex event, std::uint64_t most_bytes) {
  cpus_.wait_until_free(cpu);
  return is_open(event) ? holding(event, [&] { return read_group(cpu, event, most_bytes); })
                        : -EBADF;
}

std::int64_t SystemCalls::read_group(unsigned cpu, EventIndex event, std::uint64_t most_bytes) {
  const std::uint64_t format = encoded_[event].attributes.attr.read_format;
  const std::vector<EventIndex> group = (format & PERF_FORMAT_GROUP) != 0
                                            ? with_members(books_.demand.state.wishes[event].leader)
                                            : std::vector{event};
  std::vector<Before> befores;
  befores.reserve(group.size());
  for (const EventIndex member : group) {
    befores.push_back(before_read(member));
  }
  const Address buffer = rig_.driver.buffer(cpu);
  const std::int64_t size =
      cpus_.call(cpu, rig_.driver.entries().read,
                 {fd_of(event), buffer, std::min(most_bytes, Driver::kBufferBytes / 2)});
  if (size <= 0 || !is_open(event)) {
    return size;
  }
  std::vector<std::uint64_t> returned(size / sizeof(std::uint64_t));
  rig_.driver.read(buffer, returned.data(), returned.size() * sizeof(std::uint64_t));
  Words words(returned);
  ReadResult result;
  decode_read(words, format, event, group, result);
  for (std::size_t member = 0; member < result.values.size(); ++member) {
    note_value(cpu, befores[member], result.values[member].value, false);
  }
  // The times are the leader's, and the event may have become its own meanwhile.
  if (is_open(group.front())) {
    note_times(cpu, befores.front(), result);
  }
  return size;
}

std::int64_t SystemCalls::rdpmc(unsigned cpu, const step::Call& call, const Place& place) {
  cpus_.wait_until_free(cpu);
  const Rings::Ring& ring = books_.rings.state[call.event];
  if (std::ranges::count(ring.mapped_by, books_.placement().task_on(cpu)) == 0) {
    throw InputError(
        place, fmt::format("the task on CPU {} has not mapped {}; add an `mmap` step there", cpu,
                           rig_.facts(call.event).name));
  }
  const Before before = before_read(call.event);
  const Address buffer = rig_.driver.buffer(cpu);
  if (cpus_.call(cpu, rig_.driver.entries().read_user_page,
                 {ring.user_page, buffer, call.cpu_field ? *call.cpu_field : ~0ULL, cpu},
                 record::Entry::user_code) == 0) {
    return read(cpu, call.event);
  }
  const bool faulted = std::exchange(cpus_.state.cpus[cpu].has_user_fault, false);
  note_value(cpu, before,
             faulted ? std::nullopt : std::optional(rig_.driver.load<std::uint64_t>(buffer)), true);
  return 0;
}

}  // namespace pmusim
