#include "harness/drivers/toolchain/instruction.h"

#include <algorithm>
#include <cstdlib>
#include <string>
#include <utility>

#include "harness/drivers/runtime/abi.h"
#include "harness/drivers/toolchain/syntax.h"

namespace pmusim::toolchain {
namespace {

constexpr std::string_view kSizeSuffixes = "bwlq";

bool is_repeat_prefix(std::string_view word) {
  return is_one_of(word, {"rep", "repe", "repz", "repne", "repnz"});
}

bool is_prefix(std::string_view word) {
  return is_repeat_prefix(word) || word.starts_with("rex") || word.starts_with('{') ||
         is_one_of(word, {"lock", "cs", "ds", "es", "ss", "data16", "addr32", "notrack", "bnd"});
}

bool is_on_stack(std::string_view address) {
  return address.find("(%rsp") != std::string_view::npos ||
         address.find("(%rbp") != std::string_view::npos;
}

bool is_system_operand(std::string_view operand) {
  return operand.starts_with("%cr") || operand.starts_with("%db") || operand.starts_with("%dr") ||
         operand.starts_with("%fs:");
}

}  // namespace

Instruction::Instruction(std::string_view text) {
  for (mnemonic_ = take_word(text); is_prefix(mnemonic_); mnemonic_ = take_word(text)) {
    repeats_ = repeats_ || is_repeat_prefix(mnemonic_);
  }
  operands_ = split_operands(text);
}

bool Instruction::is(std::initializer_list<std::string_view> stems) const {
  return is_one_of(mnemonic_, stems) ||
         (!mnemonic_.empty() && kSizeSuffixes.find(mnemonic_.back()) != std::string_view::npos &&
          is_one_of(mnemonic_.substr(0, mnemonic_.size() - 1), stems));
}

bool Instruction::is_jump() const {
  return mnemonic_.starts_with('j') || mnemonic_.starts_with("loop");
}

std::string_view Instruction::target() const {
  const bool is_direct =
      (is_jump() || is({"call"})) && !operands_.empty() && !operands_[0].starts_with('*');
  return is_direct ? operands_[0] : std::string_view();
}

std::optional<MemoryOperand> Instruction::memory_operand() const {
  if (!target().empty() || mnemonic_.starts_with("prefetch") ||
      is({"lea", "nop", "clflush", "clflushopt", "clwb"})) {
    return std::nullopt;
  }
  for (const std::string_view& operand : operands_) {
    MemoryOperand memory{.address = operand.substr(operand.starts_with('*') ? 1 : 0)};
    if (memory.address.starts_with('%') && memory.address.find(':') == 3) {
      memory.is_percpu = memory.address.starts_with("%gs");
      memory.address.remove_prefix(4);
    }
    if (memory.address.starts_with('%') || memory.address.starts_with('$') ||
        is_on_stack(memory.address)) {
      continue;
    }
    const bool only_reads =
        is({"cmp", "test", "bt", "push", "call", "jmp", "mul", "imul", "div", "idiv"});
    memory.may_store = is({"xchg"}) || (&operand == &operands_.back() && !only_reads);
    return memory;
  }
  return std::nullopt;
}

unsigned Instruction::string_range() const {
  if (!is({"movs", "stos", "lods", "cmps", "scas"})) {
    return 0;
  }
  unsigned range = 1U << std::min<std::size_t>(kSizeSuffixes.find(mnemonic_.back()), 3);
  range |= is({"movs", "lods", "cmps"}) ? PMUSIM_RANGE_LOADS_SI : 0;
  // A comparison may stop early, so only its first element is sure to be read.
  if (is({"cmps", "scas"})) {
    return range | PMUSIM_RANGE_LOADS_DI;
  }
  return range | (is({"lods"}) ? 0 : PMUSIM_RANGE_STORES_DI) |
         (repeats_ ? PMUSIM_RANGE_REPEATS : 0);
}

std::string_view Instruction::trap() const {
  if (is_one_of(mnemonic_, {"rdmsr", "wrmsr", "rdpmc", "cpuid", "rdtsc", "pause"})) {
    return mnemonic_;
  }
  if (is_one_of(mnemonic_, {"wrmsrns", "rdtscp"})) {
    return mnemonic_.substr(0, 5);
  }
  if (is({"ud0", "ud1", "ud2", "ud2a", "udb"})) {
    return "ud2";
  }
  return repeats_ && mnemonic_ == "nop" ? "pause" : "";
}

bool Instruction::is_privileged() const {
  for (const std::string_view family :
       {"xsave", "xrstor", "fxsave", "fxrstor", "invlpg", "sys", "monitor", "mwait"}) {
    if (mnemonic_.starts_with(family)) {
      return true;
    }
  }
  const bool loads_segment = !operands_.empty() && is({"mov", "pop"}) &&
                             is_one_of(operands_.back(), {"%ds", "%es", "%fs", "%gs", "%ss"});
  return loads_segment || !trap().empty() ||
         std::any_of(operands_.begin(), operands_.end(), is_system_operand) ||
         is({"cli",       "sti",       "pushf",    "popf",     "hlt",      "in",
             "out",       "ins",       "outs",     "int",      "iret",     "lret",
             "lcall",     "ljmp",      "lgdt",     "lidt",     "lldt",     "ltr",
             "sgdt",      "sidt",      "sldt",     "str",      "lmsw",     "smsw",
             "clts",      "invd",      "wbinvd",   "wbnoinvd", "invpcid",  "invept",
             "invvpid",   "swapgs",    "stac",     "clac",     "std",      "rdfsbase",
             "rdgsbase",  "wrfsbase",  "wrgsbase", "xgetbv",   "xsetbv",   "rdpkru",
             "wrpkru",    "rdpid",     "rdrand",   "rdseed",   "verw",     "vmcall",
             "vmmcall",   "vmread",    "vmwrite",  "vmxon",    "vmxoff",   "tpause",
             "serialize", "movdir64b", "enqcmds",  "wruss",    "clzero",   "tilerelease",
             "lsl",       "lar",       "verr",     "rdpru",    "umonitor", "umwait",
             "vmlaunch",  "vmresume",  "vmptrld",  "vmptrst",  "vmclear",  "vmrun",
             "vmload",    "vmsave"});
}

std::string_view spelled_instruction(std::string_view bytes) {
  static constexpr std::pair<std::string_view, std::string_view> kSpellings[] = {
      {"\x0f\x0b", "ud2"},           {"\xd6", "udb"},
      {"\x0f\xb9\xcc", "ud1"},       {"\x67\x48\x0f\xb9\x3a", "ud1"},
      {"\x48\x0f\xb9\x3a", "ud1"},   {"\xf3\x90", "pause"},
      {"\x0f\x01\xc6", "wrmsrns"},   {"\x0f\x01\xf9", "rdtscp"},
      {"\x0f\x01\xc8", "monitor"},   {"\x0f\x01\xc9", "mwait"},
      {"\x0f\x01\xca", "clac"},      {"\x0f\x01\xcb", "stac"},
      {"\x0f\x01\xe8", "serialize"}, {"\x0f\x01\xee", "rdpkru"},
      {"\x0f\x01\xef", "wrpkru"},    {"\x0f\x01\xfa", "monitorx"},
      {"\x0f\x01\xfb", "mwaitx"},
  };
  std::string code;
  for (const std::string_view byte : split_operands(bytes)) {
    code += static_cast<char>(std::strtoul(std::string(byte).c_str(), nullptr, 0));
  }
  for (const auto& [spelling, mnemonic] : kSpellings) {
    if (code == spelling) {
      return mnemonic;
    }
  }
  return {};
}

}  // namespace pmusim::toolchain
