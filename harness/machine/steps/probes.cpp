#include "harness/machine/steps/probes.h"

#include <cerrno>

#include "harness/machine/cpu/instructions.h"

namespace pmusim {

std::int64_t run_probe(Cpus& cpus, unsigned cpu, const step::Probe& probe) {
  using Instruction = record::RegisterAccess::Instruction;
  Machine& machine = cpus.machine;
  std::optional<std::uint64_t>& last_value = cpus.state.cpus[cpu].last_value;
  std::int64_t result = 0;
  const auto note_read = [&](Instruction instruction, std::uint32_t address,
                             std::optional<std::uint64_t> value) {
    last_value = value;
    result = value ? 0 : -EIO;
    machine.emit(cpu, record::RegisterAccess{instruction, address, value.value_or(0), !value});
  };
  for (const step::Probe::Entry& entry : probe.entries) {
    switch (probe.kind) {
      case step::Probe::Kind::rdmsr: {
        const std::uint32_t address = machine.setup.registers(entry.name).front();
        note_read(Instruction::rdmsr, address, machine.platform.read_msr(cpu, address));
        break;
      }
      case step::Probe::Kind::rdpmc:
        note_read(Instruction::rdpmc, entry.address,
                  machine.platform.read_pmc(cpu, entry.address, model::Ring::kernel));
        break;
      case step::Probe::Kind::write_apic:
        machine.platform.write_apic(cpu, entry.address, entry.value);
        machine.emit(cpu,
                     record::RegisterAccess{Instruction::apic_write, entry.address, entry.value});
        break;
      case step::Probe::Kind::poke:
        machine.driver.write(entry.address, &entry.value, sizeof(entry.value));
        break;
    }
    cpus.catch_up();
  }
  cpus.interrupts.take(cpu);
  return result;
}

std::int64_t write_registers(Cpus& cpus, unsigned cpu, const step::WriteRegisters& write) {
  for (const step::WriteRegisters::Entry& entry : write.entries) {
    if (!write_msr(cpus, cpu, cpus.machine.setup.registers(entry.name).front(), entry.value, 0)) {
      return -EIO;
    }
  }
  cpus.interrupts.take(cpu);
  return 0;
}

}  // namespace pmusim
