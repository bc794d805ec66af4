#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/search/coverage/patch_map.h"

// The code that a hunt tries to run: the lines and functions that a patch changes, and the code on
// the way to them.
namespace pmusim::hunt {

enum class Closeness : std::uint8_t { far, changed_function, changed_line };

// A target is a set of blocks, and a run reaches it by running any of them.
class PatchTargets {
 public:
  using Target = std::uint32_t;

  // A changed or deleted line, or several that always run together.
  struct Goal {
    Target line = 0;
    bool is_on_base = false;       // it is deleted, so only a run on the base can reach it
    bool is_outside_nmi = false;   // it is a second goal for the line, which may be out of reach
    std::vector<Target> approach;  // what runs before it, nearest first
    std::string text;              // of the line
    std::string context;           // its file's and function's names, and the code before it
  };

  explicit PatchTargets(Driver& driver);  // for all of the image's patches
  // `block_count` is the size of the image's marks(). With the image's `lines`, the search can also
  // work its way through the callers and conditions to a line that has not run.
  PatchTargets(const coverage::PatchMap& patch, std::size_t block_count,
               const coverage::LineMap& lines = {});

  std::size_t size() const { return closeness_.size(); }  // 0 without a patch
  Closeness closeness(Target target) const { return closeness_[target]; }
  std::span<const Target> targets_at(coverage::Block block) const { return by_block_[block]; }
  // Those that are reached when the block is left by its jump.
  std::span<const Target> targets_at_jump(coverage::Block block) const { return by_jump_[block]; }
  // The target that is reached too if a changed line runs where an NMI can interrupt it.
  std::optional<Target> outside_nmi(Target line) const { return outside_nmi_[line]; }
  std::span<const Goal> goals() const { return goals_; }
  // The deleted lines that ran, given all that ran on the base.
  std::vector<Target> targets_on_base(std::span<const coverage::Block> ran) const;

 private:
  using Blocks = std::vector<coverage::Block>;

  PatchTargets(Driver& driver, const coverage::LineMap& lines);
  Target add(const Blocks& blocks, Closeness closeness);
  Target add_on_base(const Blocks& blocks);
  Goal& goal_at(Target line);
  void add_goals_outside_nmi();

  std::vector<Closeness> closeness_;
  std::vector<std::vector<Target>> by_block_;
  std::vector<std::vector<Target>> by_jump_;
  std::map<Blocks, Target> by_blocks_;
  std::map<Blocks, Target> by_base_blocks_;
  std::vector<Goal> goals_;
  std::vector<std::optional<Target>> outside_nmi_;
};

}  // namespace pmusim::hunt
