#include "harness/report/compared_trace.h"

#include <algorithm>

#include "harness/report/decoder.h"
#include "harness/report/golden_trace.h"
#include "harness/report/sites.h"
#include "harness/support/overloaded.h"
#include "model/core/selector.h"

namespace pmusim {
namespace {

bool is_compared(const Setup& setup, const record::Record& record) {
  return is_in_goldens(setup, record) || std::holds_alternative<record::RegisterAccess>(record) ||
         std::holds_alternative<record::Trouble>(record) ||
         std::holds_alternative<record::Unexpected>(record);
}

}  // namespace

TraceCollector::TraceCollector(const Setup& setup, Driver& driver, const model::Platform& platform)
    : TrapLog(setup.scenario.cpu_count),
      setup_(setup),
      driver_(driver),
      platform_(platform),
      words_(setup),
      depths_(setup.scenario.cpu_count) {
  trace_.stacks.emplace_back();
  for (const record::EventFacts& facts : setup.facts) {
    counts_driver_.push_back(facts.follows_time());
  }
}

void TraceCollector::note_selector(const record::Assigned& assigned, unsigned cpu) {
  const model::Profile& profile = setup_.profile;
  const model::Signal signal = assigned.programmed.signal;
  const auto instructions = profile.generic_events[PERF_COUNT_HW_INSTRUCTIONS];
  const bool comes_with_code =
      model::occurrences_per_cycle(profile, profile.core_types[setup_.core_types[cpu]], signal) >
          0 ||
      (instructions &&
       model::decode_selector(profile, model::Unit::core, *instructions).signal == signal);
  if (assigned.programmed.kernel && comes_with_code) {
    counts_driver_[assigned.event] = true;
    any_counts_driver_ = true;
  }
}

// Of a count that includes the driver's own cycles, all that can be compared is whether it is
// right.
std::string TraceCollector::key_of(unsigned cpu, const record::Record& record,
                                   const std::string& text) const {
  using namespace record;
  const std::string subject = text.substr(0, text.find('='));
  const auto judged = [&](record::Event event, bool is_right) {
    return !counts_driver_[event] ? text : subject + (is_right ? "right" : "wrong");
  };
  return std::visit(
      Overloaded{[&](const CountStored& store) {
                   return judged(store.event, store.after <= store.truth.high);
                 },
                 [&](const Settled& end) { return judged(end.event, end.truth.holds(end.count)); },
                 [&](const ValueRead& read) {
                   return judged(read.event, read.value && read.truth.holds(*read.value));
                 },
                 [&](const Sampled& sample) {
                   const bool varies =
                       counts_driver_[sample.event] ||
                       std::ranges::any_of(sample.values, [&](const GroupValue& value) {
                         return counts_driver_[value.event];
                       });
                   return varies ? subject : text;
                 },
                 [&](const RegisterAccess& access) {
                   const bool is_counter =
                       access.instruction == RegisterAccess::Instruction::rdpmc ||
                       (access.instruction != RegisterAccess::Instruction::apic_write &&
                        platform_.counter_at(cpu, access.address));
                   return any_counts_driver_ && is_counter ? subject : text;
                 },
                 [&](const Trouble&) { return text.substr(0, text.find(" at ")); },
                 [&](const auto&) { return text; }},
      record);
}

std::size_t TraceCollector::stack_of(const SeenTrap* seen) {
  if (seen == nullptr) {
    return 0;
  }
  const auto [known, is_new] = known_stacks_.emplace(seen->backtrace, trace_.stacks.size());
  if (is_new) {
    trace_.stacks.push_back(driver_frames(driver_.debug_info(), seen->backtrace));
  }
  return known->second;
}

void TraceCollector::take(const record::Stamp& stamp, const record::Record& record) {
  const SeenTrap* seen = trap_of(stamp, record);
  const auto* step = std::get_if<record::StepBegan>(&record);
  step_ = step != nullptr ? step->number : step_;
  if (const auto* assigned = std::get_if<record::Assigned>(&record)) {
    note_selector(*assigned, stamp.cpu);
  }
  unsigned& depth = depths_[stamp.cpu];
  if (has_booted_ && is_compared(setup_, record)) {
    const std::string text = words_.of(record);
    trace_.lines.push_back({with_fields(text, decoded(setup_, driver_, stamp, record)),
                            key_of(stamp.cpu, record, text), step_, stamp.cpu,
                            step != nullptr ? step->depth : depth + 1, stack_of(seen)});
  }
  has_booted_ = has_booted_ || std::holds_alternative<record::StepEnded>(record);
  if (const auto* entered = std::get_if<record::Entered>(&record)) {
    depth += record::is_interrupt(entered->entry) ? 1 : 0;
  } else if (const auto* left = std::get_if<record::Left>(&record)) {
    depth -= record::is_interrupt(left->entry) ? 1 : 0;
  }
}

}  // namespace pmusim
