#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace pmusim {

// A running 128-bit hash for cache keys and digests; not for security. Plain copyable state.
class Hash {
 public:
  // Each call is one field: add("ab") differs from add("a"), add("b").
  Hash& add(std::string_view bytes);
  Hash& add(const void* bytes, std::size_t size);

  std::string hex() const;  // 32 digits

 private:
  std::uint64_t low_ = 0;
  std::uint64_t high_ = 0;
};

}  // namespace pmusim
