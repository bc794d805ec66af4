#pragma once

#include <cstdint>
#include <span>

#include "model/core/types.h"

namespace pmusim::model {

// In the order of the types in an architectural LBR.
enum class BranchKind : std::uint8_t { conditional, indirect_jump, jump, indirect_call, call, ret };

struct Branch {
  std::uint64_t from = 0;
  std::uint64_t to = 0;
  BranchKind kind = BranchKind::conditional;
  bool is_mispredicted = false;

  bool is_call() const { return kind == BranchKind::call || kind == BranchKind::indirect_call; }
  bool operator==(const Branch&) const = default;
};

// The branches that some work takes: a real program's, or else one made-up branch for each
// occurrence of the `branches` event. A made-up one's address says its number and its kind.
struct BranchStream {
  static constexpr std::uint64_t kBytesApart = 32;
  static constexpr std::uint64_t kNumbers = 1U << 22;  // after which the addresses repeat
  static constexpr std::uint64_t kOutermostCalls = 4;  // the first branches, which never return
  static constexpr std::uint64_t kRound = 8;

  static BranchKind kind_at(std::uint64_t address) {
    return static_cast<BranchKind>(address % kBytesApart / 2);
  }

  // The rest come in rounds, in which two nested calls are made and return.
  Branch numbered(std::uint64_t number) const {
    using enum BranchKind;
    constexpr BranchKind kKinds[kRound] = {jump,        ret,  indirect_jump, ret,
                                           conditional, call, conditional,   indirect_call};
    const BranchKind kind = number < kOutermostCalls ? call : kKinds[number % kRound];
    return {code + number % kNumbers * kBytesApart + 2 * static_cast<std::uint64_t>(kind),
            code + (number + 1) % kNumbers * kBytesApart, kind,
            kind == conditional && number % 3 == 0};
  }

  std::uint64_t code = 0;        // where the made-up ones lie; 0 if there are none
  std::uint64_t first = 0;       // the number of the first that the work takes
  std::span<const Branch> real;  // oldest first; they must outlive the work
};

// What a CPU's latest work has taken so far.
struct BranchTrail {
  BranchStream stream;
  std::uint64_t begin = 0;  // the numbers of the made-up ones
  std::uint64_t end = 0;
  Ring ring = Ring::user;
  unsigned depth = 0;  // of the CPU's branch records
};

}  // namespace pmusim::model
