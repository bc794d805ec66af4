#include "harness/report/record_text.h"

#include <fmt/format.h>

#include "harness/records/count_text.h"
#include "harness/records/event_facts.h"
#include "harness/records/side_band.h"
#include "harness/support/overloaded.h"
#include "harness/support/strings.h"
#include "model/platform/msr_names.h"

namespace pmusim {

using fmt::format;

std::string_view entry_name(record::Entry entry) {
  constexpr std::string_view kNames[] = {"system call", "interrupt", "tick",
                                         "timer",       "NMI",       "user code"};
  return kNames[static_cast<std::size_t>(entry)];
}

const std::string& RecordText::register_name(std::uint32_t address) {
  std::string& known = register_names_[address];
  if (known.empty()) {
    known = model::msr_name(setup_.profile, address);
  }
  return known;
}

std::string RecordText::access(const record::RegisterAccess& access) {
  using Instruction = record::RegisterAccess::Instruction;
  const char* fault = access.faulted ? " #GP" : "";
  if (access.instruction == Instruction::apic_write) {
    return format("write APIC {:#x} = {:#x}", access.address, access.value);
  }
  if (access.instruction == Instruction::debug_write) {
    return format("write DR{} = {:#x}", access.address, access.value);
  }
  if (access.instruction == Instruction::rdpmc) {
    return format("rdpmc {:#x} = {:#x}{}", access.address, access.value, fault);
  }
  const std::string& named = register_name(access.address);
  if (access.instruction == Instruction::io_read || access.instruction == Instruction::io_write) {
    return format("{} {} {} = {:#x}", access.instruction == Instruction::io_read ? "read" : "write",
                  access.address < model::intel::kPciSpaceEnd ? "PCI" : "MMIO", named,
                  access.value);
  }
  const bool is_address = access.value != 0 && (named == "DS_AREA" || named == "PEBS_BASE");
  // Linux fills in this register's fields one by one, and leaves the rest to chance.
  constexpr std::uint64_t kFieldsOfPebsIndex = 0x07fffff187fffff0;
  const std::uint64_t value =
      named == "PEBS_INDEX" ? access.value & kFieldsOfPebsIndex : access.value;
  return format("{} {} = {}{}", access.instruction == Instruction::wrmsr ? "wrmsr" : "rdmsr", named,
                is_address ? "(an address)" : format("{:#x}", value), fault);
}

std::string RecordText::happening(const record::Happened& happened) const {
  using Kind = model::Observation::Kind;
  const std::string counter = record::counter_name(happened.counter) +
                              (happened.event ? format(" ({})", name(*happened.event)) : "");
  switch (happened.what) {
    case Kind::overflow:
      return format("overflow {}{}", counter, happened.value != 0 ? ", PEBS armed" : "");
    case Kind::branches_sampled:
      return format("BRS has {} branches for {}", happened.value, counter);
    case Kind::pebs_trigger:
      return "PEBS trigger " + counter;
    case Kind::pebs_record:
      return format("PEBS record {}, buffered = {}", counter, happened.value);
    case Kind::pebs_stored:
      return "PEBS record holds";
    case Kind::pebs_snapshot:
      return format("PEBS snapshot {} = {:#x}", counter, happened.value);
    case Kind::pebs_reload:
      return format("reload {} = {:#x}", counter, happened.value);
    case Kind::pebs_skipped:
      return "PEBS buffer full, no record for " + counter;
    case Kind::pebs_threshold:
      return "PEBS threshold reached";
    case Kind::bts_threshold:
      return "BTS threshold reached";
    case Kind::bts_full:
      return "BTS buffer full";
    case Kind::pmi_raised:
      return "PMI raised";
    case Kind::pmi_dropped:
      return "PMI dropped by the masked LVTPC";
    case Kind::nmi_latched:
      return "NMI latched";
    case Kind::nmi_merged:
      return "NMI merged with the latched one";
    case Kind::memory_fault:
      return "DS memory not mapped";
    default:
      return "observed " + counter;
  }
}

std::string RecordText::sample(const record::Sampled& sampled) const {
  std::string text = "sample " + name(sampled.event);
  text += sampled.is_of_guest == true ? " in the guest" : "";
  text += sampled.pid ? format(", pid = {}", *sampled.pid) : "";
  text += sampled.cpu ? format(", cpu = {}", *sampled.cpu) : "";
  text += sampled.period ? format(", period = {}", *sampled.period) : "";
  for (const record::GroupValue& value : sampled.values) {
    text += format(", {} = {}", name(value.event), count_text(value.value));
  }
  return text;
}

std::string RecordText::of(const record::Record& record) {
  using namespace record;
  const auto words = Overloaded{
      [](const StepBegan& step) { return format("step {}: {}", step.number, step.text); },
      [](const StepEnded&) { return std::string("step ends"); },
      [](const Injected&) { return std::string("at the anchor"); },
      [](const Note& note) { return format("note: {}", note.text); },
      [](const Unexpected& unexpected) { return format("unexpected: {}", unexpected.text); },
      [](const Entered& entered) { return std::string(entry_name(entered.entry)); },
      [](const Left& left) { return format("{} returns", entry_name(left.entry)); },
      [this](const RegisterAccess& done) { return access(done); },
      [](const Logged& logged) { return format("printk: {}", trimmed(logged.text)); },
      [](const Trouble& trouble) { return format("trouble: {}", trouble.text); },
      [this](const BaselineStored& store) {
        return format("prev_count {} = {:#x}", name(store.event), store.value);
      },
      [this](const CountStored& store) {
        return format("count {} = {}, truth = {}", name(store.event), count_text(store.after),
                      range_text(store.truth));
      },
      [this](const HeadStored& store) {
        return format("data_head {} = {}", name(store.event), store.after);
      },
      [this](const Sampled& sampled) { return sample(sampled); },
      [this](const LossReported& loss) {
        return format("lost {} = {}", name(loss.event), loss.samples);
      },
      [this](const Happened& happened) { return happening(happened); },
      [this](const Assigned& assigned) {
        return format("{} counts on {}", name(assigned.event), counter_name(assigned.counter));
      },
      [this](const Reading& reading) {
        return format("reading of {} = {:#x}, truth = {}", name(reading.event), reading.value,
                      count_text(reading.truth));
      },
      [this](const Armed& armed) {
        return format("{} overflows in {}", name(armed.event), count_text(armed.distance));
      },
      [this](const PeriodEnded& ended) { return format("period of {} ends", name(ended.event)); },
      [this](const Withdrawn& withdrawn) {
        return format("{} is {}", name(withdrawn.event),
                      withdrawn.is_throttled ? "throttled" : "stopped or restarted");
      },
      [this](const Opened& opened) { return format("{} is created", name(opened.event)); },
      [this](const Closing& closing) { return format("{} is being closed", name(closing.event)); },
      [this](const PeriodChanged& change) {
        return change.period ? format("period of {} = {}", name(change.event), *change.period)
                             : format("period of {} is changing", name(change.event));
      },
      [this](const WasReset& reset) { return format("{} is reset", name(reset.event)); },
      [this](const Worked& worked) {
        return format("work for {}: wanted = {}, counted = {}", name(worked.event),
                      count_text(worked.wanted), count_text(worked.counted));
      },
      [this](const Mapped& mapped) {
        return format("{} is mapped, watermark = {}", name(mapped.event), mapped.watermark);
      },
      [this](const MayHaveOverflowed& counted) {
        return format("period of {} may have ended", name(counted.event));
      },
      [this](const TraceCut& cut) { return format("trace of {} is cut", name(cut.event)); },
      [this](const Unfollowed& lost) {
        return format("the samples of {} are not followed", name(lost.event));
      },
      [this](const Woken& woken) { return format("the reader of {} is woken", name(woken.event)); },
      [this](const Exposed& exposed) {
        return format("{} exposes {}", name(exposed.event), exposed.where);
      },
      [this](const Malformed& bad) {
        return format("{} of {} {}", bad.what, name(bad.event), bad.flaw);
      },
      [](const LimitChanged& limit) {
        return format("samples allowed in a tick = {}", limit.per_tick);
      },
      [this](const Throttled& throttled) {
        return format("{} is marked as throttled", name(throttled.event));
      },
      [this](const Ticked& ticked) {
        return format("after the tick {} is {}", name(ticked.event),
                      ticked.is_throttled     ? "throttled"
                      : ticked.is_crowded_out ? "crowded out"
                                              : "on");
      },
      [this](const SideBand& told) {
        return format("{} record of {}{}", side_band_name(told.type), name(told.event),
                      told.pid != 0 ? format(" for pid {}", told.pid) : "");
      },
      [this](const SideBandDue& due) {
        return format("a {} record of {} is due", side_band_name(due.record.type),
                      name(due.record.event));
      },
      [this](const Listening& asked) {
        return format("{} sends {}SIGIO", name(asked.event), asked.is_on ? "" : "no ");
      },
      [](const Trapped& trap) { return format("SIGTRAP to pid {}", trap.pid); },
      [this](const Notified& sent) { return format("SIGIO from {}", name(sent.event)); },
      [this](const Polled& poll) {
        return format("poll {} = {:#x}", name(poll.event), poll.result);
      },
      [this](const Misinherited& bad) { return format("{} {}", name(bad.event), bad.flaw); },
      [this](const BranchTraced& branch) {
        return format("trace of {}: {:#x} -> {:#x}", name(branch.event), branch.from, branch.to);
      },
      [this](const BranchesTaken& taken) {
        return format("branches {} by {} = {}", taken.are_due ? "to be traced" : "perhaps traced",
                      name(taken.event), taken.end - taken.first);
      },
      [](const GuestSwitched& guest) { return std::string(guest.enters ? "VM entry" : "VM exit"); },
      [this](const Miscounted& wrong) {
        return format("excluded work of {} = {}", name(wrong.event), count_text(wrong.counted));
      },
      [](const Stray& stray) { return format("{} runs on", counter_name(stray.counter)); },
      [this](const Settled& settled) {
        return format("final {} = {}, truth = {}", name(settled.event), count_text(settled.count),
                      range_text(settled.truth));
      },
      [this](const ValueRead& read) {
        return format("{} {} = {}", read.is_from_page ? "user read" : "read", name(read.event),
                      read.value ? count_text(*read.value) : "#GP");
      },
      [this](const TimeRead& time) {
        return format("{} {} = {}, truth = {}",
                      time.is_running_time ? "time_running" : "time_enabled", name(time.event),
                      time.nanoseconds, range_text(time.truth));
      }};
  return printable(std::visit(words, record));
}

}  // namespace pmusim
