#include "harness/oracle/pending_read.h"

#include <algorithm>

namespace pmusim {

PendingRead::Snapshot PendingRead::snapshot() const {
  const CounterTruth* counter = ledger_.counter(of_.event);
  return {of_.machine.now(),
          ledger_.truth(of_.event),
          ledger_.accounts[of_.event].zero,
          counter != nullptr ? counter->overwritten() : 0,
          counter != nullptr ? counter->in_doubt() : 0,
          counter != nullptr ? counter->total_at_snapshot() : 0};
}

bool PendingRead::is_stopped_by_throttle() const {
  return !of_.machine.events[of_.event].is_running && of_.wanted.is_throttled(of_.event);
}

void PendingRead::end_with_value(unsigned cpu, std::optional<std::uint64_t> value,
                                 bool is_from_page) const {
  if (!of_.machine.events[of_.event].count) {
    return;
  }
  const record::EventFacts& facts = of_.machine.facts(of_.event);
  const Snapshot after = snapshot();
  const bool was_reset = after.zero.low != before_.zero.low;
  // The truth falls when a reset overlaps the read, and may have climbed back since.
  record::Range truth = {was_reset || after.truth.low < before_.truth.low ? 0 : before_.truth.low,
                         std::max(after.truth.high, before_.truth.low)};
  if (was_reset) {
    // It ran on until that reset.
    truth.high = std::max(truth.high, excess(ledger_.total(of_.event).high, before_.zero.low));
  }
  const std::uint64_t overwritten = excess(after.overwritten, before_.overwritten);
  if (facts.asks_for_reload || facts.precise_level > 0) {
    // The call may have read what a reload then overwrote.
    truth.high = std::max(truth.high, after.truth.high + overwritten);
  }
  // A reload, or a handler that re-arms the counter, may have come before the call's own reading.
  truth.low = excess(truth.low, overwritten + excess(after.in_doubt, before_.in_doubt));
  if (facts.is_level) {
    truth = {std::min(after.truth.low, before_.truth.low),
             std::max(after.truth.high, before_.truth.high)};
  }
  const std::uint64_t at_last_record = excess(before_.total_at_pebs_snapshot, before_.zero.high);
  of_.machine.emit(cpu, record::ValueRead{of_.event, is_from_page, value, truth,
                                          std::min(truth.low, at_last_record), before_.cycle,
                                          was_throttled_ || is_stopped_by_throttle()});
}

void PendingRead::end_with_times(unsigned cpu, const ReadResult& result) const {
  const Wanted::Entry& own = of_.wanted[of_.event];
  if (result.time_enabled) {
    const record::Range truth{enabled_ns_, of_.wanted.nanoseconds(own.enabled).high};
    of_.machine.emit(cpu, record::TimeRead{of_.event, false, *result.time_enabled, truth});
  }
  if (result.time_running) {
    const record::Range truth{running_ns_, of_.wanted.nanoseconds(own.running).high};
    of_.machine.emit(cpu, record::TimeRead{of_.event, true, *result.time_running, truth});
  }
}

}  // namespace pmusim
