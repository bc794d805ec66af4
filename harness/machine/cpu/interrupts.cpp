// Delivers interrupts and NMIs to the CPUs.
#include <fmt/format.h>

#include <utility>

#include "harness/machine/cpu/cpus.h"

namespace pmusim {
namespace {

using record::Entry;

// Throttling ends a storm of real overflows long before this.
constexpr unsigned kMostInterruptsInARow = 100'000;

}  // namespace

void Cpus::interrupt(unsigned cpu, Entry entry, Address handler) {
  end_work(cpu);
  const Activation* top = live_[cpu].top;
  const Cpu& own = state.cpus[cpu];
  const bool is_user = top != nullptr ? top->is(Entry::user_code) : own.ring == model::Ring::user;
  const std::uint64_t user_ip = own.user_ip - own.ip_lead;
  // In driver code the IP is made of time, so that it varies but is no address in the image.
  const std::uint64_t progress =
      top != nullptr ? top->whereabouts.since + top->points : user_ip - kFirstUserIp;
  const std::uint64_t ip = is_user ? user_ip + (top != nullptr ? top->points : 0)
                                   : kKernelText + progress % kSliceCycles;
  enter(cpu, entry, handler, {ip, is_user ? 1U : 0U});
}

void Cpus::take_nmi(unsigned cpu) {
  ++state.totals.nmis;
  state.cpus[cpu].is_other_nmi_taken |= std::exchange(state.cpus[cpu].has_other_nmi, false);
  rig_.platform.take_nmi(cpu);
  catch_up();
  interrupt(cpu, Entry::nmi, rig_.driver.entries().nmi);
  rig_.platform.return_from_nmi(cpu);
  catch_up();
}

bool Cpus::take_interrupts(unsigned cpu) {
  for (unsigned taken = 0;; ++taken) {
    if (taken == kMostInterruptsInARow) {
      hang(cpu, fmt::format("{} interrupts in a row; is an overflow never cleared?", taken));
    }
    if (rig_.platform.nmi_ready(cpu)) {
      take_nmi(cpu);
    } else if (state.cpus[cpu].has_interrupt && interrupts_enabled(cpu)) {
      state.cpus[cpu].has_interrupt = false;
      interrupt(cpu, Entry::interrupt, rig_.driver.entries().interrupt);
      strands_.let_waiters_run();
    } else {
      return taken > 0;
    }
  }
}

bool Cpus::take_interrupts_elsewhere() {
  bool took_any = false;
  for (unsigned taken = 0; !signalled_.empty(); ++taken) {
    const unsigned cpu = signalled_.front();
    signalled_.erase(signalled_.begin());
    if (taken == kMostInterruptsInARow) {
      hang(cpu, "CPUs interrupt each other without end");
    }
    took_any = take_interrupts(cpu) || took_any;
  }
  return took_any;
}

}  // namespace pmusim
