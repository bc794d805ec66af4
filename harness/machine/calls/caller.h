#pragma once

#include <cstdint>
#include <optional>

#include "harness/machine/cpu/cpus.h"

// The system calls on events, made as a user program would make them. Each returns a negative
// errno, or something that is not negative.
namespace pmusim::calls {

// The CPU that makes a system call.
struct Caller {
  Address buffer() const { return machine.driver.buffer(cpu); }
  const Driver::Entries& entries() const { return machine.driver.entries(); }
  std::uint64_t fd_of(EventIndex event) const { return machine.events[event].file.fd; }

  // Waits for the CPU to be free, and says whether the event is open by then.
  bool can_use(EventIndex event) const {
    cpus.wait_until_free(cpu);
    return machine.events[event].has_descriptor();
  }

  // Runs `body` with a reference to the event's file, as between fdget() and fdput().
  template <typename Body>
  std::int64_t holding(EventIndex event, Body body) const {
    ++machine.events[event].file.holders;
    const std::int64_t result = body();
    // If a `close` waits, the event has just been freed, and that must be announced at once.
    EventState::File& file = machine.events[event].file;
    if (--file.holders == 0 && file.is_in_transit) {
      cpus.fibers().let_waiters_run();
    }
    return result;
  }

  // Copies the event's perf_event_attr to the buffer, and returns its address.
  Address pass_attributes(EventIndex event, bool is_enabled) const {
    EventAttributes attributes = machine.events.encoded(event).attributes;
    attributes.attr.size = sizeof(attributes);
    attributes.attr.disabled = is_enabled ? 0 : 1;
    machine.driver.write(buffer(), &attributes, sizeof(attributes));
    return buffer();
  }

  Machine& machine;
  Cpus& cpus;
  unsigned cpu;
};

}  // namespace pmusim::calls
