#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

#include "model/amd/branch_sampler.h"
#include "model/amd/ibs.h"
#include "model/core/architecture.h"
#include "model/core/msr_table.h"

namespace pmusim::model::amd {

struct CoreFeatures {
  std::uint64_t counters = 0;
  bool has_extension = false;  // without it, there are only the legacy addresses
  bool has_global_registers = false;
};

CoreFeatures core_features(const Profile& profile, const CoreType& type);
const MsrCatalog& core_msr_catalog();

// AMD's core performance counters, with or without PerfMonV2's global registers.
class CoreCounters final : public Architecture {
 public:
  struct State {
    CoreFeatures features;
    std::array<std::uint64_t, kMaxAmdCounters> selects{};
    std::uint64_t global_ctl = 0;
    std::uint64_t status = 0;
    std::uint64_t locally_enabled = 0;
    BranchSampler sampler;
  };

  struct Msrs;  // the table of registers, in core_msrs.cpp

  State state;
  Ibs ibs;

  CoreCounters(const Environment& environment, PmuCore& core);

  void reset(const CoreType& type) override;
  void follow_virtualisation() override;
  std::optional<std::uint64_t> read(std::uint32_t address, bool is_debug) const override;
  bool write(std::uint32_t address, std::uint64_t value) override;
  std::optional<std::uint64_t> read_pmc(std::uint32_t index, Ring ring) override;
  std::optional<unsigned> counter_at(std::uint32_t address) const override;
  CounterView view(unsigned index) const override;
  bool end_cycle(const CycleEffects& effects) override;
  Cycle next_due() const override {
    return std::min(bank_.next_effect(0), state.sampler.next_due(core_));
  }

 private:
  bool is_merged(unsigned index) const;
  bool is_locally_enabled(std::uint64_t select) const;
  std::uint64_t counter_value(unsigned index) const;
  bool carry_out(unsigned index);
  void write_counter(unsigned index, std::uint64_t value);
  void write_select(unsigned index, std::uint64_t value);
  void update_enables();

  const Environment& environment_;
  PmuCore& core_;
  CounterBank& bank_;
};

}  // namespace pmusim::model::amd
