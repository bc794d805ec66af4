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
    case Subject::counter:
      return "on no counter";
    case Subject::page:
      return "not mapped";
    default:
      return "not a register of this CPU";
  }
}

}  // namespace

Expectations::Expectations(const Rig& rig, Books& books, const Cpus& cpus, const SystemCalls& calls,
                           Settings& settings)
    : rig_(rig), books_(books), cpus_(cpus), calls_(calls), settings_(settings) {}

std::optional<std::uint64_t> Expectations::page_field(const step::Expect::Entry& entry) const {
  const Address page = books_.rings.state[entry.event].user_page;
  const PageField& field = entry.page_field;
  std::uint64_t value = 0;
  if (page == 0 || !rig_.driver.read(page + field.offset, &value, field.size)) {
    return std::nullopt;
  }
  return field.bit ? value >> *field.bit & 1 : value;
}

std::optional<std::uint64_t> Expectations::value_of(unsigned cpu,
                                                    const step::Expect::Entry& entry) const {
  const EventIndex event = entry.event;
  switch (entry.subject) {
    case Subject::count:
      return books_.ledger.account(event).count;
    case Subject::read:
      return calls_.state[event].last_read;
    case Subject::samples:
      return books_.rings.state[event].samples_drained;
    case Subject::lost:
      return books_.rings.state[event].lost;
    case Subject::truth:
      return books_.ledger.best_truth(event);
    case Subject::counter: {
      const std::optional<model::CounterId>& counter = books_.ledger.account(event).counter;
      const bool has_it = counter && books_.ledger.status_of(event).cpu >= 0;
      return has_it ? std::optional<std::uint64_t>(counter->index) : std::nullopt;
    }
    case Subject::throttled:
      return books_.ledger.status_of(event).throttled;
    case Subject::page:
      return page_field(entry);
    case Subject::nmis:
      return cpus_.state.totals.nmis;
    case Subject::msr_reads:
      return cpus_.state.totals.msr_reads;
    case Subject::msr_writes:
      return cpus_.state.totals.msr_writes;
    case Subject::value:
      return cpus_.state.cpus[cpu].last_value;
    case Subject::cpuid:
      return rig_.platform.cpuid(cpu, entry.address, entry.subleaf)[entry.cpuid_word];
    case Subject::apic:
      return rig_.platform.read_apic(cpu, entry.address);
    case Subject::memory:
      return rig_.driver.load<std::uint64_t>(entry.address);
    default:
      return rig_.platform.peek_msr(cpu, rig_.setup.registers(entry.detail).front());
  }
}

void Expectations::fail(unsigned cpu, const step::Expect::Entry& entry,
                        const std::string& found) const {
  const std::string text =
      fmt::format("{} is {}, expected {}", entry.key.text, found, entry.spelling);
  rig_.emit(cpu,
            record::Unexpected{
                entry.subject <= Subject::page ? std::optional(entry.event) : std::nullopt, text});
}

void Expectations::check_setting(unsigned cpu, const step::Expect::Entry& entry) {
  const std::string text = settings_.read(
      cpu, entry.subject == Subject::sysctl ? PMUSIM_SYSCTL : PMUSIM_SYSFS, entry.detail);
  char* end = nullptr;
  const std::uint64_t number = std::strtoull(text.c_str(), &end, 0);
  if (text != entry.spelling && (text.empty() || *end != '\0' || !is_within(entry, number))) {
    fail(cpu, entry, in_quotes(text));
  }
}

void Expectations::check(unsigned cpu, const step::Expect::Entry& entry) {
  if (books_.omissions.has_left_out_events()) {
    return;
  }
  if (entry.subject == Subject::sysctl || entry.subject == Subject::sysfs) {
    check_setting(cpu, entry);
    return;
  }
  const std::optional<std::uint64_t> value = value_of(cpu, entry);
  if (!value) {
    fail(cpu, entry, std::string(why_absent(entry.subject)));
  } else if (!is_within(entry, *value)) {
    fail(cpu, entry,
         entry.subject >= Subject::value ? fmt::format("{:#x}", *value)
         : entry.is_signed || entry.page_field.is_signed
             ? std::to_string(static_cast<std::int64_t>(*value))
             : count_text(*value));
  }
}

}  // namespace pmusim
