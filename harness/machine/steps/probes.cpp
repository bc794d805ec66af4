// The steps that reach the hardware with no driver in between.
#include <cerrno>

#include "harness/machine/steps/interpreter.h"

namespace pmusim {

std::int64_t Interpreter::perform(const Turn& turn, const step::Probe& probe) {
  using Instruction = record::RegisterAccess::Instruction;
  std::optional<std::uint64_t>& last_value = cpus_.state.cpus[turn.cpu].last_value;
  std::int64_t result = 0;
  const auto note_read = [&](Instruction instruction, std::uint32_t address,
                             std::optional<std::uint64_t> value) {
    last_value = value;
    result = value ? 0 : -EIO;
    rig_.emit(turn.cpu, record::RegisterAccess{instruction, address, value.value_or(0), !value});
  };
  for (const step::Probe::Entry& entry : probe.entries) {
    switch (probe.kind) {
      case step::Probe::Kind::rdmsr: {
        const std::uint32_t address = rig_.setup.registers(entry.name).front();
        note_read(Instruction::rdmsr, address, rig_.platform.read_msr(turn.cpu, address));
        break;
      }
      case step::Probe::Kind::rdpmc:
        note_read(Instruction::rdpmc, entry.address,
                  rig_.platform.read_pmc(turn.cpu, entry.address, model::Ring::kernel));
        break;
      case step::Probe::Kind::write_apic:
        rig_.platform.write_apic(turn.cpu, entry.address, entry.value);
        rig_.emit(turn.cpu,
                  record::RegisterAccess{Instruction::apic_write, entry.address, entry.value});
        break;
      case step::Probe::Kind::poke:
        rig_.driver.write(entry.address, &entry.value, sizeof(entry.value));
        break;
    }
    cpus_.catch_up();
  }
  cpus_.take_interrupts(turn.cpu);
  return result;
}

}  // namespace pmusim
