#include "harness/drivers/image/stacks.h"

#include <fmt/core.h>
#include <sys/mman.h>

#include <bit>
#include <cerrno>
#include <stdexcept>
#include <system_error>

namespace pmusim::image_detail {

Extent Stacks::take_lowest() {
  for (std::size_t word = 0; word < taken_.size(); ++word) {
    const int bit = std::countr_one(taken_[word]);
    if (bit == 64) {
      continue;
    }
    const std::size_t index = word * 64 + bit;
    const Address guard = kArea.start + index * kStride;
    if (index == guarded_) {
      if (mprotect(pointer_to<void>(guard), kPageSize, PROT_NONE) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot guard a driver stack");
      }
      ++guarded_;
    }
    taken_[word] |= std::uint64_t{1} << bit;
    return {guard + kPageSize, guard + kStride};
  }
  throw std::length_error(fmt::format("more than {} calls into the driver at once", kCount));
}

void Stacks::give_back(const Extent& stack) {
  const std::size_t index = (stack.start - kArea.start) / kStride;
  taken_[index / 64] &= ~(std::uint64_t{1} << index % 64);
}

}  // namespace pmusim::image_detail
