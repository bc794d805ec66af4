#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "harness/drivers/image/marks.h"
#include "harness/machine/driver.h"

// Which basic blocks of driver code run. Watching changes no run's timing or digest, and outlasts
// checkpoints and power cycles. A Driver can have only one kind of watcher at a time.
namespace pmusim::coverage {

// An index into Image::marks(), and so the same in every process that has the same image.
using Block = std::uint32_t;

// With this bit, a number says that the block's conditional jump has gone to where other code goes
// too. That is all the code that a line such as `return;` or `continue;` may have.
inline constexpr Block kJumpTaken = 1U << 31;

// All blocks that have run since it was made. A block costs nothing after its first time.
class SeenBlocks {
 public:
  explicit SeenBlocks(Driver& driver);  // throws std::logic_error if the driver is being watched
  ~SeenBlocks();
  SeenBlocks(const SeenBlocks&) = delete;
  SeenBlocks& operator=(const SeenBlocks&) = delete;

  std::vector<Block> blocks() const;  // ascending

 private:
  Marks& marks_;
};

enum class Level : std::uint8_t { task, interrupt, nmi };
inline constexpr std::size_t kLevels = 3;

struct BlockHit {
  Block block;
  std::uint32_t times;
  Level level;
};

// The blocks of one run, or of any part of one. What runs in the life of a second recorder is
// hidden from the first, which also loses what it had not taken.
class BlockRecorder {
 public:
  explicit BlockRecorder(Driver& driver);  // throws std::logic_error beside a SeenBlocks
  ~BlockRecorder();
  BlockRecorder(const BlockRecorder&) = delete;
  BlockRecorder& operator=(const BlockRecorder&) = delete;

  std::size_t block_count() const { return times_taken_.size(); }  // of the image

  // What has run since the last call: each block once for each level, in the order of their first
  // runs. It costs as much as it returns, lasts until the next call, and can be called from a sink.
  std::span<const BlockHit> take();
  std::vector<Block> all_taken() const;  // ascending
  // With kJumpTaken, the jumps that the counts of those blocks prove. It is for the end of a run,
  // and the first call for an image decodes its code.
  std::vector<Block> jumps_taken() const;
  // Both of those, up to now and ascending. It then starts afresh, so this is of whole runs.
  std::vector<Block> take_runs();

 private:
  Marks& marks_;
  const std::filesystem::path& elf_;
  bool is_nested_;
  std::vector<Marks::Passes> passes_;
  std::vector<BlockHit> hits_;
  std::vector<std::uint64_t> times_taken_;
};

}  // namespace pmusim::coverage
