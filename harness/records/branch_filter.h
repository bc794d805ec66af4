#pragma once

#include <linux/perf_event.h>

#include <array>
#include <cstdint>

#include "model/core/branches.h"

namespace pmusim::record {

// An event's branch_sample_type, with its rings spelt out. It means what perf_event_open(2) says.
struct BranchFilter {
  bool has(std::uint64_t flag) const { return (bits & flag) != 0; }
  bool is_on() const { return bits != 0; }
  bool is_call_stack() const { return has(PERF_SAMPLE_BRANCH_CALL_STACK); }

  bool takes(model::BranchKind kind) const {
    constexpr std::uint64_t kCalls = PERF_SAMPLE_BRANCH_ANY_CALL | PERF_SAMPLE_BRANCH_CALL_STACK;
    constexpr std::array<std::uint64_t, 6> kByKind = {PERF_SAMPLE_BRANCH_COND,
                                                      PERF_SAMPLE_BRANCH_IND_JUMP,
                                                      0,
                                                      kCalls | PERF_SAMPLE_BRANCH_IND_CALL,
                                                      kCalls | PERF_SAMPLE_BRANCH_CALL,
                                                      PERF_SAMPLE_BRANCH_ANY_RETURN};
    return has(PERF_SAMPLE_BRANCH_ANY | kByKind.at(static_cast<unsigned>(kind)));
  }

  std::uint64_t bits = 0;
};

}  // namespace pmusim::record
