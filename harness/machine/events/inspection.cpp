#include "harness/machine/events/inspection.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "harness/drivers/include/pmusim_runtime.h"
#include "harness/machine/events/rings.h"
#include "harness/machine/events/sample_values.h"

namespace pmusim {
namespace {

using Exposure = record::Exposed::Kind;

static_assert(record::kUninitialisedWord == PMUSIM_UNINITIALISED_WORD);

bool is_uninitialised(std::uint64_t word) {
  return word >> 32 == PMUSIM_UNINITIALISED_WORD ||
         static_cast<std::uint32_t>(word) == PMUSIM_UNINITIALISED_WORD;
}

// The machine gives the kernel's instructions addresses in this range.
bool is_kernel_text(std::uint64_t word) {
  return word >= 0xffffffff80000000 && word < 0xffffffffa0000000;
}

KnownOfEvent known_of(const MachineView& machine, EventIndex event) {
  // The conversion of a PEBS record's time stamp rounds down, by more the longer a run has lasted.
  const std::uint64_t mapped =
      machine.setup.nanoseconds(machine.events[machine.events.ring_owner(event)].ring.mapped_at);
  return {machine.events.encoded(event).attributes,
          machine.events[event].id,
          mapped / 2,
          machine.setup.nanoseconds(machine.now()),
          &machine.placement,
          machine.attr(machine.event(event).leader.value_or(event)).inherit != 0 ||
              machine.attr(event).inherit != 0,
          machine.facts(event).is_ibs(),
          !machine.has_real_memory()};
}

}  // namespace

SampleParts inspect_record(const MachineView& machine, EventIndex event, unsigned cpu,
                           std::span<const std::uint64_t> words) {
  const auto header = std::bit_cast<perf_event_header>(words.front());
  const std::uint32_t type = header.type;
  const auto search = [&](Exposure kind, bool (*is_it)(std::uint64_t)) {
    if (const auto found = std::ranges::find_if(words, is_it); found != words.end()) {
      const std::string where = fmt::format(
          "word {} of {}", found - words.begin(),
          type == PERF_RECORD_SAMPLE ? "a sample" : fmt::format("a record of type {}", type));
      machine.emit(cpu, record::Exposed{kind, event, where});
    }
  };
  KnownOfEvent known = known_of(machine, event);
  known.may_say_kernel = type == PERF_RECORD_SAMPLE && machine.facts(event).is_trace() &&
                         machine.allowances.apply(Allowance::trace_sample);
  SampleParts parts;
  const std::string_view flaw = flaw_of_record(words, known, parts);
  if (!machine.events[event].is_open()) {
    return parts;  // its ring has been unmapped
  }
  // The record may then be another event's.
  const bool is_shared = machine.events[machine.events.ring_owner(event)].ring.is_shared;
  if (!flaw.empty() && !is_shared) {
    machine.emit(
        cpu, record::Malformed{event, type == PERF_RECORD_SAMPLE ? "a sample" : "a record", flaw});
  } else if (!is_shared) {
    const std::string wrong = wrong_value_in(parts, known.attributes.attr, machine.facts(event),
                                             machine.has_real_memory());
    if (!wrong.empty()) {
      machine.emit(cpu, record::Malformed{event, "a sample", wrong, true});
    }
  }
  search(Exposure::uninitialised, is_uninitialised);
  // A user who asks for the kernel's call chains or branches, and may have them, is given them.
  const perf_event_attr& attr = machine.attr(event);
  if (type == PERF_RECORD_SAMPLE && !is_shared && attr.exclude_kernel != 0 &&
      ((attr.sample_type & PERF_SAMPLE_CALLCHAIN) == 0 || attr.exclude_callchain_kernel != 0) &&
      !machine.facts(event).branches.has(PERF_SAMPLE_BRANCH_KERNEL) &&
      std::ranges::any_of(words, is_kernel_text)) {
    const bool has_skidded =
        (header.misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL;
    if (!has_skidded || !machine.shows_skid_address() ||
        !machine.allowances.apply(Allowance::skid_address)) {
      search(Exposure::kernel_address, is_kernel_text);
    }
  }
  return parts;
}

void inspect_user_page(const MachineView& machine, EventIndex event, unsigned cpu,
                       const perf_event_mmap_page& page) {
  if (page.data_offset != Rings::kPageBytes ||
      page.data_size != machine.events[event].ring.size_bytes) {
    machine.emit(cpu,
                 record::Malformed{event, "the mapped page", "does not say where its ring is"});
  } else if (page.cap_bit0_is_deprecated == 0 || page.size == 0) {
    machine.emit(cpu, record::Malformed{event, "the mapped page", "does not say what it holds"});
  }
}

void inspect_read(const MachineView& machine, EventIndex event, unsigned cpu,
                  std::span<const std::uint64_t> words) {
  const std::string_view flaw = flaw_of_read(words, known_of(machine, event));
  if (!flaw.empty() && machine.events[event].id != 0) {
    machine.emit(cpu, record::Malformed{event, "a read", flaw});
  }
  if (const auto found = std::ranges::find_if(words, is_uninitialised); found != words.end()) {
    const std::string where = fmt::format("word {} of a read", found - words.begin());
    machine.emit(cpu, record::Exposed{Exposure::uninitialised, event, where});
  }
}

}  // namespace pmusim
