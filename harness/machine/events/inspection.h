#pragma once

#include <cstdint>
#include <span>

#include "harness/machine/events/record_format.h"
#include "harness/machine/view.h"

// Looks through what the driver gives user space for words that should not be there, and for
// flaws of format.
namespace pmusim {

// `words` is a whole record of the event's ring, from its header on.
SampleParts inspect_record(const MachineView& machine, EventIndex event, unsigned cpu,
                           std::span<const std::uint64_t> words);
void inspect_read(const MachineView& machine, EventIndex event, unsigned cpu,
                  std::span<const std::uint64_t> words);
void inspect_user_page(const MachineView& machine, EventIndex event, unsigned cpu,
                       const perf_event_mmap_page& page);

}  // namespace pmusim
