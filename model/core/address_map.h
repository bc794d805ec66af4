#pragma once

#include <array>
#include <cstdint>
#include <stdexcept>

namespace pmusim::model {

// A hash table from MSR addresses, which can be filled at compile time. A lookup takes about ten
// instructions, however many registers there are.
template <typename Value>
class AddressMap {
 public:
  constexpr void add(std::uint32_t address, Value value) {
    if (find(address) != nullptr || address == kFree || ++size_ > kSlots / 2) {
      throw std::logic_error("an MSR's address is 0 or declared twice, or kSlotBits is too small");
    }
    slots_[position(address)] = {address, value};
  }

  [[gnu::always_inline]] constexpr const Value* find(std::uint32_t address) const {
    const Slot& slot = slots_[position(address)];
    return slot.address == kFree ? nullptr : &slot.value;
  }

 private:
  static constexpr unsigned kSlotBits = 10;
  static constexpr unsigned kSlots = 1 << kSlotBits;
  static constexpr std::uint32_t kFree = 0;

  struct Slot {
    std::uint32_t address = kFree;
    Value value{};
  };

  // Fibonacci hashing, which spreads consecutive addresses evenly.
  [[gnu::always_inline]] constexpr unsigned position(std::uint32_t address) const {
    unsigned at = address * 0x9e3779b1U >> (32 - kSlotBits);
    while (slots_[at].address != address && slots_[at].address != kFree) {
      at = (at + 1) % kSlots;
    }
    return at;
  }

  std::array<Slot, kSlots> slots_{};
  unsigned size_ = 0;
};

}  // namespace pmusim::model
