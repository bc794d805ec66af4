#include "model/amd/core_counters.h"

#include "model/core/selector.h"

namespace pmusim::model::amd {
namespace {

constexpr std::uint64_t kMergeSelect = bits(35, 32) | bit(kSelectEnable) | bits(7, 0);
constexpr std::uint64_t kUpperHalfMask = bits(15, 0);
constexpr unsigned kStrayStatusBit = 7;
constexpr unsigned kSelectGuestOnly = 40;
constexpr unsigned kSelectHostOnly = 41;

bool selects_merge(std::uint64_t select) {
  return (select & kMergeSelect) == kMergeSelect;
}

}  // namespace

CoreFeatures core_features(const Profile& profile, const CoreType& type) {
  return {.counters = type.counters,
          .has_extension = has_bit(listed_cpuid(type, 0x80000001)[2], 23),
          .has_global_registers = perfmon_version(profile) >= 2};
}

CoreCounters::CoreCounters(const Environment& environment, PmuCore& core)
    : ibs(environment, core), environment_(environment), core_(core), bank_(core.bank) {}

void CoreCounters::reset(const CoreType& type) {
  state = {.features = core_features(*environment_.profile, type), .global_ctl = type.counters};
  ibs.reset(type);
}

// An even counter whose odd neighbour selects the merge event has its top 16 bits there.
bool CoreCounters::is_merged(unsigned index) const {
  return index % 2 == 0 && selects_merge(state.selects[index + 1]);
}

std::uint64_t CoreCounters::counter_value(unsigned index) const {
  return bank_.value(index) | (is_merged(index) ? bank_.value(index + 1) << kCounterBits : 0);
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
  state.locally_enabled = with_bit(state.locally_enabled, index, is_locally_enabled(value));
}

// While SVM is off, a counter that asks for the host alone or the guest alone sees nothing.
bool CoreCounters::is_locally_enabled(std::uint64_t select) const {
  const bool in_guest = has_bit(select, kSelectGuestOnly);
  const bool in_host = has_bit(select, kSelectHostOnly);
  const bool in_mode =
      (!in_guest && !in_host) ||
      (core_.virtualisation == Virtualisation::off
           ? in_guest && in_host &&
                 environment_.choices.host_and_guest == Choices::HostAndGuest::counts
       : core_.virtualisation == Virtualisation::guest ? in_guest
                                                       : in_host);
  return has_bit(select, kSelectEnable) && in_mode && !selects_merge(select);
}

void CoreCounters::follow_virtualisation() {
  for (const unsigned index : SetBits(state.features.counters)) {
    state.locally_enabled =
        with_bit(state.locally_enabled, index, is_locally_enabled(state.selects[index]));
  }
  update_enables();
}

void CoreCounters::update_enables() {
  const bool frozen = has_bit(state.status, kCountersFrozen);
  bank_.set_running((frozen ? 0 : state.locally_enabled & state.global_ctl) | ibs.running());
}

std::optional<std::uint64_t> CoreCounters::read_pmc(std::uint32_t index, Ring /*ring*/) {
  if (!has_bit(state.features.counters, index)) {
    return std::nullopt;
  }
  bank_.observe(Observation::Kind::counter_read, index, counter_value(index));
  return counter_value(index);
}

CounterView CoreCounters::view(unsigned index) const {
  const bool is_ibs = ibs.state.exists && (index == kIbsFetch || index == kIbsOp);
  if (!is_ibs && !has_bit(state.features.counters, index)) {
    return {};
  }
  CounterView view = bank_.view(index);
  view.interrupts = is_ibs || has_bit(state.selects[index], kSelectInterrupt);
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
  for (const unsigned index : SetBits(effects.wrapped & state.features.counters)) {
    if (carry_out(index)) {
      if (has_bit(state.selects[index], kSelectInterrupt) && state.sampler.begin(core_, index)) {
        bank_.observe(Observation::Kind::overflow, index, 0, 1);
        continue;
      }
      overflowed |= bit(index);
      bank_.observe(Observation::Kind::overflow, index);
      const bool silent = has_bit(state.status, index) &&
                          environment_.choices.repeat_overflow == Choices::RepeatOverflow::silent;
      interrupt = interrupt || (has_bit(state.selects[index], kSelectInterrupt) && !silent);
    }
  }
  core_.pmi_requests += interrupt ? 1 : 0;
  if (state.features.has_global_registers) {
    state.status |= overflowed | (interrupt ? core_.freeze_bits() : 0);
    if (overflowed != 0 && environment_.choices.reserved_status == Choices::Bit::set) {
      state.status |= bit(kStrayStatusBit);
    }
  }
  const bool has_sampled = (effects.wrapped & ~state.features.counters) != 0;
  if (has_sampled) {
    ibs.take_samples(effects);
  }
  if (has_sampled || state.features.has_global_registers) {
    update_enables();
  }
  const bool has_branches = state.sampler.is_full(core_);
  if (has_branches) {
    state.sampler.end(core_);
  }
  return overflowed != 0 || has_sampled || has_branches;
}

}  // namespace pmusim::model::amd
