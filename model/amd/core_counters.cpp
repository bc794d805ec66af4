#include "model/amd/core_counters.h"

#include "model/amd/register_map.h"
#include "model/core/selector.h"

namespace pmusim::model::amd {
namespace {

constexpr std::uint64_t kSelectBits =
    (bits(35, 0) | bits(41, 40)) & ~(bit(19) | bit(21));  // the others read as zero
constexpr std::uint64_t kMergeSelect = bits(35, 32) | bit(kSelectEnable) | bits(7, 0);
constexpr std::uint64_t kUpperHalfMask = bits(15, 0);
constexpr unsigned kStrayStatusBit = 7;

bool selects_merge(std::uint64_t select) {
  return (select & kMergeSelect) == kMergeSelect;
}

}  // namespace

CoreCounters::CoreCounters(const Environment& environment, PmuCore& core)
    : environment_(environment), core_(core), bank_(core.bank) {}

void CoreCounters::reset(const CoreType& type) {
  state = {.shape = core_shape(type),
           .has_global_registers = perfmon_version(*environment_.profile) >= 2,
           .global_ctl = type.counters};
}

bool CoreCounters::is_global_register(std::uint32_t address) const {
  return state.has_global_registers && address >= kGlobalStatus && address <= kGlobalStatusSet;
}

// An even counter whose odd neighbour selects the merge event has its top 16 bits there.
bool CoreCounters::is_merged(unsigned index) const {
  return index % 2 == 0 && selects_merge(state.selects[index + 1]);
}

std::uint64_t CoreCounters::counter_value(unsigned index) const {
  return bank_.value(index) | (is_merged(index) ? bank_.value(index + 1) << kCounterBits : 0);
}

std::optional<std::uint64_t> CoreCounters::peek(std::uint32_t address) const {
  if (const auto pair = decode_core(state.shape, address)) {
    return pair->is_counter ? counter_value(pair->number) : state.selects[pair->number];
  }
  if (!is_global_register(address)) {
    return core_.storage.read(address);
  }
  if (address == kGlobalStatus) {
    return state.status;
  }
  return address == kGlobalCtl ? state.global_ctl : 0;
}

bool CoreCounters::write(std::uint32_t address, std::uint64_t value) {
  const auto pair = decode_core(state.shape, address);
  if (pair && pair->is_counter) {
    write_counter(pair->number, value);
  } else if (pair) {
    write_select(pair->number, value & kSelectBits);
  } else if (is_global_register(address)) {
    write_global(address, value);
  } else {
    return core_.storage.write(address, value);
  }
  update_enables();
  return true;
}

void CoreCounters::write_counter(unsigned index, std::uint64_t value) {
  bank_.write(index, value);
  if (environment_.choices.status_after_write == Choices::Status::cleared) {
    state.status &= ~bit(index);
  }
}

void CoreCounters::write_select(unsigned index, std::uint64_t value) {
  state.selects[index] = value;
  bank_.select(index, decode_selector(*environment_.profile, Unit::core, value));
  // SVM is off, so a counter that asks for the host alone or the guest alone sees nothing.
  const std::uint64_t host_and_guest = field(value, 41, 40);
  const bool in_mode =
      host_and_guest == 0 ||
      (host_and_guest == 3 && environment_.choices.host_and_guest == Choices::HostAndGuest::counts);
  const bool enabled = has_bit(value, kSelectEnable) && in_mode && !selects_merge(value);
  state.locally_enabled = with_bit(state.locally_enabled, index, enabled);
}

// Reserved bits, and writes to the status itself, are ignored without a fault.
void CoreCounters::write_global(std::uint32_t address, std::uint64_t value) {
  if (address == kGlobalCtl) {
    state.global_ctl = value & state.shape.counters;
  } else if (address == kGlobalStatusClear) {
    state.status &= ~value;
  } else if (address == kGlobalStatusSet) {
    state.status |= value & (state.shape.counters | bit(kLbrsFrozen) | bit(kCountersFrozen));
  }
}

void CoreCounters::update_enables() {
  const bool frozen = has_bit(state.status, kCountersFrozen);
  bank_.set_running(frozen ? 0 : state.locally_enabled & state.global_ctl);
}

std::optional<std::uint64_t> CoreCounters::read_pmc(std::uint32_t index, Ring /*ring*/) {
  if (!has_bit(state.shape.counters, index)) {
    return std::nullopt;
  }
  bank_.observe(Observation::Kind::counter_read, index, counter_value(index));
  return counter_value(index);
}

std::optional<unsigned> CoreCounters::counter_at(std::uint32_t address) const {
  const auto pair = decode_core(state.shape, address);
  return pair && pair->is_counter ? std::optional(pair->number) : std::nullopt;
}

CounterView CoreCounters::view(unsigned index) const {
  if (!has_bit(state.shape.counters, index)) {
    return {};
  }
  CounterView view = bank_.view(index);
  view.interrupts = has_bit(state.selects[index], kSelectInterrupt);
  return view;
}

// True if the wrap of the low 48 bits is the whole counter's.
bool CoreCounters::carry_out(unsigned index) {
  if (!is_merged(index)) {
    return true;
  }
  bank_.load(index + 1, (bank_.value(index + 1) + 1) & kUpperHalfMask);
  return bank_.value(index + 1) == 0;
}

bool CoreCounters::end_cycle(const CycleEffects& effects) {
  std::uint64_t overflowed = 0;
  bool interrupt = false;
  for (const unsigned index : SetBits(effects.wrapped)) {
    if (carry_out(index)) {
      overflowed |= bit(index);
      bank_.observe(Observation::Kind::overflow, index);
      const bool silent = has_bit(state.status, index) &&
                          environment_.choices.repeat_overflow == Choices::RepeatOverflow::silent;
      interrupt = interrupt || (has_bit(state.selects[index], kSelectInterrupt) && !silent);
    }
  }
  core_.pmi_requests += interrupt ? 1 : 0;
  if (state.has_global_registers) {
    state.status |= overflowed | (interrupt ? core_.freeze_bits() : 0);
    if (overflowed != 0 && environment_.choices.reserved_status == Choices::Bit::set) {
      state.status |= bit(kStrayStatusBit);
    }
    update_enables();
  }
  return overflowed != 0;
}

}  // namespace pmusim::model::amd
