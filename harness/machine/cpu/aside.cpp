// Driver code that only prints: it takes no time, and has no interrupt points.
#include "harness/machine/cpu/cpus.h"

namespace pmusim {

// Neither the ledger nor the totals learn of it.
void Cpus::read_register_aside(Activation& activation, Trap::Kind instruction) {
  Registers& registers = activation.context.registers();
  const auto address = static_cast<std::uint32_t>(registers.cx);
  const std::uint64_t value =
      (instruction == Trap::Kind::rdmsr ? rig_.platform.peek_msr(activation.cpu, address)
       : instruction == Trap::Kind::rdpmc
           ? rig_.platform.read_pmc(activation.cpu, address, model::Ring::kernel)
           : rig_.now())
          .value_or(0);
  std::erase_if(observations_, [](const model::Observation& seen) {
    return seen.kind == model::Observation::Kind::counter_read;
  });
  registers.ax = static_cast<std::uint32_t>(value);
  registers.dx = value >> 32;
}

void Cpus::run_aside(Activation& activation) {
  constexpr std::uint64_t kMostPointsAside = 1'000'000;
  Context& context = activation.context;
  for (std::uint64_t points = 0; points < kMostPointsAside; points += 1 + context.points_passed()) {
    const Trap trap = context.resume(kMostPointsAside);
    books_.watches.after_store();
    activation.whereabouts.site = trap.ip;
    Registers& registers = context.registers();
    switch (trap.kind) {
      case Trap::Kind::point:
      case Trap::Kind::mark:
        break;
      case Trap::Kind::store:
        books_.watches.before_store(trap.address, activation.cpu, activation.whereabouts);
        break;
      case Trap::Kind::host_call:
        if (registers.di == PMUSIM_END_ASIDE) {
          return;
        }
        if (registers.di == PMUSIM_BEGIN_ASIDE) {
          run_aside(activation);
          break;
        }
        registers.ax = answer(activation, static_cast<pmusim_request>(registers.di),
                              {registers.si, registers.dx, registers.cx, registers.r8});
        break;
      case Trap::Kind::rdmsr:
      case Trap::Kind::rdpmc:
      case Trap::Kind::rdtsc:
        read_register_aside(activation, trap.kind);
        break;
      case Trap::Kind::fault:
        fault(activation);
      default:
        carry_out(activation, trap.kind);
    }
  }
  hang(activation.cpu, "the arguments of a printk never return; is this an endless loop?");
}

}  // namespace pmusim
