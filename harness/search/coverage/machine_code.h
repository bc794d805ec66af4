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
    bool ends_in_condition = false;
    std::vector<std::size_t> names;  // the symbols that it calls or takes the address of

    // If so, the first successor is the target of its jump, and the second is the next block.
    bool forks() const { return ends_in_condition && successors.size() == 2; }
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

  // The successor that kJumpTaken stands for. One with no other predecessor is its own evidence.
  Block shared_way(Block fork) const;
  // The jumps that must have been taken, if each block ran so many times.
  std::vector<Block> jumps_shown_by(const std::vector<std::uint64_t>& times) const;

 private:
  class Decoder;

  std::vector<BlockFacts> blocks_;
  std::vector<Symbol> symbols_;  // by address
};

}  // namespace pmusim::coverage
