#include "harness/drivers/toolchain/verifier.h"

#include <Zydis/Zydis.h>
#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <string_view>
#include <utility>

#include "harness/drivers/toolchain/elf_file.h"
#include "harness/drivers/toolchain/sections.h"
#include "harness/support/error.h"

namespace pmusim::toolchain {
namespace {

// Besides those of ring 0, these reach the host's own state, or must trap into the machine.
constexpr ZydisInstructionCategory kSystemCategories[] = {
    ZYDIS_CATEGORY_SYSTEM,     ZYDIS_CATEGORY_SYSCALL,   ZYDIS_CATEGORY_IO,
    ZYDIS_CATEGORY_IOSTRINGOP, ZYDIS_CATEGORY_VTX,       ZYDIS_CATEGORY_XSAVE,
    ZYDIS_CATEGORY_XSAVEOPT,   ZYDIS_CATEGORY_RDWRFSGS,  ZYDIS_CATEGORY_RDPID,
    ZYDIS_CATEGORY_RDRAND,     ZYDIS_CATEGORY_RDSEED,    ZYDIS_CATEGORY_PKU,
    ZYDIS_CATEGORY_WAITPKG,    ZYDIS_CATEGORY_SERIALIZE, ZYDIS_CATEGORY_CLZERO,
    ZYDIS_CATEGORY_AMX_TILE};
constexpr ZydisMnemonic kSystemMnemonics[] = {
    ZYDIS_MNEMONIC_FXSAVE,    ZYDIS_MNEMONIC_FXSAVE64, ZYDIS_MNEMONIC_FXRSTOR,
    ZYDIS_MNEMONIC_FXRSTOR64, ZYDIS_MNEMONIC_CPUID,    ZYDIS_MNEMONIC_PAUSE,
    ZYDIS_MNEMONIC_UD0,       ZYDIS_MNEMONIC_UD1,      ZYDIS_MNEMONIC_UD2,
    ZYDIS_MNEMONIC_STD,       ZYDIS_MNEMONIC_MONITORX, ZYDIS_MNEMONIC_MWAITX};

// These name an address and leave its contents alone.
constexpr ZydisInstructionCategory kHintCategories[] = {
    ZYDIS_CATEGORY_WIDENOP, ZYDIS_CATEGORY_PREFETCH, ZYDIS_CATEGORY_PREFETCHWT1,
    ZYDIS_CATEGORY_CLFLUSHOPT, ZYDIS_CATEGORY_CLWB};

bool is_written(const ZydisDecodedOperand& operand) {
  return (operand.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0;
}

bool is_on_stack(const ZydisDecodedOperandMem& memory) {
  return (memory.base == ZYDIS_REGISTER_RSP || memory.base == ZYDIS_REGISTER_RBP) &&
         memory.segment != ZYDIS_REGISTER_GS;
}

bool reaches_host_segment(const ZydisDecodedOperand& operand) {
  if (operand.type == ZYDIS_OPERAND_TYPE_REGISTER) {
    return is_written(operand) &&
           ZydisRegisterGetClass(operand.reg.value) == ZYDIS_REGCLASS_SEGMENT;
  }
  return operand.type == ZYDIS_OPERAND_TYPE_MEMORY && operand.mem.segment == ZYDIS_REGISTER_FS;
}

bool is_privileged(const ZydisDisassembledInstruction& decoded) {
  const ZydisDecodedInstruction& instruction = decoded.info;
  const ZydisAccessedFlags& flags = *instruction.cpu_flags;
  const bool uses_interrupt_flag =
      ((flags.tested | flags.modified | flags.set_0 | flags.set_1) & ZYDIS_CPUFLAG_IF) != 0;
  return instruction.mnemonic != ZYDIS_MNEMONIC_INT3 &&  // the kernel pads code with it
         ((instruction.attributes & ZYDIS_ATTRIB_IS_PRIVILEGED) != 0 || uses_interrupt_flag ||
          instruction.meta.branch_type == ZYDIS_BRANCH_TYPE_FAR ||
          std::ranges::count(kSystemCategories, instruction.meta.category) != 0 ||
          std::ranges::count(kSystemMnemonics, instruction.mnemonic) != 0 ||
          std::ranges::any_of(std::span(decoded.operands, decoded.info.operand_count),
                              reaches_host_segment));
}

bool has_hook(const ZydisDisassembledInstruction& decoded, std::string_view thunk) {
  const ZydisInstructionCategory category = decoded.info.meta.category;
  if (category == ZYDIS_CATEGORY_STRINGOP) {
    return thunk == "__pmusim_range";
  }
  if (std::ranges::count(kHintCategories, category) != 0 ||
      decoded.info.mnemonic == ZYDIS_MNEMONIC_CLFLUSH) {
    return true;
  }
  return std::ranges::all_of(
      std::span(decoded.operands, decoded.info.operand_count),
      [&](const ZydisDecodedOperand& operand) {
        if (operand.type != ZYDIS_OPERAND_TYPE_MEMORY ||
            operand.mem.type == ZYDIS_MEMOP_TYPE_AGEN || is_on_stack(operand.mem)) {
          return true;
        }
        return (thunk.starts_with("__pmusim_driver_") || thunk.starts_with("__pmusim_service_")) &&
               thunk.ends_with("_percpu") == (operand.mem.segment == ZYDIS_REGISTER_GS) &&
               (!is_written(operand) || thunk.find("_store") != std::string_view::npos);
      });
}

std::string_view function_at(const ElfFile& file, const ElfFile::Section& section, std::size_t at) {
  ElfFile::Symbol last{.name = section.name};
  for (const ElfFile::Symbol& symbol : file.symbols()) {
    if (symbol.section_index == section.index && symbol.address <= at &&
        symbol.address >= last.address) {
      last = symbol;
    }
  }
  return last.name;
}

void verify_section(const ElfFile& file, const ElfFile::Section& section) {
  auto relocations = file.relocations(section);
  // A hook's call is two instructions before its access. The one between restores the stack.
  std::string_view last_callee;
  std::string_view thunk;
  ZydisDisassembledInstruction decoded;
  for (std::size_t at = 0; at < section.contents.size(); at += decoded.info.length) {
    const std::string_view code = section.contents.substr(at);
    const bool is_valid = ZYAN_SUCCESS(
        ZydisDisassembleATT(ZYDIS_MACHINE_MODE_LONG_64, at, code.data(), code.size(), &decoded));
    const std::string_view flaw = !is_valid                  ? "cannot be decoded"
                                  : is_privileged(decoded)   ? "is privileged and has no trap"
                                  : has_hook(decoded, thunk) ? ""
                                                             : "touches memory and has no hook";
    if (!flaw.empty()) {
      throw BuildError(fmt::format(
          "{}: '{}' {}; write it as a plain instruction, not as bytes or in an assembler macro",
          function_at(file, section, at), is_valid ? decoded.text : "(bad)", flaw));
    }
    const bool is_call = decoded.info.mnemonic == ZYDIS_MNEMONIC_CALL;
    thunk = std::exchange(last_callee, is_call ? relocations[at + 1] : "");
  }
}

}  // namespace

void verify(const std::filesystem::path& object) {
  const ElfFile file(object);
  for (const ElfFile::Section& section : file.sections()) {
    if (section.is_code && !is_left_alone(section.name)) {
      verify_section(file, section);
    }
  }
}

}  // namespace pmusim::toolchain
