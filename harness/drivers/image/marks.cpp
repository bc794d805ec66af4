#include "harness/drivers/image/marks.h"

#include <fmt/core.h>

#include <array>
#include <cstring>
#include <stdexcept>

#include "harness/drivers/include/pmusim_runtime.h"

namespace pmusim {
namespace {

using image_detail::control;
using image_detail::kCallSize;
using image_detail::pointer_to;

static_assert(PMUSIM_PLANE_SIZE == PMUSIM_HEAP_BASE - PMUSIM_IMAGE_BASE);

// Marks are five bytes long, so their counters do not overlap, but nor are they aligned.
using Counter [[gnu::aligned(1)]] = std::uint32_t;

constexpr std::uint64_t offset_of_plane(unsigned plane) {
  return PMUSIM_PLANES_BASE + std::uint64_t{plane} * PMUSIM_PLANE_SIZE - PMUSIM_IMAGE_BASE;
}

Counter& counter_at(Address address) {
  return *reinterpret_cast<Counter*>(address);
}

std::span<const std::uint32_t> counters_in_use() {
  return {pointer_to<std::uint32_t>(PMUSIM_HITS_BASE), control().next_hit};
}

}  // namespace

Marks::Marks(const image_detail::Layout& layout) : layout_(layout) {
  control().next_hit = pointer_to<std::uint32_t>(PMUSIM_HITS_BASE);
}

std::span<const Address> Marks::addresses() {
  if (addresses_.empty()) {
    addresses_ = image_detail::sorted_table(layout_.marks);
    is_armed_.resize(addresses_.size());
  }
  return addresses_;
}

void Marks::arm(Address mark, bool armed) {
  const std::span<const Address> all = addresses();
  const auto found = std::lower_bound(all.begin(), all.end(), mark);
  if (found == all.end() || *found != mark) {
    throw std::invalid_argument(fmt::format("there is no mark at {:#x}", mark));
  }
  if (keeps_armed_ && (!armed || is_armed_[found - all.begin()])) {
    return;
  }
  is_armed_[found - all.begin()] = armed;
  rewrite(found - all.begin());
}

void Marks::set_counting(Counting counting) {
  forget_counts();
  counting_ = counting;
  const std::span<const Address> all = addresses();
  index_at_.resize((layout_.code.end - layout_.code.start) / sizeof(Counter) + 1);
  for (std::size_t index = 0; index < all.size(); ++index) {
    index_at_[(all[index] + kCallSize - layout_.code.start) / sizeof(Counter)] = index;
    rewrite(index);
  }
}

void Marks::rewrite(std::size_t index) {
  const Address mark = addresses_[index];
  Address thunk = 0;
  if (is_armed_[index]) {
    thunk = layout_.mark_thunk;
  } else if (counting_ == Counting::every_pass) {
    thunk = layout_.every_pass_thunk;
  } else if (counting_ == Counting::first_pass && !was_passed(mark)) {
    thunk = layout_.first_pass_thunk;
  }
  std::array<std::uint8_t, kCallSize> code = {0x0f, 0x1f, 0x44, 0x00, 0x01};  // nopl
  if (thunk != 0) {
    const auto distance = static_cast<std::uint32_t>(thunk - (mark + kCallSize));
    code[0] = 0xe8;  // call
    std::memcpy(&code[1], &distance, sizeof distance);
  }
  std::memcpy(pointer_to<void>(mark), code.data(), code.size());
}

bool Marks::was_passed(Address mark) const {
  for (unsigned plane = 0; plane < PMUSIM_PLANES; ++plane) {
    if (counter_at(mark + kCallSize + offset_of_plane(plane)) != 0) {
      return true;
    }
  }
  return false;
}

void Marks::assign_plane(Address function, unsigned plane) {
  if (plane >= PMUSIM_PLANES) {
    throw std::invalid_argument(fmt::format("there is no plane {}", plane));
  }
  std::erase_if(planes_, [&](const auto& entry) { return entry.first == function; });
  planes_.emplace_back(function, plane);
}

std::uint64_t Marks::plane_offset_of(Address function) const {
  for (const auto& [entry, plane] : planes_) {
    if (entry == function) {
      return offset_of_plane(plane);
    }
  }
  return offset_of_plane(0);
}

void Marks::count_armed(Address mark) {
  if (counting_ == Counting::off || (counting_ == Counting::first_pass && was_passed(mark))) {
    return;
  }
  const Address counter = mark + kCallSize + control().plane_offset;
  if (counter_at(counter)++ == 0) {
    *control().next_hit++ = counter;
  }
}

void Marks::read_counts(std::vector<Passes>& passes) const {
  passes.clear();
  for (const Address counter : counters_in_use()) {
    const unsigned plane = (counter - PMUSIM_PLANES_BASE) / PMUSIM_PLANE_SIZE;
    const Address offset = counter - offset_of_plane(plane) - layout_.code.start;
    passes.push_back({index_at_[offset / sizeof(Counter)], counter_at(counter), plane});
  }
}

void Marks::forget_counts() {
  for (const Address counter : counters_in_use()) {
    counter_at(counter) = 0;
  }
  control().next_hit = pointer_to<std::uint32_t>(PMUSIM_HITS_BASE);
}

}  // namespace pmusim
