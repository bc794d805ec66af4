// What a driver asks of the machine: enum pmusim_request.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "harness/machine/cpu/cpus.h"

namespace pmusim {

unsigned Cpus::checked_cpu(const Activation& activation, std::uint64_t number) {
  if (number >= live_.size()) {
    report(activation.cpu,
           {PMUSIM_CRASH, fmt::format("there is no CPU {}", static_cast<int>(number))});
  }
  return number;
}

void Cpus::wait(Activation& activation, Address what_for) {
  activation.waits_for = what_for;
  if (!take_interrupts_elsewhere() && !take_interrupts(activation.cpu)) {
    // Code that has run since the last wait may have done what another CPU is waiting for.
    if (std::exchange(activation.points_at_last_wait, activation.points) != activation.points) {
      strands_.wake();
    }
    strands_.wait();
  }
  activation.waits_for = 0;
}

void Cpus::delay(Activation& activation, std::uint64_t nanoseconds) {
  constexpr model::Cycle kStride = 1U << 16;
  const model::Cycle end = rig_.now() + rig_.setup.first_cycle_at(nanoseconds);
  while (rig_.now() < end) {
    keep_executing(activation, kStride);
    pass_time(std::min(end, rig_.now() + kStride));
    // The loop moves on, so an NMI here is not back to back with the last.
    ++activation.points;
    take_interrupts(activation.cpu);
    wait_for_turn(activation);
  }
  extra_point(activation, Visit::Kind::plain_point);
}

void Cpus::note_sample(unsigned cpu, Address handle, std::uint64_t ip) {
  const std::vector<Ledger::Account>& accounts = books_.ledger.state.accounts;
  const auto account = std::ranges::find(accounts, handle, &Ledger::Account::handle);
  if (handle == 0 || account == accounts.end()) {
    report(cpu, {PMUSIM_CRASH, "a sample for an event that is not open"});
  }
  books_.rings.note_plain_sample(account - accounts.begin(), cpu, ip);
}

std::int64_t Cpus::answer(Activation& activation, pmusim_request request, const Arguments& words) {
  const unsigned cpu = activation.cpu;
  switch (request) {
    case PMUSIM_LOG:
      rig_.emit(cpu, record::Logged{rig_.driver.text_at(words[0])});
      return 0;
    case PMUSIM_REPORT:
      report(cpu, {static_cast<pmusim_problem>(words[0]), rig_.driver.text_at(words[1])});
      return 0;
    case PMUSIM_NOW:
      return static_cast<std::int64_t>(rig_.setup.nanoseconds(rig_.now()));
    case PMUSIM_DELAY:
      delay(activation, words[0]);
      return 0;
    case PMUSIM_WAIT:
      wait(activation, words[0]);
      return 0;
    case PMUSIM_WAKE:
      strands_.let_waiters_run();
      return 0;
    case PMUSIM_RAISE_INTERRUPT:
      state.cpus[checked_cpu(activation, words[0])].has_interrupt = true;
      signalled_.push_back(words[0]);
      return 0;
    case PMUSIM_SET_TIMER:
      state.timers.set(checked_cpu(activation, words[0]), rig_.setup.first_cycle_at(words[1]));
      return 0;
    case PMUSIM_RUN_ON:
      wait_for_window(checked_cpu(activation, words[0]), true);
      return enter(words[0], record::Entry::system_call, words[1], {words[2]});
    case PMUSIM_INTERRUPTS_ENABLED:
      return interrupts_enabled(checked_cpu(activation, words[0])) ? 1 : 0;
    case PMUSIM_READ_APIC:
      return rig_.platform.read_apic(cpu, words[0]);
    case PMUSIM_WRITE_APIC:
      extra_point(activation, Visit::Kind::plain_point);
      rig_.platform.write_apic(cpu, words[0], words[1]);
      rig_.emit(cpu, record::RegisterAccess{record::RegisterAccess::Instruction::apic_write,
                                            static_cast<std::uint32_t>(words[0]), words[1]});
      catch_up();
      return 0;
    case PMUSIM_ALLOW_RDPMC:
      rig_.platform.allow_user_rdpmc(cpu, words[0] != 0);
      return 0;
    case PMUSIM_CLAIM_OTHER_NMI:
      return std::exchange(state.cpus[cpu].is_other_nmi_taken, false) ? 1 : 0;
    case PMUSIM_EVENT_CREATED:
      on_event_created(cpu, words);
      return 0;
    case PMUSIM_SAMPLE:
      note_sample(cpu, words[0], words[1]);
      return 0;
    case PMUSIM_BEGIN_ASIDE:  // run() and run_aside() answer these
    case PMUSIM_END_ASIDE:
      break;
  }
  report(cpu, {PMUSIM_NOT_MODELLED, fmt::format("request {}", static_cast<unsigned>(request))});
  return 0;
}

}  // namespace pmusim
