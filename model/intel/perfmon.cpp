#include "model/intel/perfmon.h"

#include <utility>

#include "model/core/selector.h"

namespace pmusim::model::intel {
namespace {

constexpr unsigned kInTxCheckpointed = 33;
constexpr unsigned kConfigSnapshotted = 35;  // in CFG_C
constexpr unsigned kConfigPebs = 63;
constexpr unsigned kCondChanged = 63;  // in GLOBAL_STATUS
constexpr std::uint64_t kFixedAnyThreadBits = 0x44444444;
constexpr unsigned kMetricsClear = 14;  // in FIXED_CTR_CTRL
constexpr std::uint64_t kOneFixedControl = bits(3, 0) | bits(35, 32);

// The upper half of RDPMC's operand.
constexpr std::uint32_t kGeneralType = 0;
constexpr std::uint32_t kFixedType = 0x4000;

}  // namespace

Perfmon::Perfmon(const Environment& environment, PmuCore& core,
                 sc_core::sc_port<DebugStore>& records)
    : environment_(environment), core_(core), bank_(core.bank), records_(records) {}

void Perfmon::reset(const CoreType& type) {
  state = {.features = features_of(type), .global_ctrl = field(type.counters, 31, 0)};
  state.status = with_bit(0, kCondChanged, choices().cond_changed == Choices::Bit::set);
  for (const unsigned index : SetBits(type.counters)) {
    apply_control(index);
  }
}

// A counter's control bits in the layout of PERFEVTSEL, so that one rule serves both kinds.
std::uint64_t Perfmon::control(unsigned index) const {
  if (index < kFirstFixed) {
    return state.selects[index];
  }
  const std::uint64_t own = state.fixed_ctrl >> (4 * (index - kFirstFixed));
  std::uint64_t select = environment_.profile->fixed_events[index - kFirstFixed];
  select = with_bit(select, kSelectKernel, has_bit(own, 0));
  select = with_bit(select, kSelectUser, has_bit(own, 1));
  select = with_bit(select, kSelectEnable, field(own, 1, 0) != 0);
  select = with_bit(select, kSelectAnyThread, has_bit(own, 2));
  select = with_bit(select, kSelectInterrupt, has_bit(own, 3));
  select = with_bit(select, kSelectAdaptive, has_bit(own, 32));
  return with_bit(select, kSelectNoUserRdpmc, has_bit(own, 33));
}

std::uint64_t Perfmon::in_use() const {
  std::uint64_t used = 0;
  bool interrupts = pebs_counters() != 0;
  for (const unsigned index : SetBits(state.features.type->counters)) {
    const std::uint64_t select = control(index);
    const std::uint64_t evidence = index < kFirstFixed ? bits(7, 0) : bit(kSelectEnable);
    used = with_bit(used, index, (select & evidence) != 0);
    interrupts = interrupts || has_bit(select, kSelectInterrupt);
  }
  return with_bit(used, 63, interrupts);
}

std::uint64_t Perfmon::metrics() const {
  return state.topdown.read(bank_, state.features.type->topdown_metrics,
                            choices().metrics_rounding);
}

bool Perfmon::accepts_any_thread() const {
  return state.features.any_thread || choices().deprecated_any_thread == Choices::Access::accepted;
}

std::uint64_t Perfmon::writable_select_bits(unsigned index) const {
  return state.features.select_bits & ~(index == 2 ? 0 : bit(kInTxCheckpointed)) &
         ~(accepts_any_thread() ? 0 : bit(kSelectAnyThread));
}

// The metrics-clear bit sits where fixed counter 3 had AnyThread.
std::uint64_t Perfmon::writable_fixed_bits() const {
  return state.features.fixed_ctrl_bits &
         ~(accepts_any_thread() ? 0 : kFixedAnyThreadBits & ~bit(kMetricsClear));
}

void Perfmon::clear_status(std::uint64_t value) {
  state.status &= ~value;
  disarm(value, choices().armed_after_ack);
}

void Perfmon::set_status(std::uint64_t value) {
  state.status |= value;
  if (value != 0 && choices().status_set == Choices::StatusSet::interrupts) {
    request_pmi();
  }
}

void Perfmon::write_pebs_enable(std::uint64_t value) {
  state.pebs_enable = value;
  if (choices().armed_after_pebs_off == Choices::Arming::disarms) {
    state.armed &= value;  // triggered assists follow assist-when-stopped
  }
}

void Perfmon::write_counter(unsigned index, std::uint64_t value) {
  bank_.write(index, value);
  disarm(bit(index), choices().armed_after_write);
}

void Perfmon::write_select(unsigned index, std::uint64_t value) {
  if (std::exchange(state.selects[index], value) != value) {
    apply_control(index);
  }
}

void Perfmon::write_fixed_ctrl(std::uint64_t value) {
  const std::uint64_t changed = std::exchange(state.fixed_ctrl, value) ^ value;
  for (const unsigned fixed : SetBits(state.features.type->counters >> kFirstFixed)) {
    if (((changed >> (4 * fixed)) & kOneFixedControl) != 0) {
      apply_control(kFirstFixed + fixed);
    }
  }
}

void Perfmon::write_causes(unsigned index, std::uint64_t value) {
  state.causes[index] = value;
  state.reloaded = with_bit(state.reloaded, index, value != 0);
}

void Perfmon::write_config(unsigned index, std::uint64_t value) {
  // An assist that this write completes still has the groups and the reload value from before it.
  if (state.features.has_arch_pebs() && !has_bit(value, kConfigPebs)) {
    settle_stopped_assists(bank_.running() & ~bit(index));
  }
  state.configs[index] = value;
  state.snapshotted = with_bit(state.snapshotted, index, has_bit(value, kConfigSnapshotted));
  if (state.features.has_arch_pebs()) {
    write_pebs_enable(with_bit(state.pebs_enable, index, has_bit(value, kConfigPebs)));
  }
}

void Perfmon::apply_control(unsigned index) {
  const std::uint64_t select = control(index);
  bank_.select(index, decode_selector(*environment_.profile, Unit::core, select));
  state.locally_enabled = with_bit(state.locally_enabled, index, has_bit(select, kSelectEnable));
  state.any_thread = with_bit(state.any_thread, index,
                              state.features.any_thread && has_bit(select, kSelectAnyThread));
  state.memory_events = with_bit(state.memory_events, index, (select & bits(7, 2)) == 0xd0);
  if (choices().armed_after_select == Choices::Arming::disarms) {
    state.armed &= ~bit(index);  // triggered assists follow assist-when-stopped
  }
}

void Perfmon::update_enables() {
  const auto allowed = [this] {
    return has_bit(state.status, kCountersFrozen) ? 0 : state.locally_enabled & state.global_ctrl;
  };
  // An assist that completes here may freeze the counters, so the enables are looked at afresh.
  if (state.triggered != 0) {
    settle_stopped_assists(allowed());
  }
  bank_.set_running(allowed());
  const bool metrics_run =
      has_bit(state.global_ctrl, kMetricsBit) && has_bit(bank_.running(), kSlotsCounter);
  if (metrics_run || state.topdown.is_running()) {
    state.topdown.set_running(bank_, metrics_run);
  }
}

std::optional<std::uint64_t> Perfmon::read_pmc(std::uint32_t index, Ring ring) {
  const std::uint32_t type = index >> 16;
  const std::uint32_t number = field(index, 15, 0);
  if (index == kMetricsPmc && state.features.metrics) {
    const std::uint64_t shares = metrics();
    if (state.features.metrics_clear && has_bit(state.fixed_ctrl, kMetricsClear)) {
      bank_.write(kSlotsCounter, 0);
      state.topdown.write(bank_, 0);
    }
    return shares;
  }
  const unsigned counter = type == kFixedType ? kFirstFixed + number : number;
  if ((type != kGeneralType && type != kFixedType) || number >= kFirstFixed ||
      !has_bit(state.features.type->counters, counter)) {
    return std::nullopt;
  }
  if (ring == Ring::user && has_bit(control(counter), kSelectNoUserRdpmc)) {
    return 0;
  }
  bank_.observe(Observation::Kind::counter_read, counter, bank_.value(counter));
  return bank_.value(counter);
}

CounterView Perfmon::view(unsigned index) const {
  if (!has_bit(state.features.type->counters, index)) {
    return {};
  }
  CounterView view = bank_.view(index);
  view.interrupts = has_bit(control(index), kSelectInterrupt);
  view.pebs_enabled = has_bit(pebs_counters(), index);
  view.pebs_armed = has_bit(state.armed | state.triggered, index);
  view.assist_pending = has_bit(state.triggered, index);
  return view;
}

}  // namespace pmusim::model::intel
