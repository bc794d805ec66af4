#include "harness/support/hash.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <array>

namespace pmusim {

Hash& Hash::add(std::string_view bytes) {
  return add(bytes.data(), bytes.size());
}

Hash& Hash::add(const void* bytes, std::size_t size) {
  // A seed has only 64 bits, so a second round carries the whole state forward.
  const XXH128_hash_t field = XXH3_128bits_withSeed(bytes, size, low_);
  const std::array<std::uint64_t, 4> chain{low_, high_, field.low64, field.high64};
  const XXH128_hash_t next = XXH3_128bits(chain.data(), sizeof(chain));
  low_ = next.low64;
  high_ = next.high64;
  return *this;
}

std::string Hash::hex() const {
  return fmt::format("{:016x}{:016x}", high_, low_);
}

}  // namespace pmusim
