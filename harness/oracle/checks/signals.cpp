#include "harness/oracle/checks/signals.h"

#include <fmt/format.h>

#include <csignal>
#include <utility>

namespace pmusim::checks {

void Signals::on(Witness& /*witness*/, const record::Opened& opened) {
  listens_[opened.event] = Listener::none;
  is_closing_[opened.event] = false;
}

void Signals::on(Witness& /*witness*/, const record::Listening& asked) {
  listens_[asked.event] = asked.is_on ? Listener::fresh : Listener::none;
  owes_sigio_.reset();
}

void Signals::on(Witness& /*witness*/, const record::Closing& closing) {
  listens_[closing.event] = Listener::none;
  is_closing_[closing.event] = true;
  owes_trap_.reset();
  owes_sigio_.reset();
}

// A task gets its SIGTRAP on the way to user mode, which a switch puts off.
void Signals::on(Witness& /*witness*/, const record::Entered& entered) {
  has_switched_ |= entered.pid != entered.previous_pid;
}

void Signals::note_overflow(const Witness& witness, record::Event event) {
  traps_earned_ += witness.facts[event].sends_sigtrap ? 1 : 0;
  Listener& listener = listens_[witness.facts[event].parent.value_or(event)];
  listener = listener == Listener::fresh ? Listener::had_overflow : listener;
}

void Signals::on(Witness& witness, const record::PeriodEnded& ended) {
  note_overflow(witness, ended.event);
}

void Signals::on(Witness& witness, const record::MayHaveOverflowed& counted) {
  note_overflow(witness, counted.event);
}

void Signals::on(Witness& witness, const record::Sampled& sample) {
  const record::EventFacts& facts = witness.facts[sample.event];
  // A PEBS record that is drained outside its PMI is no overflow to the kernel.
  if (facts.precise_level > 0) {
    return;
  }
  const bool is_from_user = sample.ip.value_or(0) != 0 && *sample.ip >> 63 == 0;
  const record::Event root = facts.parent.value_or(sample.event);
  if (facts.sends_sigtrap && is_from_user && !is_closing_[root]) {
    owes_trap_ = sample.event;
  }
  if (listens_[root] == Listener::had_overflow) {
    owes_sigio_ = root;
  }
}

void Signals::on(Witness& witness, const record::Trapped& trap) {
  owes_trap_.reset();
  if (traps_earned_ == 0) {
    witness.report({Check::signals, std::nullopt,
                    fmt::format("pid {} gets a SIGTRAP for which there is no overflow", trap.pid)});
  } else {
    --traps_earned_;
  }
}

void Signals::on(Witness& witness, const record::Notified& sent) {
  // By perf_event_open(2), on PERF_EVENT_IOC_REFRESH. An event that fails says POLL_ERR.
  if (sent.code != POLL_IN && sent.code != POLL_HUP && sent.code != POLL_ERR) {
    witness.report({Check::signals, sent.event,
                    fmt::format("{} sends a SIGIO with the code {}, which means nothing to perf",
                                witness.name(sent.event), sent.code)});
  }
  owes_sigio_ = owes_sigio_ == sent.event ? std::nullopt : owes_sigio_;
}

void Signals::on(Witness& witness, const record::StepEnded& ended) {
  if (!ended.is_quiet) {
    return;
  }
  const auto report = [&](std::optional<record::Event> event, std::string_view signal) {
    if (event) {
      witness.report({Check::signals, event,
                      fmt::format("an overflow of {} sends no {}", witness.name(*event), signal)});
    }
  };
  const std::optional<record::Event> owes_trap = std::exchange(owes_trap_, {});
  report(std::exchange(has_switched_, false) ? std::nullopt : owes_trap, "SIGTRAP");
  report(std::exchange(owes_sigio_, {}), "SIGIO");
}

}  // namespace pmusim::checks
