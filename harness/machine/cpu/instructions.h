#pragma once

#include "harness/machine/cpu/cpus.h"

// Carries out the privileged instructions that driver code traps on.
namespace pmusim {

void execute_instruction(Cpus& cpus, Activation& activation, Trap::Kind instruction);
// In an aside (see pmusim_driver.h), reading a register leaves no record and takes no time.
void execute_instruction_aside(Cpus& cpus, Activation& activation, Trap::Kind instruction);

// False for a #GP.
bool write_msr(Cpus& cpus, unsigned cpu, std::uint32_t address, std::uint64_t value,
               record::Site site);

}  // namespace pmusim
