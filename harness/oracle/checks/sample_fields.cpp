#include "harness/oracle/checks/sample_fields.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/oracle/checks/periods.h"
#include "harness/records/excess.h"

namespace pmusim::checks {
namespace {

void report_field(Witness& witness, const Cause& cause, std::string_view field, std::uint64_t found,
                  std::uint64_t truth) {
  Violation violation{
      Check::sample_fields, cause.event,
      fmt::format("a sample of {} gives {} as {}, but it was {}", witness.name(cause.event), field,
                  count_text(found), count_text(truth))};
  violation.sides = {{cause.moment, 0, "its period ended"}};
  witness.report(std::move(violation));
}

// For values that are not read afresh.
bool may_lag(const Witness& witness, const record::Sampled& sample, const record::GroupValue& found,
             const record::GroupTruth& truth) {
  const record::EventFacts& facts = witness.facts[found.event];
  const bool is_own = found.event == sample.event;
  const bool awaits_snapshot = facts.in_snapshot_group && !is_own;
  const std::uint64_t freshest = awaits_snapshot ? truth.at_last_record : truth.count.low;
  if (found.value >= freshest) {
    return witness.allows(Allowance::snapshot_lag);
  }
  // The drain has an event's last record in hand when it makes that sample.
  return facts.precise_level > 0 && (!is_own || !witness.samples.is_at_last_record(found.event)) &&
         found.value >= excess(freshest, witness.samples.backlog(found.event)) &&
         witness.allows(Allowance::pebs_read_lag);
}

void check_values(Witness& witness, const record::Sampled& sample, const Cause& cause) {
  for (const record::GroupValue& found : sample.values) {
    const record::EventFacts& facts = witness.facts[found.event];
    const auto truth = std::ranges::find(cause.truths, found.event, &record::GroupTruth::event);
    if (truth == cause.truths.end() || facts.source != record::EventFacts::Source::counter) {
      continue;
    }
    // A snapshot is of the very instant. Any other value is read later, so it can only be higher.
    const bool is_snapshot = facts.in_snapshot_group && cause.is_record;
    const record::Range& count = truth->count;
    if (is_snapshot ? !count.holds(found.value)
                    : found.value < count.low && !may_lag(witness, sample, found, *truth)) {
      report_field(witness, cause, fmt::format("{}'s value", facts.name), found.value,
                   found.value < count.low ? count.low : count.high);
    }
  }
}

void check_times(Witness& witness, const record::Sampled& sample, const Cause& cause) {
  // The conversion of a PEBS record's time stamp rounds down, by more the longer a run has lasted.
  const std::uint64_t rounding = 2 + (cause.nanoseconds >> 24);
  if (sample.time && *sample.time + rounding < cause.nanoseconds) {
    report_field(witness, cause, "its time", *sample.time, cause.nanoseconds);
  }
  // Otherwise other driver code may have come between the overflow and the sample.
  if (!cause.has_had_no_skid()) {
    return;
  }
  const auto check = [&](std::string_view field, std::optional<std::uint64_t> found,
                         const std::optional<record::Range>& truth) {
    if (found && truth &&
        (*found < truth->low || *found > truth->high + sample.nanoseconds - cause.nanoseconds)) {
      report_field(witness, cause, field, *found, *found < truth->low ? truth->low : truth->high);
    }
  };
  check("its time_enabled", sample.time_enabled, cause.time_enabled);
  check("its time_running", sample.time_running, cause.time_running);
}

}  // namespace

void SampleFields::on(Witness& witness, const record::Opened& opened) {
  periods_[opened.event] = {witness.facts[opened.event].period};
}

void SampleFields::on(Witness& witness, const record::PeriodChanged& change) {
  Period& period = periods_[change.event];
  period = {period.fixed != 0 ? change.period.value_or(period.fixed) : 0, true,
            change.period ? std::nullopt : std::optional(witness.now.step), period.has_losses};
}

void SampleFields::on(Witness& /*witness*/, const record::LossReported& loss) {
  periods_[loss.event].has_losses = true;
}

void SampleFields::on(Witness& witness, const record::Entered& entered) {
  entry_pids_[witness.now.stamp.cpu] = {entered.pid, entered.previous_pid};
}

void SampleFields::check_period(Witness& witness, const record::Sampled& sample,
                                const Cause& cause) {
  Period& period = periods_[sample.event];
  const std::optional<std::uint64_t> truth = period.fixed != 0 ? period.fixed : cause.length;
  // After a skid of a period or more, the next period starts afresh.
  const bool started_afresh = sample.period && period.fixed == 0 && cause.skid >= *sample.period &&
                              cause.length == cause.skid + *sample.period;
  const bool is_rounded =
      witness.facts[sample.event].is_ibs() && period.fixed == 0 && sample.period && truth &&
      std::max(*sample.period, *truth) - std::min(*sample.period, *truth) < kIbsFloor;
  if (sample.period && truth && sample.period != truth &&
      !(is_rounded && witness.allows(Allowance::ibs_floor)) &&
      !(period.is_new && witness.allows(Allowance::period_changed)) &&
      !(started_afresh && witness.allows(Allowance::long_skid))) {
    report_field(witness, cause, "its period", *sample.period, *truth);
  }
  period.is_new =
      period.is_new && (sample.period != truth || period.changing_in == witness.now.step);
}

void SampleFields::matched(Witness& witness, const record::Sampled& sample, const Cause& cause) {
  const unsigned cpu = cause.moment.stamp.cpu;
  // A late PMI samples the task that it interrupts, and so does a drain before it.
  const bool is_interrupted_task =
      (cause.awaits_pmi || cause.follows_pmi) &&
      (sample.pid == entry_pids_[cpu].first || sample.pid == entry_pids_[cpu].second);
  if (sample.pid && sample.pid != cause.pid && sample.pid != cause.previous_pid &&
      !(is_interrupted_task && witness.allows(Allowance::skid))) {
    report_field(witness, cause, "its task's pid", *sample.pid, cause.pid);
  }
  if (sample.cpu && sample.cpu != cpu) {
    report_field(witness, cause, "its CPU", *sample.cpu, cpu);
  }
  if (!cause.is_record && !cause.is_excused && cause.nmi_at == cause.moment.stamp.cycle &&
      cause.is_of_guest && sample.is_of_guest == !*cause.is_of_guest) {
    witness.report({Check::sample_fields, sample.event,
                    fmt::format("a sample of {} is marked as the {}'s, but it was the {}'s",
                                witness.name(sample.event), *cause.is_of_guest ? "host" : "guest",
                                *cause.is_of_guest ? "guest" : "host")});
  }
  // The kernel blanks an address that it hides, and asks KVM for a guest's.
  if (witness.facts[sample.event].is_ibs() && !cause.is_excused && sample.is_of_guest != true &&
      sample.ip.value_or(0) != 0 && sample.ip != cause.ip) {
    report_field(witness, cause, "its address", *sample.ip, cause.ip);
  }
  check_period(witness, sample, cause);
  check_values(witness, sample, cause);
  // A loss does not say which cause it is for.
  if (!periods_[sample.event].has_losses && !cause.is_excused) {
    check_times(witness, sample, cause);
  }
}

}  // namespace pmusim::checks
