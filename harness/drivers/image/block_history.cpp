#include "harness/drivers/image/block_history.h"

#include <algorithm>

namespace pmusim::image_detail {

BlockHistory::Frames BlockHistory::packed(std::span<const Address> backtrace) {
  Frames frames{};
  std::copy_n(backtrace.begin(), std::min(backtrace.size(), frames.size()), frames.begin());
  return frames;
}

std::vector<Address> BlockHistory::unpacked(const Frames& frames) {
  return {frames.begin(), std::ranges::find(frames, 0U)};
}

void BlockHistory::note_allocation(Address start, std::span<const Address> backtrace) {
  blocks_[start].allocated = packed(backtrace);
}

void BlockHistory::note_free(Address start, std::size_t size, std::span<const Address> backtrace) {
  Block& block = blocks_[start];
  block.freed = packed(backtrace);
  block.freed_bytes = size;
  block.free_number = ++frees_;
}

std::vector<Address> BlockHistory::allocation_of(Address start) const {
  const auto found = blocks_.find(start);
  return unpacked(found != blocks_.end() ? found->second.allocated : Frames{});
}

BlockOrigin BlockHistory::origin_of(Address address) const {
  const Block none;
  const Block* latest = &none;
  for (const auto& [start, block] : blocks_) {
    // Memory is poisoned in whole words.
    const std::size_t size = (block.freed_bytes + 7) / 8 * 8;
    if (address - start < size && block.free_number > latest->free_number) {
      latest = &block;
    }
  }
  return {unpacked(latest->allocated), unpacked(latest->freed)};
}

}  // namespace pmusim::image_detail
