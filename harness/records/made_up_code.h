#pragma once

#include <cstdint>
#include <optional>

#include "model/core/branches.h"

// Where the branches of a scenario's work lie. Each task has code of its own, so that a branch says
// whose it is.
namespace pmusim::made_up_code {

inline constexpr std::uint64_t kOfKernel = 0xffffffff90000000;
inline constexpr std::uint64_t kOfUsers = 0x5500'0000'0000;
inline constexpr std::uint64_t kBytes =
    model::BranchStream::kNumbers * model::BranchStream::kBytesApart;

constexpr std::uint64_t of_task(std::uint16_t task) {
  return kOfUsers + task * kBytes;
}

// The start of the code that holds the address.
constexpr std::optional<std::uint64_t> around(std::uint64_t address) {
  const std::uint64_t start = address - address % kBytes;
  return start == kOfKernel || (start >= kOfUsers && start <= of_task(0xffff))
             ? std::optional(start)
             : std::nullopt;
}

constexpr std::uint16_t task_of(std::uint64_t code) {
  return (code - kOfUsers) / kBytes;
}

}  // namespace pmusim::made_up_code
