// Privileged instructions, and the ways in which driver code goes wrong.
#include <fmt/format.h>

#include <cerrno>

#include "harness/machine/cpu/cpus.h"
#include "model/platform/msr_names.h"

namespace pmusim {
namespace {

using Instruction = record::RegisterAccess::Instruction;
using Trouble = record::Trouble::Kind;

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

}  // namespace

void Cpus::carry_out(Activation& activation, Trap::Kind instruction) {
  Registers& registers = activation.context.registers();
  switch (instruction) {
    case Trap::Kind::rdmsr:
      return access_register(activation, Instruction::rdmsr);
    case Trap::Kind::wrmsr:
      return access_register(activation, Instruction::wrmsr);
    case Trap::Kind::rdpmc:
      return access_register(activation, Instruction::rdpmc);
    case Trap::Kind::cpuid: {
      const auto words = rig_.platform.cpuid(activation.cpu, registers.ax, registers.cx);
      std::tie(registers.ax, registers.bx, registers.cx, registers.dx) = std::tuple_cat(words);
      break;
    }
    case Trap::Kind::rdtsc:
      set_pair(registers, rig_.now());
      break;
    case Trap::Kind::pause:
      strands_.give_way();
      wait_for_turn(activation);
      break;
    default:
      try {
        rig_.driver.ask(activation.cpu, rig_.driver.entries().invalid_opcode,
                        {activation.whereabouts.site});
      } catch (const Reported& reported) {
        report(activation.cpu, reported);
      }
  }
  extra_point(activation, Visit::Kind::plain_point);
}

bool Cpus::write_msr(unsigned cpu, std::uint32_t address, std::uint64_t value, record::Site site) {
  const bool is_written = rig_.platform.write_msr(cpu, address, value);
  rig_.emit(cpu, record::RegisterAccess{Instruction::wrmsr, address, value, !is_written, site});
  catch_up();
  return is_written;
}

void Cpus::access_register(Activation& activation, Instruction instruction) {
  Registers& registers = activation.context.registers();
  const unsigned cpu = activation.cpu;
  record::RegisterAccess access{instruction, static_cast<std::uint32_t>(registers.cx), 0, false,
                                activation.whereabouts.site};
  const auto [before, after] = visits_around(instruction);
  extra_point(activation, before, access.address);
  if (instruction == Instruction::wrmsr) {
    ++state.totals.msr_writes;
    access.value = pair_of(registers);
    access.faulted = !write_msr(cpu, access.address, access.value, access.site);
  } else {
    const model::Ring ring =
        activation.is(record::Entry::user_code) ? model::Ring::user : model::Ring::kernel;
    state.totals.msr_reads += instruction == Instruction::rdmsr ? 1 : 0;
    const std::optional<std::uint64_t> value =
        instruction == Instruction::rdmsr ? rig_.platform.read_msr(cpu, access.address)
                                          : rig_.platform.read_pmc(cpu, access.address, ring);
    access.value = value.value_or(0);
    access.faulted = !value;
    set_pair(registers, access.value);
    rig_.emit(cpu, access);
    catch_up();
  }
  if (access.faulted) {
    general_protection(activation, access);
  }
  extra_point(activation, after, access.address);
}

void Cpus::general_protection(Activation& activation, const record::RegisterAccess& access) {
  if (activation.is(record::Entry::user_code)) {
    state.cpus[activation.cpu].has_user_fault = true;
    return;
  }
  const std::uint64_t fixup =
      rig_.driver.ask(activation.cpu, rig_.driver.entries().general_protection, {access.site});
  if (fixup != 0) {
    set_numbered(activation.context.registers(), (fixup >> 32) - 1, -EIO);
    activation.context.jump_to(static_cast<std::uint32_t>(fixup));
    return;
  }
  // The run goes on, as Linux does after an unchecked MSR access.
  const std::string name = model::msr_name(rig_.setup.profile, access.address);
  emit_trouble(activation.cpu, Trouble::crash,
               access.instruction == Instruction::rdpmc
                   ? fmt::format("#GP on RDPMC of counter {:#x}", access.address)
               : access.instruction == Instruction::rdmsr
                   ? fmt::format("unguarded #GP on reading {}", name)
                   : fmt::format("unguarded #GP on writing {:#x} to {}", access.value, name));
}

void Cpus::emit_trouble(unsigned cpu, Trouble kind, std::string_view text,
                        const BlockOrigin& origin) {
  std::vector<Address> backtrace;
  std::vector<Address> frames;
  for (const Activation* level = live_[cpu].top; level != nullptr; level = level->interrupted) {
    frames.clear();
    level->context.backtrace(frames);
    backtrace.insert(backtrace.end(), frames.begin(), frames.end());
    if (level->interrupted != nullptr) {
      backtrace.push_back(0);
    }
  }
  rig_.emit(cpu, record::Trouble{kind, text, backtrace, origin.allocated, origin.freed});
}

void Cpus::report(unsigned cpu, const Reported& reported) {
  switch (reported.problem) {
    case PMUSIM_WARNING:
      return emit_trouble(cpu, Trouble::warning, reported.text);
    case PMUSIM_UNKNOWN_NMI:
      return emit_trouble(cpu, Trouble::unknown_nmi, reported.text);
    case PMUSIM_NOT_MODELLED: {
      std::string reason = "not modelled: " + reported.text;
      if (is_in_driver(cpu)) {
        std::vector<Address> stack;
        live_[cpu].top->context.backtrace(stack);
        const SourceFrame& user = rig_.driver.debug_info().telling_frame(stack);
        // Where the kit asks for a function that the driver lacks, the place tells nothing.
        if (!user.file.starts_with("pmusim/")) {
          reason += fmt::format(", used by {} at {}:{}", user.function, user.file, user.line);
        }
      }
      throw Inconclusive{reason};
    }
    default:
      emit_trouble(cpu, Trouble::crash, reported.text, reported.origin);
      throw Halted{};
  }
}

void Cpus::hang(unsigned cpu, std::string_view text) {
  emit_trouble(cpu, Trouble::hang, text);
  throw Halted{};
}

void Cpus::fault(const Activation& activation) {
  const Fault& fault = activation.context.fault();
  if (fault.kind == Fault::Kind::hang) {
    hang(activation.cpu, fault.description);
  }
  report(activation.cpu, {fault.kind == Fault::Kind::crash ? PMUSIM_CRASH : PMUSIM_NOT_MODELLED,
                          fault.description, fault.origin});
  throw Halted{};
}

void Cpus::deadlock() {
  std::vector<std::string> waits;
  unsigned first = 0;
  for (unsigned cpu = live_.size(); cpu-- > 0;) {
    if (is_in_driver(cpu) && live_[cpu].top->waits_for != 0) {
      waits.insert(waits.begin(), fmt::format("CPU {} waits for {}", cpu,
                                              rig_.driver.text_at(live_[cpu].top->waits_for)));
      first = cpu;
    }
  }
  if (waits.empty()) {
    throw Inconclusive{"steps on different CPUs wait for each other to end"};
  }
  hang(first, fmt::format("deadlock: {}", fmt::join(waits, "; ")));
}

}  // namespace pmusim
