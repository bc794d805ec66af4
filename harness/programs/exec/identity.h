// What the processor says of itself.
#pragma once

#include <array>
#include <string>

#include "harness/programs/exec/remote_machine.h"

namespace pmusim::exec {

using CpuidWords = std::array<std::uint32_t, 4>;

CpuidWords simulated_cpuid(RemoteMachine& machine, std::uint32_t leaf, std::uint32_t subleaf);

// What a program's CPUID gives. The identity and the PMU are the simulated processor's, and the
// instruction sets and caches are those of `valgrinds`, as Valgrind has to run what it offers.
CpuidWords cpuid_for_program(RemoteMachine& machine, const std::string& name, std::uint32_t leaf,
                             std::uint32_t subleaf, CpuidWords valgrinds);

}  // namespace pmusim::exec
