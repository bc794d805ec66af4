#pragma once

#include <cstdint>
#include <vector>

#include "harness/machine/cpu/activation.h"
#include "harness/records/records.h"

namespace pmusim {

struct SeenTrap {
  std::uint64_t number = 0;  // from 1 over the run; 0 for none
  Trap trap{};
  std::vector<Address> backtrace;
};

// Tells which instruction of the driver a record comes from.
class TrapLog : public Inspector {
 public:
  explicit TrapLog(unsigned cpus) : levels_(cpus) {}

  void resumes(Activation& /*activation*/) override {}
  void trapped(Activation& activation, const Trap& trap) override;

  // The trap that caused the record; null outside driver code. It must be called for every record,
  // and its result is valid until the next call.
  const SeenTrap* trap_of(const record::Stamp& stamp, const record::Record& record);

 protected:
  const SeenTrap& latest(unsigned cpu) const { return levels_[cpu].back().latest; }

 private:
  struct Level {
    SeenTrap previous;
    SeenTrap latest;
  };

  std::vector<std::vector<Level>> levels_;  // of each CPU, the innermost last
  std::uint64_t traps_ = 0;
};

}  // namespace pmusim
