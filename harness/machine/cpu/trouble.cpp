#include "harness/machine/cpu/trouble.h"

#include <fmt/format.h>

#include <string>
#include <vector>

namespace pmusim {

using record::Trouble;

void emit_trouble(const Cpus& cpus, unsigned cpu, Trouble::Kind kind, std::string_view text,
                  const BlockOrigin& origin) {
  std::vector<Address> backtrace;
  std::vector<Address> frames;
  for (const Activation* level = cpus.top(cpu); level != nullptr; level = level->interrupted) {
    frames.clear();
    level->context.backtrace(frames);
    backtrace.insert(backtrace.end(), frames.begin(), frames.end());
    if (level->interrupted != nullptr) {
      backtrace.push_back(0);
    }
  }
  cpus.machine.emit(cpu, Trouble{kind, text, backtrace, origin.allocated, origin.freed});
}

void report_problem(const Cpus& cpus, unsigned cpu, const Reported& reported) {
  switch (reported.problem) {
    case PMUSIM_WARNING:
      return emit_trouble(cpus, cpu, Trouble::Kind::warning, reported.text);
    case PMUSIM_UNKNOWN_NMI:
      return emit_trouble(cpus, cpu, Trouble::Kind::unknown_nmi, reported.text);
    case PMUSIM_NOT_MODELLED: {
      std::string reason = "not modelled: " + reported.text;
      if (cpus.is_in_driver(cpu)) {
        std::vector<Address> stack;
        cpus.top(cpu)->context.backtrace(stack);
        const SourceFrame& user = cpus.machine.driver.debug_info().telling_frame(stack);
        // Where the kit asks for a function that the driver lacks, the place tells nothing.
        if (!user.file.starts_with("pmusim/")) {
          reason += fmt::format(", used by {} at {}:{}", user.function, user.file, user.line);
        }
      }
      throw Inconclusive{reason};
    }
    default:
      emit_trouble(cpus, cpu, Trouble::Kind::crash, reported.text, reported.origin);
      throw Halted{};
  }
}

void report_hang(const Cpus& cpus, unsigned cpu, std::string_view text) {
  emit_trouble(cpus, cpu, Trouble::Kind::hang, text);
  throw Halted{};
}

void report_fault(const Cpus& cpus, const Activation& activation) {
  const Fault& fault = activation.context.fault();
  if (fault.kind == Fault::Kind::hang) {
    report_hang(cpus, activation.cpu, fault.description);
  }
  report_problem(cpus, activation.cpu,
                 {fault.kind == Fault::Kind::crash ? PMUSIM_CRASH : PMUSIM_NOT_MODELLED,
                  fault.description, fault.origin});
  throw Halted{};
}

void report_deadlock(const Cpus& cpus) {
  std::vector<std::string> waits;
  unsigned first = 0;
  for (unsigned cpu = cpus.state.cpus.size(); cpu-- > 0;) {
    if (cpus.is_in_driver(cpu) && cpus.top(cpu)->waits_for != 0) {
      waits.insert(waits.begin(),
                   fmt::format("CPU {} waits for {}", cpu,
                               cpus.machine.driver.text_at(cpus.top(cpu)->waits_for)));
      first = cpu;
    }
  }
  if (waits.empty()) {
    throw Inconclusive{"steps on different CPUs wait for each other to end"};
  }
  report_hang(cpus, first, fmt::format("deadlock: {}", fmt::join(waits, "; ")));
}

}  // namespace pmusim
