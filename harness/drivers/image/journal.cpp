#include "harness/drivers/image/journal.h"

#include <cstring>
#include <stdexcept>

namespace pmusim::image_detail {

void Journal::save(Address card, bool with_overhang) {
  flag_of(card) = 1;
  if (checkpoints_.empty()) {
    seen_without_checkpoint_.push_back(card);
    return;
  }
  SavedCard& saved = saved_.emplace_back();
  saved.address = card;
  saved.size = kCardSize + (with_overhang ? kOverhang : 0);
  std::memcpy(saved.bytes.data(), pointer_to<void>(card), saved.size);
}

void Journal::push_checkpoint() {
  for (const Address card : seen_without_checkpoint_) {
    flag_of(card) = 0;
  }
  seen_without_checkpoint_.clear();
  set_innermost_flags(0);
  checkpoints_.push_back(saved_.size());
}

// Newest first, so that where an overhang and a card overlap the older copy wins. The cards stay
// saved, which keeps later runs on the hooks' fast path.
void Journal::roll_back() {
  if (checkpoints_.empty()) {
    throw std::logic_error("there is no checkpoint to roll back to");
  }
  for (std::size_t index = saved_.size(); index > checkpoints_.back(); --index) {
    const SavedCard& saved = saved_[index - 1];
    std::memcpy(pointer_to<void>(saved.address), saved.bytes.data(), saved.size);
  }
}

void Journal::pop_checkpoint() {
  roll_back();
  set_innermost_flags(0);
  saved_.resize(checkpoints_.back());
  checkpoints_.pop_back();
  set_innermost_flags(1);
}

std::vector<Address> Journal::saved_cards() const {
  std::vector<Address> cards;
  cards.reserve(saved_.size());
  for (const SavedCard& saved : saved_) {
    cards.push_back(saved.address);
  }
  return cards;
}

void Journal::set_innermost_flags(std::uint8_t flag) {
  for (std::size_t index = checkpoints_.empty() ? 0 : checkpoints_.back(); index < saved_.size();
       ++index) {
    flag_of(saved_[index].address) = flag;
  }
}

}  // namespace pmusim::image_detail
