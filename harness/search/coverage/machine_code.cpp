#include "harness/search/coverage/machine_code.h"

#include <Zydis/Zydis.h>

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <cstring>
#include <optional>
#include <utility>

#include "harness/drivers/include/pmusim_runtime.h"
#include "harness/drivers/runtime/abi.h"
#include "harness/drivers/toolchain/elf_file.h"

namespace pmusim::coverage {

class MachineCode::Decoder {
 public:
  Decoder(MachineCode& code, const std::filesystem::path& elf)
      : code_(code), file_(elf), segments_(file_.segments()) {
    ZydisDecoderInit(&zydis_, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  }

  void run() {
    read_symbols();
    for (std::size_t index = 0; index + 1 < code_.symbols_.size(); ++index) {
      const std::string_view bytes =
          bytes_between(code_.symbols_[index].address, code_.symbols_[index + 1].address);
      if (code_.symbols_[index].is_code) {
        read_function(index, bytes);
      } else {
        read_pointers(code_.symbols_[index], bytes);
      }
    }
    for (const BlockFacts& block : code_.blocks_) {
      for (const Block successor : block.successors) {
        ++code_.blocks_[successor].predecessors;
      }
    }
  }

 private:
  void read_symbols() {
    std::set<std::size_t> code_sections;
    for (const ElfFile::Section& section : file_.sections()) {
      if (section.is_code) {
        code_sections.insert(section.index);
      }
    }
    Address marks_start = 0;
    Address marks_end = 0;
    for (const ElfFile::Symbol& symbol : file_.symbols()) {
      marks_start = symbol.name == "__pmusim_marks_start" ? symbol.address : marks_start;
      marks_end = symbol.name == "__pmusim_marks_end" ? symbol.address : marks_end;
      if (symbol.is_defined && symbol.address >= PMUSIM_IMAGE_BASE &&
          symbol.address < PMUSIM_HEAP_BASE) {
        code_.symbols_.push_back({std::string(symbol.name), symbol.address,
                                  code_sections.contains(symbol.section_index)});
      }
    }
    code_.symbols_.push_back({"", PMUSIM_HEAP_BASE});
    std::ranges::stable_sort(code_.symbols_, {}, &Symbol::address);
    const std::string_view table = bytes_between(marks_start, marks_end);
    marks_.resize(table.size() / sizeof(marks_[0]));
    std::ranges::copy(table, reinterpret_cast<char*>(marks_.data()));
    std::ranges::sort(marks_);
    code_.blocks_.resize(marks_.size());
  }

  std::string_view bytes_between(Address begin, Address end) const {
    for (const ElfFile::Segment& segment : segments_) {
      if (begin - segment.address < segment.contents.size()) {
        return segment.contents.substr(begin - segment.address, end - begin);
      }
    }
    return {};
  }

  std::optional<std::size_t> symbol_at(Address address) const {
    const auto next = std::ranges::upper_bound(code_.symbols_, address, {}, &Symbol::address);
    return next == code_.symbols_.begin() || next == code_.symbols_.end()
               ? std::nullopt
               : std::optional<std::size_t>(next - code_.symbols_.begin() - 1);
  }

  Block first_mark_from(Address address) const {
    return std::ranges::lower_bound(marks_, address) - marks_.begin();
  }

  void read_pointers(Symbol& symbol, std::string_view bytes) const {
    for (std::size_t at = 0; at + sizeof(Address) <= bytes.size(); at += sizeof(Address)) {
      Address word = 0;
      std::memcpy(&word, &bytes[at], sizeof(word));
      if (const auto named = symbol_at(word)) {
        symbol.names.push_back(*named);
      }
    }
  }

  void read_function(std::size_t index, std::string_view bytes) {
    Symbol& symbol = code_.symbols_[index];
    Block next = first_mark_from(symbol.address);
    BlockFacts* block = nullptr;
    bool goes_on = false;
    ZydisDecodedInstruction instruction;
    for (std::size_t at = 0; at < bytes.size(); at += instruction.length) {
      if (!ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(&zydis_, nullptr, &bytes[at],
                                                      bytes.size() - at, &instruction))) {
        instruction.length = 1;
        continue;
      }
      if (next < marks_.size() && marks_[next] <= symbol.address + at) {
        if (goes_on && block != nullptr) {
          block->successors.push_back(next);
        }
        symbol.blocks.push_back(next);
        block = &code_.blocks_[next++];
        block->symbol = index;
        goes_on = true;
      }
      const ZydisInstructionCategory category = instruction.meta.category;
      if (category == ZYDIS_CATEGORY_NOP || category == ZYDIS_CATEGORY_WIDENOP) {
        continue;
      }
      goes_on = category != ZYDIS_CATEGORY_UNCOND_BR && category != ZYDIS_CATEGORY_RET;
      read_operands(symbol, block, instruction, symbol.address + at + instruction.length);
    }
  }

