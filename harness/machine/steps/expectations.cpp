#include "harness/machine/steps/expectations.h"

#include <fmt/format.h>

#include "harness/records/count_text.h"
#include "harness/support/strings.h"

namespace pmusim {
namespace {

using Subject = step::Expect::Subject;

bool is_within(const step::Expect::Entry& entry, std::uint64_t value) {
  const auto as_signed = [](std::uint64_t bits) { return static_cast<std::int64_t>(bits); };
  if (!entry.low || !entry.high) {
    return false;
  }
  return entry.is_signed ? as_signed(*entry.low) <= as_signed(value) &&
                               as_signed(value) <= as_signed(*entry.high)
                         : *entry.low <= value && value <= *entry.high;
}

std::string_view why_absent(Subject subject) {
  switch (subject) {
    case Subject::read:
    case Subject::value:
      return "not read yet";
    case Subject::poll:
      return "not polled yet";
    case Subject::exited:
      return "in no READ record yet";
    case Subject::counter:
      return "on no counter";
    case Subject::page:
      return "not mapped";
    default:
      return "not a register of this CPU";
  }
}

std::optional<std::uint64_t> page_field(const Machine& machine, const step::Expect::Entry& entry) {
  const Address page = machine.events[entry.event].ring.user_page;
  const PageField& field = entry.page_field;
  std::uint64_t value = 0;
  if (page == 0 || !machine.driver.read(page + field.offset, &value, field.size)) {
    return std::nullopt;
  }
  return field.bit ? value >> *field.bit & 1 : value;
}

std::optional<std::uint64_t> value_of(const Cpus& cpus, unsigned cpu,
                                      const step::Expect::Entry& entry) {
  const Machine& machine = cpus.machine;
  const EventIndex event = entry.event;
  switch (entry.subject) {
    case Subject::count:
      return machine.events.count_with_children(event);
    case Subject::poll:
      return machine.events[event].file.last_poll;
    case Subject::signals:
      return machine.events[event].signals;
    case Subject::exited:
      return machine.events[event].ring.count_of_last_child;
    case Subject::read:
      return machine.events[event].file.last_read;
    case Subject::samples:
      return machine.events[event].ring.samples_drained;
    case Subject::lost:
      return machine.events[event].ring.lost;
    case Subject::counter: {
      const std::optional<model::CounterId>& counter = machine.events[event].counter;
      const bool has_it = counter && machine.status_of(event).cpu >= 0;
      return has_it ? std::optional<std::uint64_t>(counter->index) : std::nullopt;
    }
    case Subject::throttled:
      return machine.status_of(event).throttled;
    case Subject::page:
      return page_field(machine, entry);
    case Subject::nmis:
      return cpus.state.totals.nmis;
    case Subject::msr_reads:
      return cpus.state.totals.msr_reads;
    case Subject::msr_writes:
      return cpus.state.totals.msr_writes;
    case Subject::value:
      return cpus.state.cpus[cpu].last_value;
    case Subject::cpuid:
      return machine.platform.cpuid(cpu, entry.address, entry.subleaf)[entry.cpuid_word];
    case Subject::apic:
      return machine.platform.read_apic(cpu, entry.address);
    case Subject::memory:
      return machine.driver.load<std::uint64_t>(entry.address);
    default:
      return machine.platform.peek_msr(cpu, machine.setup.registers(entry.detail).front());
  }
}

void fail_expectation(const MachineView& machine, unsigned cpu, const step::Expect::Entry& entry,
                      const std::string& found) {
  const std::string text =
      fmt::format("{} is {}, expected {}", entry.key.text, found, entry.spelling);
  machine.emit(
      cpu, record::Unexpected{
               entry.subject <= Subject::page ? std::optional(entry.event) : std::nullopt, text});
}

void check_setting(const MachineView& machine, Settings& settings, unsigned cpu,
                   const step::Expect::Entry& entry) {
  const pmusim_settings space = entry.subject == Subject::sysctl ? PMUSIM_SYSCTL : PMUSIM_SYSFS;
  if (entry.spelling == "present" || entry.spelling == "absent") {
    const std::string found =
        settings.try_read(cpu, space, entry.detail.text) ? "present" : "absent";
    if (found != entry.spelling) {
      fail_expectation(machine, cpu, entry, found);
    }
    return;
  }
  const std::string text = settings.read(cpu, space, entry.detail);
  char* end = nullptr;
  const std::uint64_t number = std::strtoull(text.c_str(), &end, 0);
  if (text != entry.spelling && (text.empty() || *end != '\0' || !is_within(entry, number))) {
    fail_expectation(machine, cpu, entry, in_quotes(text));
  }
}

}  // namespace

void check_expectation(Cpus& cpus, Settings& settings, unsigned cpu,
                       const step::Expect::Entry& entry) {
  if (entry.subject == Subject::sysctl || entry.subject == Subject::sysfs) {
    check_setting(cpus.machine, settings, cpu, entry);
  } else if (entry.subject == Subject::truth) {
    cpus.machine.listener->step_expects_truth(cpu, entry);
  } else {
    compare_with_expectation(cpus.machine, cpu, entry, value_of(cpus, cpu, entry));
  }
}

void compare_with_expectation(const MachineView& machine, unsigned cpu,
                              const step::Expect::Entry& entry,
                              std::optional<std::uint64_t> value) {
  if (!value) {
    fail_expectation(machine, cpu, entry, std::string(why_absent(entry.subject)));
  } else if (!is_within(entry, *value)) {
    fail_expectation(machine, cpu, entry,
                     entry.subject >= Subject::value ? fmt::format("{:#x}", *value)
                     : entry.is_signed || entry.page_field.is_signed
                         ? std::to_string(static_cast<std::int64_t>(*value))
                         : count_text(*value));
  }
}

}  // namespace pmusim
