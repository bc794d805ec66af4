#pragma once

#include <string_view>

#include "harness/machine/cpu/cpus.h"

// Reports the ways in which driver code goes wrong, with a backtrace.
namespace pmusim {

void emit_trouble(const Cpus& cpus, unsigned cpu, record::Trouble::Kind kind, std::string_view text,
                  const BlockOrigin& origin = {});
// Ends the run, unless the problem is a mere warning.
void report_problem(const Cpus& cpus, unsigned cpu, const Reported& reported);
[[noreturn]] void report_hang(const Cpus& cpus, unsigned cpu, std::string_view text);
[[noreturn]] void report_fault(const Cpus& cpus, const Activation& activation);
[[noreturn]] void report_deadlock(const Cpus& cpus);

}  // namespace pmusim
