#include "harness/machine/leaks/reachability.h"

#include <algorithm>
#include <optional>

#include "harness/drivers/include/pmusim_runtime.h"

namespace pmusim {
namespace {

constexpr std::uint64_t kBytesInPage = 4096;

// One pass of marking.
class BlockMarks {
 public:
  BlockMarks(std::span<const LiveBlock> blocks, const Image& image, const PointerForms& forms)
      : blocks_(blocks), image_(image), forms_(forms), is_marked_(blocks.size()) {}

  bool are_complete() const { return marked_ == blocks_.size(); }
  bool has(std::size_t block) const { return is_marked_[block]; }

  // True if the word is a root, and leads to a block that had no mark.
  bool follow_root(Address at, std::uint64_t word) {
    const std::optional<std::size_t> block = target_of(word);
    if (!block || is_marked_[*block] || block_around(at)) {
      return false;
    }
    mark(*block);
    while (!unread_.empty()) {
      const std::size_t next = unread_.back();
      unread_.pop_back();
      mark_targets_of(next);
    }
    return true;
  }

  // Per-CPU memory is known by CPU 0's copy, so the other copies count as roots.
  void mark_targets_of(std::size_t block) {
    std::vector<std::uint64_t> words(blocks_[block].size / sizeof(std::uint64_t));
    image_.read(blocks_[block].start, words.data(), words.size() * sizeof(std::uint64_t));
    for (const std::uint64_t word : words) {
      if (const auto target = target_of(word); target && *target != block && !has(*target)) {
        mark(*target);
      }
    }
  }

 private:
  void mark(std::size_t block) {
    is_marked_[block] = true;
    ++marked_;
    unread_.push_back(block);
  }

  std::optional<std::size_t> block_around(Address address) const {
    const auto after = std::ranges::upper_bound(blocks_, address, {}, &LiveBlock::start);
    if (after == blocks_.begin() || address - after[-1].start >= after[-1].size) {
      return std::nullopt;
    }
    return after - 1 - blocks_.begin();
  }

  std::optional<std::size_t> target_of(std::uint64_t word) const {
    if (word >= PMUSIM_HEAP_BASE) {
      return block_around(word);
    }
    if (word < PMUSIM_IMAGE_BASE) {
      return std::nullopt;
    }
    if (const std::uint64_t offset = word - forms_.percpu_template; offset < PMUSIM_PERCPU_STRIDE) {
      if (const auto block = block_around(PMUSIM_PERCPU_BASE + offset)) {
        return block;
      }
    }
    const Address page = (word - forms_.first_page) / forms_.page_struct_bytes * kBytesInPage;
    return page < PMUSIM_HEAP_END ? block_around(page) : std::nullopt;
  }

  std::span<const LiveBlock> blocks_;
  const Image& image_;
  const PointerForms& forms_;
  std::vector<bool> is_marked_;
  std::size_t marked_ = 0;
  std::vector<std::size_t> unread_;
};

std::vector<LiveBlock> outermost_first(const std::vector<LiveBlock>& lost, const Image& image,
                                       const PointerForms& forms) {
  BlockMarks inner(lost, image, forms);
  for (std::size_t block = 0; block < lost.size(); ++block) {
    inner.mark_targets_of(block);
  }
  std::vector<LiveBlock> sorted;
  for (const bool is_inner : {false, true}) {
    for (std::size_t block = 0; block < lost.size(); ++block) {
      if (inner.has(block) == is_inner) {
        sorted.push_back(lost[block]);
      }
    }
  }
  return sorted;
}

}  // namespace

std::vector<LiveBlock> Reachability::lost_among(std::span<const LiveBlock> blocks,
                                                const Image& image, const PointerForms& forms) {
  BlockMarks marks(blocks, image, forms);
  std::erase_if(useful_roots_, [&](Address at) {
    std::uint64_t word = 0;
    return !image.read(at, &word, sizeof(word)) || !marks.follow_root(at, word);
  });
  if (!marks.are_complete()) {
    // Only a word that has been written since a block was allocated can point to it.
    image.for_each_written_word([&](Address at, std::uint64_t word) {
      if (marks.follow_root(at, word)) {
        useful_roots_.push_back(at);
      }
      return !marks.are_complete();
    });
  }
  std::vector<LiveBlock> lost;
  for (std::size_t block = 0; block < blocks.size(); ++block) {
    if (!marks.has(block)) {
      lost.push_back(blocks[block]);
    }
  }
  return outermost_first(lost, image, forms);
}

}  // namespace pmusim
