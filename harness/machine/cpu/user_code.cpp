#include "harness/machine/cpu/user_code.h"

#include <Zydis/Zydis.h>

#include <array>
#include <bit>

#include "harness/records/made_up_code.h"

namespace pmusim {

std::string made_up_bytes(std::uint64_t address, std::size_t size) {
  if (const std::uint64_t offset = address - PMUSIM_USER_STACK; offset < PMUSIM_USER_STACK_BYTES) {
    std::string stack;
    for (std::uint64_t word = 0; word < PMUSIM_USER_STACK_BYTES; word += sizeof(word)) {
      const auto bytes = std::bit_cast<std::array<char, sizeof(word)>>(PMUSIM_USER_STACK + word);
      stack.append(bytes.data(), bytes.size());
    }
    return stack.substr(offset, size);
  }
  // By model::BranchKind. No-ops follow, which also make the call's distance.
  constexpr std::array<std::string_view, 6> kBranches = {"\x74\x10", "\xff\xe0", "\xeb\x10",
                                                         "\xff\xd0", "\xe8",     "\xc3"};
  const auto kind = static_cast<std::size_t>(model::BranchStream::kind_at(address));
  if (!made_up_code::around(address) || kind >= kBranches.size()) {
    return "";
  }
  std::string bytes(kBranches[kind]);
  bytes.resize(size, '\x90');
  return bytes;
}

pmusim_instruction decode_instruction(std::string_view bytes) {
  ZydisDecoder decoder;
  ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  ZydisDecodedInstruction decoded;
  if (!ZYAN_SUCCESS(
          ZydisDecoderDecodeInstruction(&decoder, nullptr, bytes.data(), bytes.size(), &decoded))) {
    return {};
  }
  pmusim_instruction instruction{
      .length = decoded.length,
      .modrm = static_cast<unsigned char>(decoded.raw.modrm.mod << 6 | decoded.raw.modrm.reg << 3 |
                                          decoded.raw.modrm.rm),
      .immediate = static_cast<int>(decoded.raw.imm[0].value.s)};
  // No branch is in the other maps.
  if (decoded.opcode_map == ZYDIS_OPCODE_MAP_DEFAULT) {
    instruction.opcode[0] = decoded.opcode;
  } else if (decoded.opcode_map == ZYDIS_OPCODE_MAP_0F &&
             decoded.encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY) {
    instruction.opcode[0] = 0x0f;
    instruction.opcode[1] = decoded.opcode;
  }
  return instruction;
}

}  // namespace pmusim
