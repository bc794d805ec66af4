#include "harness/machine/calls/reads.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <iterator>
#include <utility>
#include <vector>

#include "harness/machine/events/inspection.h"

namespace pmusim::calls {
namespace {

// Most programs give a read no more room than it needs. A group's size can change during the call.
std::uint64_t room_for(std::uint64_t format) {
  const bool is_known = format < PERF_FORMAT_MAX && (format & PERF_FORMAT_GROUP) == 0;
  return is_known ? (1 + std::popcount(format)) * sizeof(std::uint64_t) : Driver::kBufferBytes / 2;
}

// `earlier` has what each of the group had lost when the call began.
void check_losses(const Caller& caller, const ReadResult& result,
                  std::span<const std::uint64_t> earlier) {
  const Machine& machine = caller.machine;
  for (std::size_t index = 0; index < result.losses.size(); ++index) {
    const auto [event, lost] = result.losses[index];
    const record::Range truth{earlier[index], machine.events[event].ring.without_room};
    // One that was closed and opened again meanwhile has begun afresh.
    if (truth.low <= truth.high && !truth.holds(lost)) {
      const std::string flaw =
          fmt::format("says that {} records were lost, but {} were", lost, truth.high);
      machine.emit(caller.cpu, record::Malformed{event, "a read", flaw});
    }
  }
}

std::int64_t read_group(const Caller& caller, EventIndex event, std::uint64_t most_bytes) {
  Machine& machine = caller.machine;
  const std::uint64_t format = machine.events.encoded(event).attributes.attr.read_format;
  const std::vector<EventIndex> group =
      (format & PERF_FORMAT_GROUP) != 0 ? machine.events.with_members(machine.events[event].leader)
                                        : std::vector{event};
  ReadResult result;
  return machine.announce(caller.cpu, call::Read{group, result}, [&] {
    std::vector<std::uint64_t> losses;
    if ((format & PERF_FORMAT_LOST) != 0) {
      std::ranges::transform(group, std::back_inserter(losses), [&](EventIndex member) {
        return machine.events[member].ring.without_room;
      });
    }
    const std::int64_t size = caller.cpus.call(
        caller.cpu, caller.entries().read,
        {caller.fd_of(event), caller.buffer(), std::min(most_bytes, room_for(format))});
    if (size > 0 && machine.events[event].is_open()) {
      std::vector<std::uint64_t> returned(size / sizeof(std::uint64_t));
      machine.driver.read(caller.buffer(), returned.data(), returned.size() * sizeof(returned[0]));
      inspect_read(machine, event, caller.cpu, returned);
      Words words(returned);
      // A member that has joined meanwhile may stand in the place of one that has left.
      const bool has_new_member =
          group.size() > 1 &&
          std::ranges::any_of(machine.events.group_of(event), [&](EventIndex member) {
            return std::ranges::count(group, member) == 0;
          });
      decode_read(words, format, event, has_new_member ? std::span<const EventIndex>() : group,
                  result);
      check_losses(caller, result, losses);
    }
    for (const record::GroupValue& member : result.values) {
      machine.events[member.event].file.last_read = member.value;
    }
    return size;
  });
}

// It leads its group, and waits for a counter while its task runs on that CPU.
bool awaits_turn(const Machine& machine, EventIndex event, unsigned cpu) {
  const TaskIndex task = machine.placement.task_on(cpu);
  return machine.facts(event).only_task == task && machine.events[event].leader == event &&
         machine.event(event).cpu.value_or(cpu) == cpu &&
         machine.placement.previous_task_on(cpu) == task && machine.status_of(event).turn_ms != 0;
}

// By perf_event_open(2), time_enabled has gained what the time stamp counter has since the page was
// written, and so has time_running if the event has a counter. Later on, the rounding of the page's
// multiplier would show.
void add_times_of_page(const Machine& machine, EventIndex event, unsigned cpu, ReadResult& result) {
  constexpr model::Cycle kLongestExact = model::Cycle{1} << 31;
  const auto page = machine.driver.load<perf_event_mmap_page>(machine.events[event].ring.user_page);
  const bool gains = page.index != 0 ? !result.values.empty() : awaits_turn(machine, event, cpu);
  if (gains && page.cap_user_time != 0 && page.lock % 2 == 0 && page.time_shift < 64 &&
      machine.now() < kLongestExact) {
    const std::uint64_t gained =
        page.time_offset + (machine.now() * page.time_mult >> page.time_shift);
    result.time_enabled = page.time_enabled + gained;
    result.time_running = page.time_running + (page.index != 0 ? gained : 0);
  }
}

}  // namespace

std::int64_t read(const Caller& caller, EventIndex event, std::uint64_t most_bytes) {
  return caller.can_use(event)
             ? caller.holding(event, [&] { return read_group(caller, event, most_bytes); })
             : -EBADF;
}

std::int64_t poll(const Caller& caller, EventIndex event) {
  if (!caller.can_use(event)) {
    return -EBADF;
  }
  return caller.holding(event, [&] {
    return caller.machine.announce(caller.cpu, call::Poll{event}, [&] {
      const std::int64_t result =
          caller.cpus.call(caller.cpu, caller.entries().poll, {caller.fd_of(event)});
      caller.machine.events[event].file.last_poll = result;
      return result;
    });
  });
}

std::int64_t fasync(const Caller& caller, EventIndex event, bool is_on) {
  if (!caller.can_use(event)) {
    return -EBADF;
  }
  return caller.holding(event, [&] {
    caller.machine.emit(caller.cpu, record::Listening{event, false});
    const std::int64_t result = caller.cpus.call(caller.cpu, caller.entries().fasync,
                                                 {caller.fd_of(event), is_on ? 1U : 0U});
    if (is_on && result >= 0) {
      caller.machine.emit(caller.cpu, record::Listening{event, true});
    }
    return result;
  });
}

std::int64_t rdpmc(const Caller& caller, const step::Call& step, const Place& place) {
  Machine& machine = caller.machine;
  const unsigned cpu = caller.cpu;
  const EventIndex event = step.event;
  caller.cpus.wait_until_free(cpu);
  const RingBuffer& ring = machine.events[event].ring;
  if (std::ranges::count(ring.mapped_by, machine.placement.process_on(cpu)) == 0) {
    throw InputError(
        place, fmt::format("the task on CPU {} has not mapped {}; add an `mmap` step there", cpu,
                           machine.facts(event).name));
  }
  const Arguments arguments = {ring.user_page, caller.buffer(),
                               step.cpu_field ? *step.cpu_field : ~0ULL, cpu};
  ReadResult result;
  machine.announce(cpu, call::Read{{&event, 1}, result, true}, [&] {
    const Address reader = caller.entries().read_user_page;
    if (caller.cpus.call(cpu, reader, arguments, record::Entry::user_code) != 0) {
      result.values = {{event, machine.driver.load<std::uint64_t>(caller.buffer())}};
    }
    add_times_of_page(machine, event, cpu, result);
    if (result.values.empty()) {
      return 0;  // the page says to use read()
    }
    const bool faulted = std::exchange(caller.cpus.state.cpus[cpu].has_user_fault, false);
    machine.events[event].file.last_read =
        faulted ? std::nullopt : std::optional(result.values[0].value);
    return faulted ? -EFAULT : 0;
  });
  return result.values.empty() ? read(caller, event) : 0;
}

}  // namespace pmusim::calls
