#include "harness/drivers/toolchain/verifier.h"

#include <fmt/core.h>

#include <string>
#include <string_view>

#include "harness/drivers/toolchain/instruction.h"
#include "harness/drivers/toolchain/sections.h"
#include "harness/drivers/toolchain/syntax.h"
#include "harness/drivers/toolchain/tools.h"
#include "harness/support/error.h"

namespace pmusim::toolchain {
namespace {

std::string_view between(std::string_view text, std::string_view before, std::string_view after) {
  text.remove_prefix(text.find(before) + before.size());
  return text.substr(0, text.rfind(after));
}

bool is_hook_for(const MemoryOperand& memory, std::string_view thunk) {
  return (thunk.starts_with("__pmusim_driver_") || thunk.starts_with("__pmusim_service_")) &&
         thunk.ends_with("_percpu") == memory.is_percpu &&
         (!memory.may_store || thunk.find("_store") != std::string_view::npos);
}

// `thunk` is what the last instruction but one called; the last one undid the site's push.
std::string_view flaw_of(const Instruction& instruction, std::string_view thunk) {
  if (instruction.is({"(bad)", ".byte", "fs", "gs"})) {
    return "cannot be decoded";
  }
  if (instruction.is_privileged()) {
    return "is privileged and has no trap";
  }
  const auto memory = instruction.memory_operand();
  const bool is_hooked = instruction.string_range() != 0 ? thunk == "__pmusim_range"
                                                         : !memory || is_hook_for(*memory, thunk);
  return is_hooked ? "" : "touches memory and has no hook";
}

}  // namespace

void verify(const std::filesystem::path& object) {
  const std::string listing = run_tool({"objdump", "--disassemble", "--reloc", "--wide",
                                        "--no-show-raw-insn", absolute(object).string()},
                                       {.readable = {object}});
  bool is_checked = false;
  std::string_view function;
  std::string_view last_callee;
  std::string_view callee_before_last;
  for (std::string_view rest = listing; !rest.empty();) {
    std::string_view line = take_line(rest);
    if (line.starts_with("Disassembly of section ")) {
      is_checked = !is_left_alone(between(line, "section ", ":"));
    } else if (line.ends_with(">:")) {
      function = between(line, "<", ">:");
    } else if (is_checked && !take_label(line).empty() && !line.starts_with("R_X86_64")) {
      const std::string_view text = trimmed(line.substr(0, line.find_first_of("#\t")));
      const Instruction instruction(text);
      if (const std::string_view flaw = flaw_of(instruction, callee_before_last); !flaw.empty()) {
        throw BuildError(fmt::format(
            "{}: '{}' {}; write it as a plain instruction, not as bytes or in an assembler macro",
            function, text, flaw));
      }
      constexpr std::string_view kCallRelocation = "R_X86_64_PLT32\t";
      callee_before_last = last_callee;
      last_callee = line.find(kCallRelocation) == std::string_view::npos
                        ? std::string_view()
                        : between(line, kCallRelocation, "-0x");
    }
  }
}

}  // namespace pmusim::toolchain
