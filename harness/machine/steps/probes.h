#pragma once

#include "harness/machine/cpu/cpus.h"

// The steps that reach the hardware with no driver in between. Each returns -EIO for a #GP, or 0.
namespace pmusim {

std::int64_t run_probe(Cpus& cpus, unsigned cpu, const step::Probe& probe);
std::int64_t write_registers(Cpus& cpus, unsigned cpu, const step::WriteRegisters& write);

}  // namespace pmusim
