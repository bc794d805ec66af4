#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "harness/drivers/image/context.h"

namespace pmusim::image_detail {

// Where each block of memory was last allocated and freed. No checkpoint covers it, so going back
// costs nothing: reports come from a run from power-on, which rewrites every entry that it can use.
class BlockHistory {
 public:
  void note_allocation(Address start, std::span<const Address> backtrace);
  void note_free(Address start, std::size_t size, std::span<const Address> backtrace);

  // Of the block around `address` that was freed last. It looks at every block.
  BlockOrigin origin_of(Address address) const;
  std::vector<Address> allocation_of(Address start) const;

 private:
  // The innermost frames, and then zeros. The image lies below 4 GiB.
  using Frames = std::array<std::uint32_t, 20>;

  struct Block {
    Frames allocated{};
    Frames freed{};
    std::size_t freed_bytes = 0;
    std::uint64_t free_number = 0;  // counts from 1
  };

  static Frames packed(std::span<const Address> backtrace);
  static std::vector<Address> unpacked(const Frames& frames);

  std::unordered_map<Address, Block> blocks_;  // by their starts
  std::uint64_t frees_ = 0;
};

}  // namespace pmusim::image_detail
