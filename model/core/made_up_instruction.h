#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "model/core/types.h"

// Assumption: work has no instructions, so what one does is made up from its address. PEBS and IBS
// report these values, and a sample can be held to them.
namespace pmusim::model {

// What a PEBS record has in each general register but sp and bp, plus the register's encoding.
inline constexpr std::uint64_t kRecordedRegister = 0x2200;

constexpr std::uint64_t data_address_of(std::uint64_t ip) {
  return 0x6600'0000'0000 + 8 * (ip & 0xffffffff);
}

struct DataAccess {
  enum class Kind : std::uint8_t { none, load, store };
  enum class Level : std::uint8_t { l1, l2, l3, memory };  // a TLB has no third

  Kind kind = Kind::none;
  Level cache = Level::l1;
  Level tlb = Level::l1;
  bool is_locked = false;
  std::uint16_t latency = 0;  // of a miss in the first cache
};

constexpr DataAccess data_access_of(std::uint64_t ip) {
  using enum DataAccess::Kind;
  using enum DataAccess::Level;
  constexpr std::array<DataAccess, 7> kTurns = {{{},
                                                 {load, l1, l2, true},
                                                 {store},
                                                 {load, l2, l1, false, 14},
                                                 {load, l3, l2, false, 40},
                                                 {store, l2, memory, false, 14},
                                                 {load, memory, memory, false, 100}}};
  return kTurns[ip % kTurns.size()];
}

// Each op that IBS samples passes the filters that are on, with the least latency that does.
constexpr DataAccess access_sampled_at(std::uint64_t ip, bool must_miss_l3,
                                       std::uint64_t latency_steps) {
  if (!must_miss_l3 && latency_steps == 0) {
    return data_access_of(ip);
  }
  return {
      DataAccess::Kind::load, DataAccess::Level::memory, DataAccess::Level::memory, false,
      static_cast<std::uint16_t>(std::max<std::uint64_t>(latency_steps, 1) * kIbsLatencyStep + 1)};
}

}  // namespace pmusim::model
