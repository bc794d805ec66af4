#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "harness/drivers/include/pmusim_driver.h"
#include "harness/machine/placement.h"
#include "harness/scenario/event.h"

// Holds what the driver gives user space to the layouts in perf_event_open(2). Each function
// returns the first flaw, as the end of a sentence, or nothing.
namespace pmusim {

struct KnownOfEvent {
  const EventAttributes& attributes;
  std::uint64_t id;  // what PERF_EVENT_IOC_ID gives
  // Bounds for any time stamp, in nanoseconds.
  std::uint64_t earliest = 0;
  std::uint64_t now = 0;
  const Placement* tasks = nullptr;  // if absent, each task is a process of its own
  bool may_have_children = false;
  bool is_ibs = false;
  bool has_made_up_stack = false;
  bool may_say_kernel = false;  // in a sample's header, whatever its address
};

// What a sample has beyond the fields of record::Sampled. Whatever it lacks is empty.
struct SampleParts {
  using Span = std::span<const std::uint64_t>;

  std::uint16_t misc = 0;
  std::optional<std::uint64_t> ip, address, weight, data_source;
  Span call_chain, branches, user_registers, interrupted_registers;
  Span raw;  // without its first four bytes
};

// `words` is a whole record of the event's ring, from its header on.
std::string_view flaw_of_record(std::span<const std::uint64_t> words, const KnownOfEvent& event,
                                SampleParts& parts);
std::string_view flaw_of_read(std::span<const std::uint64_t> words, const KnownOfEvent& event);

}  // namespace pmusim