  void read_operands(Symbol& symbol, BlockFacts* block, const ZydisDecodedInstruction& instruction,
                     Address end) {
    const auto& raw = instruction.raw;
    const ZydisInstructionCategory category = instruction.meta.category;
    const bool is_jump = category == ZYDIS_CATEGORY_COND_BR || category == ZYDIS_CATEGORY_UNCOND_BR;
    const bool is_rip_relative = raw.disp.size != 0 && raw.modrm.mod == 0 && raw.modrm.rm == 5;
    const Address immediate = raw.imm[0].value.u + (raw.imm[0].is_relative != 0 ? end : 0);
    const Address displacement = raw.disp.value + (is_rip_relative ? end : 0);
    boost::hash_combine(symbol.fingerprint,
                        instruction.mnemonic * 0x10000 + raw.modrm.reg * 0x100 + raw.modrm.rm);
    for (const Address value : {immediate, displacement}) {
      const std::optional<std::size_t> named = symbol_at(value);
      if (named) {
        (block == nullptr ? symbol.names : block->names).push_back(*named);
        // The compiler numbers its clones and its local variables as they come.
        const std::string_view name = code_.symbols_[*named].name;
        if (code_.symbols_[*named].is_code) {
          boost::hash_combine(symbol.fingerprint, name.substr(0, name.find('.')));
        }
      } else if (value < PMUSIM_UNDEFINED_BASE ||
                 value >= PMUSIM_UNDEFINED_BASE + PMUSIM_UNDEFINED_SIZE) {
        boost::hash_combine(symbol.fingerprint, value);
      }
    }
    if (block == nullptr) {
      return;
    }
    block->ends_in_condition = category == ZYDIS_CATEGORY_COND_BR;
    const Block target = first_mark_from(immediate);
    if (is_jump && target < marks_.size() && marks_[target] == immediate) {
      block->successors.push_back(target);
    }
  }

  MachineCode& code_;
  ElfFile file_;
  std::vector<ElfFile::Segment> segments_;
  std::vector<std::uint32_t> marks_;
  ZydisDecoder zydis_{};
};

MachineCode::MachineCode(const std::filesystem::path& elf) {
  Decoder(*this, elf).run();
}

Block MachineCode::shared_way(Block fork) const {
  const std::vector<Block>& ways = blocks_[fork].successors;
  return blocks_[ways[0]].predecessors > 1 ? ways[0] : ways[1];
}

// What enters a block is at most its count, and what leaves it by one way is the rest of the other.
std::vector<Block> MachineCode::jumps_shown_by(const std::vector<std::uint64_t>& times) const {
  struct Edge {
    Block from;
    Block to;
    std::int64_t least = 0;
  };
  std::vector<Edge> edges;  // two for each fork
  std::vector<std::int64_t> unexplained(times.begin(), times.end());
  for (Block block = 0; block < times.size(); ++block) {
    const std::vector<Block>& next = blocks_[block].successors;
    if (times[block] != 0 && blocks_[block].forks()) {
      edges.insert(edges.end(), {{block, next[0]}, {block, next[1]}});
    } else if (next.size() == 1 && !blocks_[block].ends_in_condition) {
      unexplained[next[0]] -= static_cast<std::int64_t>(times[block]);
    }
  }
  constexpr int kMostPasses = 16;
  bool has_grown = true;
  for (int pass = 0; pass < kMostPasses && std::exchange(has_grown, false); ++pass) {
    for (std::size_t at = 0; at < edges.size(); ++at) {
      Edge& edge = edges[at];
      const Edge& other = edges[at ^ 1];
      const std::int64_t most_of_other =
          other.least + std::max<std::int64_t>(unexplained[other.to], 0);
      const std::int64_t more =
          std::min(static_cast<std::int64_t>(times[edge.from]) - most_of_other - edge.least,
                   unexplained[edge.to]);
      if (more > 0) {
        edge.least += more;
        unexplained[edge.to] -= more;
        has_grown = true;
      }
    }
  }
  std::vector<Block> jumps;
  for (const Edge& edge : edges) {
    if (edge.least > 0 && edge.to == shared_way(edge.from)) {
      jumps.push_back(edge.from | kJumpTaken);
    }
  }
  return jumps;
}

std::vector<bool> MachineCode::reachable(const std::set<Block>& ran,
                                         const std::vector<Block>& start_up) const {
  std::vector<bool> is_over(symbols_.size());
  for (const Block block : start_up) {
    is_over[blocks_[block].symbol] = true;
  }
  std::vector<bool> reached(blocks_.size());
  std::vector<bool> is_named(symbols_.size());
  std::vector<std::size_t> pending;
  const auto name = [&](std::size_t symbol) {
    if (!is_named[symbol] && !is_over[symbol]) {
      is_named[symbol] = true;
      pending.push_back(symbol);
    }
  };
  const auto reach = [&](Block block) {
    reached[block] = true;
    std::ranges::for_each(blocks_[block].names, name);
  };
  for (std::size_t symbol = 0; symbol < symbols_.size(); ++symbol) {
    if (symbols_[symbol].is_code && symbols_[symbol].blocks.empty()) {
      name(symbol);
    }
  }
  for (auto block = ran.begin(); block != ran.end() && *block < blocks_.size(); ++block) {
    reach(*block);
    name(blocks_[*block].symbol);
  }
  while (!pending.empty()) {
    const Symbol& symbol = symbols_[pending.back()];
    pending.pop_back();
    std::ranges::for_each(symbol.names, name);
    std::ranges::for_each(symbol.blocks, reach);
  }
  return reached;
}

}  // namespace pmusim::coverage
