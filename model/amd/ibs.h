#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "model/core/architecture.h"
#include "model/core/made_up_instruction.h"
#include "model/core/msr_table.h"

namespace pmusim::model::amd {

const MsrCatalog& ibs_msr_catalog();

// Instruction-based sampling. Each of its two samplers counts up to a maximum, notes where the CPU
// is, interrupts, and stands still until software has cleared its valid bit. Its count lives in the
// bank, as the distance to a wrap.
class Ibs {
 public:
  struct State {
    bool exists = false;
    bool has_wide_sources = false;  // Zen 4's numbers for where data came from
    // The fetch sampler's and then the op sampler's.
    std::array<std::uint64_t, 2> controls{};  // without their counts
    std::array<std::uint64_t, 2> addresses{};
  };

  State state;

  Ibs(const Environment& environment, PmuCore& core) : environment_(environment), core_(core) {}

  void reset(const CoreType& type);
  bool has_register(std::uint32_t address) const;
  std::uint64_t read(std::uint32_t address, bool is_debug) const;
  void write(std::uint32_t address, std::uint64_t value);
  std::optional<unsigned> counter_at(std::uint32_t address) const;
  std::uint64_t running() const;  // a bitmap of counters
  void take_samples(const CycleEffects& effects);

 private:
  std::uint64_t control_with_count(unsigned index) const;
  DataAccess sampled_access() const;
  std::uint64_t op_data2() const;
  std::uint64_t op_data3() const;

  const Environment& environment_;
  PmuCore& core_;
};

}  // namespace pmusim::model::amd
