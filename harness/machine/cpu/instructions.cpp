#include "harness/machine/cpu/instructions.h"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <cerrno>
#include <tuple>
#include <utility>

#include "harness/machine/cpu/trouble.h"
#include "model/platform/msr_names.h"

namespace pmusim {
namespace {

using Instruction = record::RegisterAccess::Instruction;

void set_pair(Registers& registers, std::uint64_t value) {
  registers.ax = static_cast<std::uint32_t>(value);
  registers.dx = value >> 32;
}

std::uint64_t pair_of(const Registers& registers) {
  return registers.dx << 32 | static_cast<std::uint32_t>(registers.ax);
}

void set_numbered(Registers& registers, unsigned number, std::uint64_t value) {
  auto numbered = std::bit_cast<std::array<std::uint64_t, 16>>(registers);
  numbered.at(number) = value;
  registers = std::bit_cast<Registers>(numbered);
}

std::pair<Visit::Kind, Visit::Kind> visits_around(Instruction instruction) {
  switch (instruction) {
    case Instruction::rdmsr:
      return {Visit::Kind::before_rdmsr, Visit::Kind::after_rdmsr};
    case Instruction::wrmsr:
      return {Visit::Kind::before_wrmsr, Visit::Kind::after_wrmsr};
    default:
      return {Visit::Kind::before_rdpmc, Visit::Kind::after_rdpmc};
  }
}

void general_protection(Cpus& cpus, Activation& activation, const record::RegisterAccess& access) {
  if (activation.is(record::Entry::user_code)) {
    cpus.state.cpus[activation.cpu].has_user_fault = true;
    return;
  }
  const std::uint64_t fixup = cpus.machine.driver.ask(
      activation.cpu, cpus.machine.driver.entries().general_protection, {access.site});
  if (fixup != 0) {
    set_numbered(activation.context.registers(), (fixup >> 32) - 1, -EIO);
    activation.context.jump_to(static_cast<std::uint32_t>(fixup));
    return;
  }
  // The run goes on, as Linux does after an unchecked MSR access.
  const std::string name = model::msr_name(cpus.machine.setup.profile, access.address);
  emit_trouble(cpus, activation.cpu, record::Trouble::Kind::crash,
               access.instruction == Instruction::rdpmc
                   ? fmt::format("#GP on RDPMC of counter {:#x}", access.address)
               : access.instruction == Instruction::rdmsr
                   ? fmt::format("unguarded #GP on reading {}", name)
                   : fmt::format("unguarded #GP on writing {:#x} to {}", access.value, name));
}

void access_register(Cpus& cpus, Activation& activation, Instruction instruction) {
  Registers& registers = activation.context.registers();
  const unsigned cpu = activation.cpu;
  record::RegisterAccess access{instruction, static_cast<std::uint32_t>(registers.cx), 0, false,
                                activation.location.site};
  const auto [before, after] = visits_around(instruction);
  cpus.extra_point(activation, before, access.address);
  if (instruction == Instruction::wrmsr) {
    ++cpus.state.totals.msr_writes;
    access.value = pair_of(registers);
    access.faulted = !write_msr(cpus, cpu, access.address, access.value, access.site);
  } else {
    const model::Ring ring =
        activation.is(record::Entry::user_code) ? model::Ring::user : model::Ring::kernel;
    cpus.state.totals.msr_reads += instruction == Instruction::rdmsr ? 1 : 0;
    const std::optional<std::uint64_t> value =
        instruction == Instruction::rdmsr
            ? cpus.machine.platform.read_msr(cpu, access.address)
            : cpus.machine.platform.read_pmc(cpu, access.address, ring);
    access.value = value.value_or(0);
    access.faulted = !value;
    set_pair(registers, access.value);
    cpus.machine.emit(cpu, access);
    cpus.catch_up();
  }
  if (access.faulted) {
    general_protection(cpus, activation, access);
  }
  cpus.extra_point(activation, after, access.address);
}

}  // namespace

void execute_instruction(Cpus& cpus, Activation& activation, Trap::Kind instruction) {
  Registers& registers = activation.context.registers();
  switch (instruction) {
    case Trap::Kind::rdmsr:
      return access_register(cpus, activation, Instruction::rdmsr);
    case Trap::Kind::wrmsr:
      return access_register(cpus, activation, Instruction::wrmsr);
    case Trap::Kind::rdpmc:
      return access_register(cpus, activation, Instruction::rdpmc);
    case Trap::Kind::cpuid: {
      const auto words = cpus.machine.platform.cpuid(activation.cpu, registers.ax, registers.cx);
      std::tie(registers.ax, registers.bx, registers.cx, registers.dx) = std::tuple_cat(words);
      break;
    }
    case Trap::Kind::rdtsc:
      set_pair(registers, cpus.machine.now());
      break;
    case Trap::Kind::pause:
      cpus.fibers().give_way();
      cpus.wait_for_turn(activation);
      break;
    default:
      try {
        cpus.machine.driver.ask(activation.cpu, cpus.machine.driver.entries().invalid_opcode,
                                {activation.location.site});
      } catch (const Reported& reported) {
        report_problem(cpus, activation.cpu, reported);
      }
  }
  cpus.extra_point(activation, Visit::Kind::plain_point);
}

bool write_msr(Cpus& cpus, unsigned cpu, std::uint32_t address, std::uint64_t value,
               record::Site site) {
  const bool is_written = cpus.machine.platform.write_msr(cpu, address, value);
  cpus.machine.emit(cpu,
                    record::RegisterAccess{Instruction::wrmsr, address, value, !is_written, site});
  cpus.catch_up();
  return is_written;
}

void execute_instruction_aside(Cpus& cpus, Activation& activation, Trap::Kind instruction) {
  model::Platform& platform = cpus.machine.platform;
  Registers& registers = activation.context.registers();
  const auto address = static_cast<std::uint32_t>(registers.cx);
  if (instruction == Trap::Kind::rdmsr) {
    set_pair(registers, platform.peek_msr(activation.cpu, address).value_or(0));
  } else if (instruction == Trap::Kind::rdpmc) {
    set_pair(registers,
             platform.read_pmc(activation.cpu, address, model::Ring::kernel).value_or(0));
    cpus.forget_counter_reads();
  } else if (instruction == Trap::Kind::rdtsc) {
    set_pair(registers, platform.now());
  } else {
    execute_instruction(cpus, activation, instruction);
  }
}

}  // namespace pmusim
