#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "harness/drivers/image/frame.h"

namespace pmusim::image_detail {

// Checkpoints, as the old contents of each card that has been stored to since.
class Journal {
 public:
  static constexpr std::size_t kCardSize = std::size_t{1} << PMUSIM_CARD_SHIFT;
  // A hook sees only where a store begins, and it can run on this far into the next card.
  static constexpr std::size_t kOverhang = 16;

  // Whether stores to the card can go ahead. The hooks read the same byte.
  static bool has_seen(Address card) { return flag_of(card) != 0; }
  // Lets stores to a card go ahead for good, unrecorded.
  static void exempt(Address card) { flag_of(card) = 1; }
  void save(Address card, bool with_overhang);

  void push_checkpoint();
  void roll_back();
  void pop_checkpoint();
  std::vector<Address> saved_cards() const;  // under any checkpoint; some come twice

 private:
  struct SavedCard {
    Address address;
    std::size_t size;
    std::array<std::byte, kCardSize + kOverhang> bytes;
  };

  static std::uint8_t& flag_of(Address card) {
    return *pointer_to<std::uint8_t>(PMUSIM_CARDS_BASE +
                                     ((card - PMUSIM_MEMORY_START) >> PMUSIM_CARD_SHIFT));
  }
  void set_innermost_flags(std::uint8_t flag);

  std::vector<SavedCard> saved_;
  std::vector<std::size_t> checkpoints_;  // where each one's cards begin
  std::vector<Address> seen_without_checkpoint_;
};

}  // namespace pmusim::image_detail
