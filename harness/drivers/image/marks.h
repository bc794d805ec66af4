#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "harness/drivers/image/frame.h"

namespace pmusim {

// What stands at each mark of an image: a no-op, a trap, or a call that counts the pass without
// leaving the image. Counting takes no simulated time, and no checkpoint covers it.
class Marks {
 public:
  enum class Counting : std::uint8_t {
    off,
    first_pass,  // after which the mark is a no-op again
    every_pass,
  };

  struct Passes {
    std::uint32_t mark;  // an index into addresses()
    std::uint32_t times;
    unsigned plane;
  };

  explicit Marks(const image_detail::Layout& layout);

  std::span<const Address> addresses();  // ascending
  void arm(Address mark, bool armed);    // throws std::invalid_argument
  void keep_armed() { keeps_armed_ = true; }

  Counting counting() const { return counting_; }
  void set_counting(Counting counting);  // forgets the counts
  // Contexts that start at `function` count apart from others, which are in plane 0.
  void assign_plane(Address function, unsigned plane);
  // Of each mark and plane that has been passed, in the order of the first passes.
  void read_counts(std::vector<Passes>& passes) const;
  void forget_counts();

  // For Context.
  std::uint64_t plane_offset_of(Address function) const;
  void count_armed(Address mark);

 private:
  void rewrite(std::size_t index);
  bool was_passed(Address mark) const;

  const image_detail::Layout& layout_;
  Counting counting_ = Counting::off;
  bool keeps_armed_ = false;
  std::vector<Address> addresses_;
  std::vector<bool> is_armed_;
  std::vector<std::uint32_t> index_at_;  // by the word of code that a mark ends in
  std::vector<std::pair<Address, unsigned>> planes_;
};

}  // namespace pmusim
