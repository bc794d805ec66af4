#pragma once

#include <cstdint>
#include <optional>

#include "harness/report/exports/export.h"

namespace pmusim::exports {

struct PebsFill {
  std::uint64_t bytes = 0;
  std::uint64_t threshold_bytes = 0;
};

// Looks at registers and memory as a hardware debugger would, which the driver cannot notice.
// What the CPU does not have is zero.
class Probe {
 public:
  explicit Probe(const Run& run);

  bool has_global_registers() const { return status_.has_value(); }
  std::uint64_t global_status(unsigned cpu) const { return peek(cpu, status_); }
  std::uint64_t global_control(unsigned cpu) const { return peek(cpu, control_); }
  PebsFill pebs_fill(unsigned cpu) const;

 private:
  using Register = std::optional<std::uint32_t>;

  std::uint64_t peek(unsigned cpu, Register address) const;

  const model::Platform& platform_;
  const Driver& driver_;
  Register status_;
  Register control_;
  Register ds_area_;
  Register pebs_index_;
};

}  // namespace pmusim::exports
