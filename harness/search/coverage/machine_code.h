#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "harness/search/coverage/blocks.h"

// An image's instructions, decoded: which block leads to which, and what names what.
namespace pmusim::coverage {

class MachineCode {
 public:
  struct BlockFacts {
    std::size_t symbol = 0;
    std::vector<Block> successors;  // in its function
    std::size_t predecessors = 0;
    bool ends_in_condition = false;  // if so, the next block is one way, and a jump the other
    std::vector<std::size_t> names;  // the symbols that it calls or takes the address of
  };

  // A function or a variable.
  struct Symbol {
    std::string name;
    Address address = 0;
    bool is_code = false;
    std::vector<Block> blocks;       // none for data, nor for a service
    std::vector<std::size_t> names;  // from outside any block
    std::uint64_t fingerprint = 0;   // of its instructions, wherever the link puts things
  };

  explicit MachineCode(const std::filesystem::path& elf);  // throws BuildError

  const std::vector<BlockFacts>& blocks() const { return blocks_; }
  const std::vector<Symbol>& symbols() const { return symbols_; }

  // For each block, whether a chain of calls and taken addresses leads to its function from a
  // service or from a block that ran. Start-up code is over, so of that only what ran leads on.
  std::vector<bool> reachable(const std::set<Block>& ran, const std::vector<Block>& start_up) const;

 private:
  class Decoder;

  std::vector<BlockFacts> blocks_;
  std::vector<Symbol> symbols_;  // by address
};

}  // namespace pmusim::coverage
