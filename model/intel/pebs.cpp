#include <algorithm>

#include "model/intel/pebs_buffer.h"
#include "model/intel/perfmon.h"

namespace pmusim::model::intel {
namespace {

using Kind = Observation::Kind;

constexpr std::uint32_t kArchLbrDepth = 0x14cf;

// The field holds the low half of a negative number. Software that wants no reload leaves it 0.
std::uint64_t reload_value(std::uint64_t config) {
  return field(config, 31, 0) == 0 ? 0 : bits(kCounterBits - 1, 32) | field(config, 31, 0);
}

}  // namespace

bool Perfmon::end_cycle(const CycleEffects& effects) {
  if ((effects.wrapped | state.armed | state.triggered) == 0) {
    return false;
  }
  const std::uint64_t moved_while_armed = effects.moved & watched();
  const std::uint64_t triggering =
      (moved_while_armed | overflow(effects.wrapped)) & ~state.triggered;
  for (const unsigned index : SetBits(triggering)) {
    trigger(index, effects.ip);
  }
  const bool is_new = (effects.wrapped | (triggering & ~state.skipped)) != 0;
  const bool assisted = run_due_assists();
  update_enables();
  return assisted || is_new;
}

Cycle Perfmon::next_due() const {
  Cycle due = bank_.next_effect(watched());
  for (const unsigned index : SetBits(assists_allowed())) {
    due = std::min(due, std::max(state.triggers[index].assist_at, bank_.now()));
  }
  return due;
}

// Returns the counters that trigger PEBS at once.
std::uint64_t Perfmon::overflow(std::uint64_t wrapped) {
  std::uint64_t triggering = 0;
  bool interrupt = false;
  for (const unsigned index : SetBits(wrapped)) {
    const bool pebs = has_bit(pebs_counters(), index);
    bank_.observe(Kind::overflow, index, pebs ? 1 : 0);
    if (pebs) {
      state.armed |= bit(index) & ~state.triggered;
      triggering = with_bit(triggering, index, triggers_at_wrap(index));
    } else if (has_bit(control(index), kSelectInterrupt)) {
      interrupt = interrupt || !has_bit(state.status, index) ||
                  choices().repeat_overflow == Choices::RepeatOverflow::interrupts;
    }
  }
  state.status |= wrapped;
  state.skipped &= ~wrapped;
  if (has_bit(wrapped, kSlotsCounter) && state.topdown.is_running() &&
      choices().metrics_overflow == Choices::MetricsOverflow::with_slots) {
    state.status |= bit(kMetricsBit);
  }
  auto_reload(wrapped & ~pebs_counters(), 0);  // a PEBS counter reloads others with its assist
  if (interrupt) {
    request_pmi();
  }
  return triggering;
}

void Perfmon::auto_reload(std::uint64_t causes, std::uint64_t spared) {
  const bool all = choices().reload_when_stopped == Choices::StoppedReload::reloads;
  for (const unsigned index : SetBits(state.reloaded & ~spared)) {
    if ((state.causes[index] & causes) != 0 && (all || has_bit(bank_.running(), index))) {
      bank_.reload(index, reload_value(state.configs[index]));
      state.status &= ~(bit(index) & causes & state.causes[index]);
    }
  }
}

bool Perfmon::triggers_at_wrap(unsigned index) const {
  if (choices().step_across_wrap == Choices::AcrossWrap::triggers && bank_.value(index) != 0) {
    return true;
  }
  const CoreType& type = *state.features.type;
  const std::uint64_t event = control(index) & (bits(15, 0) | bits(47, 40));
  return has_bit(type.precise_counters, index) &&
         (index >= kFirstFixed || type.precise_events.empty() ||
          std::count(type.precise_events.begin(), type.precise_events.end(), event) != 0);
}

void Perfmon::trigger(unsigned index, std::uint64_t ip) {
  state.armed &= ~bit(index);
  state.triggered |= bit(index);
  state.triggers[index] = {.assist_at = bank_.now() + choices().assist_delay,
                           .ip = ip,
                           .adaptive = has_bit(control(index), kSelectAdaptive)};
  bank_.observe(Kind::pebs_trigger, index, ip);
}

void Perfmon::disarm(std::uint64_t counters, Choices::Arming choice) {
  if (choice == Choices::Arming::disarms) {
    state.armed &= ~counters;
    state.triggered &= ~counters;
  }
}

void Perfmon::settle_stopped_assists(std::uint64_t running) {
  const std::uint64_t stopped = state.triggered & ~(running & pebs_counters());
  if (stopped == 0) {
    return;
  }
  if (choices().assist_when_stopped == Choices::StoppedAssist::completes) {
    run_assists(stopped);
  } else if (choices().assist_when_stopped == Choices::StoppedAssist::cancelled) {
    state.triggered &= ~stopped;
  }
}

std::uint64_t Perfmon::assists_allowed() const {
  const bool waits = choices().assist_when_stopped == Choices::StoppedAssist::waits;
  return waits ? state.triggered & bank_.running() & pebs_counters() : state.triggered;
}

bool Perfmon::run_due_assists() {
  std::uint64_t due = 0;
  for (const unsigned index : SetBits(assists_allowed())) {
    due = with_bit(due, index, state.triggers[index].assist_at <= bank_.now());
  }
  if (due == 0) {
    return false;
  }
  const std::uint64_t retries = state.skipped;
  run_assists(due);
  return (due & ~(retries & state.skipped)) != 0;
}

void Perfmon::run_assists(std::uint64_t counters) {
  if (choices().simultaneous_assists == Choices::Assists::merged) {
    assist(counters | assists_allowed());
    return;
  }
  for (const unsigned index : SetBits(counters)) {
    assist(bit(index));
  }
}

RecordLayout Perfmon::layout(bool adaptive) const {
  return {.format = state.features.pebs_format,
          .groups = adaptive ? state.data_cfg : 0,
          .counters = state.features.type->counters};
}

RecordLayout Perfmon::arch_layout(std::uint64_t served) const {
  RecordLayout layout{.format = kArchPebsFormat, .counters = state.snapshotted};
  for (const unsigned index : SetBits(served)) {
    layout.groups |= state.configs[index];
  }
  layout.lbr_depth = field(core_.storage.read(kArchLbrDepth).value_or(0), 6, 0);
  return layout;
}

AssistResult Perfmon::store_arch_record(const RecordContents& contents) {
  const std::uint64_t offset = write_offset(state.pebs_index);
  const std::size_t size = contents.layout.size_bytes();
  const std::uint64_t next = offset + size;
  if (has_bit(state.pebs_index, kIndexFull) ||
      next > std::min(bit(12 + field(state.pebs_base, 3, 0)), bits(26, 4))) {
    state.pebs_index |= bit(kIndexFull);
    return {.outcome = AssistResult::Outcome::full};
  }
  const std::uint64_t address = (state.pebs_base & bits(63, 12)) + offset;
  if (!records_->write_record(address, contents)) {
    return {.outcome = AssistResult::Outcome::fault, .address = address};
  }
  state.pebs_index += size;
  const std::optional<std::uint64_t> threshold = threshold_offset(state.pebs_index);
  AssistResult result{.outcome = AssistResult::Outcome::written,
                      .address = address,
                      .records_buffered = next / size,
                      .was_at_threshold = threshold && offset >= *threshold,
                      .is_at_threshold = threshold && next >= *threshold};
  for (const unsigned index : SetBits(contents.served)) {
    result.reset_values[index] = reload_value(state.configs[index]);
  }
  return result;
}

RecordContents Perfmon::gather(std::uint64_t served) const {
  Trigger first{.assist_at = kNever};
  bool adaptive = false;
  for (const unsigned index : SetBits(served)) {
    const Trigger& each = state.triggers[index];
    adaptive = adaptive || each.adaptive;
    first = each.assist_at < first.assist_at ? each : first;
  }
  const RecordLayout chosen =
      state.features.has_arch_pebs() ? arch_layout(served) : layout(adaptive);
  return {.layout = chosen,
          .served = served,
          .status = choices().record_status == Choices::RecordStatus::empty ? 0 : state.status,
          .eventing_ip = first.ip,
          .metrics = chosen.has_metrics() ? metrics() : 0,
          .bank = &bank_,
          .branches_of = &core_,
          .has_made_up_values = choices().pebs_has_made_up_values && bank_.registers() == nullptr};
}

void Perfmon::assist(std::uint64_t served) {
  state.triggered &= ~served;
  state.skipped &= ~served;
  const RecordContents contents = gather(served);
  const AssistResult result =
      state.features.has_arch_pebs()
          ? store_arch_record(contents)
          : records_->store(state.ds_area, contents, choices().buffer_bound);
  switch (result.outcome) {
    case AssistResult::Outcome::written:
      finish_record(contents, result);
      break;
    case AssistResult::Outcome::full:
      skip_record(served);
      break;
    case AssistResult::Outcome::fault:
      bank_.observe_cpu(Kind::memory_fault, result.address);
      break;
  }
}

void Perfmon::finish_record(const RecordContents& contents, const AssistResult& result) {
  for (const unsigned index : SetBits(contents.served)) {
    bank_.observe(Kind::pebs_record, index, contents.eventing_ip, result.records_buffered);
  }
  bank_.observe_cpu(Kind::pebs_stored, result.address);
  const std::uint64_t slots = contents.layout.has_metrics() ? bit(kSlotsCounter) : 0;
  for (const unsigned index : SetBits(contents.layout.snapshot_counters() | slots)) {
    bank_.observe(Kind::pebs_snapshot, index, bank_.value(index));
  }
  bool overflow_interrupt = false;
  for (const unsigned index : SetBits(contents.served)) {
    const std::uint64_t overwritten = bank_.value(index);
    bank_.load(index, result.reset_values[index]);
    bank_.observe(Kind::pebs_reload, index, bank_.value(index), overwritten);
    overflow_interrupt = overflow_interrupt || has_bit(control(index), kSelectInterrupt);
  }
  state.status &= ~contents.served;
  auto_reload(contents.served, contents.served);

  const Choices::ThresholdPmi rule = choices().threshold_pmi;
  const bool repeated = (rule == Choices::ThresholdPmi::on_crossing && result.was_at_threshold) ||
                        (rule == Choices::ThresholdPmi::when_clear &&
                         has_bit(state.status, state.features.threshold_status_bit()));
  if (result.is_at_threshold && !repeated) {
    signal_threshold();
  }
  if (overflow_interrupt) {
    request_pmi();
  }
}

void Perfmon::skip_record(std::uint64_t served) {
  for (const unsigned index : SetBits(served)) {
    bank_.observe(Kind::pebs_skipped, index);
  }
  if (choices().armed_after_full == Choices::Arming::survives) {
    state.armed |= served;
    state.skipped |= served;
    core_.stalled |= served;
  }
  if (choices().full_buffer == Choices::FullBuffer::interrupts) {
    state.status &= ~served;
    signal_threshold();
  }
}

void Perfmon::signal_threshold() {
  state.status |= bit(state.features.threshold_status_bit());
  bank_.observe_cpu(Kind::pebs_threshold);
  request_pmi();
}

void Perfmon::request_pmi() {
  ++core_.pmi_requests;
  const std::uint64_t freeze = core_.freeze_bits();
  if (state.features.version >= 4) {
    state.status |= freeze;
    return;
  }
  if (has_bit(freeze, kCountersFrozen)) {
    state.global_ctrl = 0;
  }
  if (has_bit(freeze, kLbrsFrozen)) {
    core_.storage.write(kDebugCtl, core_.storage.read(kDebugCtl).value_or(0) & ~bit(kLbrsOn));
  }
}

std::optional<std::uint64_t> Perfmon::records_until_threshold(unsigned index) const {
  if (!has_bit(pebs_counters(), index)) {
    return std::nullopt;
  }
  if (state.features.has_arch_pebs()) {
    const std::optional<std::uint64_t> threshold = threshold_offset(state.pebs_index);
    if (!threshold) {
      return std::nullopt;
    }
    return arch_layout(bit(index)).records_between(write_offset(state.pebs_index), *threshold);
  }
  return records_->records_until_threshold(state.ds_area,
                                           layout(has_bit(control(index), kSelectAdaptive)));
}

}  // namespace pmusim::model::intel
