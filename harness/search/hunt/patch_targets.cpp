#include "harness/search/hunt/patch_targets.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "harness/search/hunt/approach.h"

namespace pmusim::hunt {
namespace {

using coverage::kJumpTaken;

// Each part of a line's proof is a goal.
coverage::Proof parts_of(const coverage::ChangedLine& line) {
  coverage::Proof parts = line.proof;
  if (parts.empty()) {
    parts = {line.base_blocks.empty() ? line.blocks : line.base_blocks};
  }
  std::erase(parts, coverage::AnyOf{});
  return parts;
}

}  // namespace

PatchTargets::PatchTargets(Driver& driver) : PatchTargets(driver, coverage::map_lines(driver)) {}

PatchTargets::PatchTargets(Driver& driver, const coverage::LineMap& lines)
    : PatchTargets(coverage::map_patches(driver.files(), lines), driver.image().marks().size(),
                   lines) {}

PatchTargets::PatchTargets(const coverage::PatchMap& patch, std::size_t block_count,
                           const coverage::LineMap& lines)
    : by_block_(block_count), by_jump_(block_count) {
  ApproachFinder finder(patch, lines);
  const auto describe = [&](Goal& goal, const coverage::ChangedLine& line) {
    goal.text += fmt::format("{}\n", line.text);
    if (!goal.context.empty()) {
      return;
    }
    const Approach approach = finder.find(line);
    goal.context = approach.text;
    if (!line.blocks.empty()) {
      goal.approach.push_back(add(line.blocks, Closeness::changed_line));
    }
    for (const Blocks& blocks : approach.stages) {
      goal.approach.push_back(add(blocks, Closeness::far));
    }
  };
  for (const coverage::ChangedLine& line : patch.lines) {
    const bool is_on_base = !line.base_blocks.empty();
    for (const Blocks& part : parts_of(line)) {
      Goal& goal = goal_at(is_on_base ? add_on_base(part) : add(part, Closeness::changed_line));
      goal.is_on_base = is_on_base;
      describe(goal, line);
    }
  }
  for (const coverage::ChangedFunction& function : patch.functions) {
    if (!function.blocks.empty()) {
      add(function.blocks, Closeness::changed_function);
    }
  }
  add_goals_outside_nmi();
}

// Code that NMIs share with other contexts runs mostly in NMIs, but races in the others.
void PatchTargets::add_goals_outside_nmi() {
  outside_nmi_.resize(size() + goals_.size());
  for (Goal goal : std::vector<Goal>(goals_)) {
    if (!goal.is_on_base) {
      outside_nmi_[goal.line] = size();
      goal.approach.insert(goal.approach.begin(), goal.line);
      goal.line = size();
      goal.is_outside_nmi = true;
      closeness_.push_back(Closeness::changed_line);
      goals_.push_back(std::move(goal));
    }
  }
}

PatchTargets::Target PatchTargets::add(const Blocks& blocks, Closeness closeness) {
  const auto [known, is_new] = by_blocks_.try_emplace(blocks, size());
  const Target target = known->second;
  if (is_new) {
    closeness_.push_back(closeness);
    for (const coverage::Block block : blocks) {
      ((block & kJumpTaken) != 0 ? by_jump_ : by_block_)[block & ~kJumpTaken].push_back(target);
    }
  }
  closeness_[target] = std::max(closeness_[target], closeness);
  return target;
}

PatchTargets::Target PatchTargets::add_on_base(const Blocks& blocks) {
  const auto [known, is_new] = by_base_blocks_.try_emplace(blocks, size());
  if (is_new) {
    closeness_.push_back(Closeness::changed_line);
  }
  return known->second;
}

PatchTargets::Goal& PatchTargets::goal_at(Target line) {
  const auto known = std::ranges::find(goals_, line, &Goal::line);
  return known != goals_.end() ? *known : goals_.emplace_back(Goal{line});
}

std::vector<PatchTargets::Target> PatchTargets::targets_on_base(
    std::span<const coverage::Block> ran) const {
  Blocks sorted(ran.begin(), ran.end());
  std::ranges::sort(sorted);
  const bool tells_of_jumps = !sorted.empty() && sorted.back() >= kJumpTaken;
  const auto has_run = [&](coverage::Block block) {
    return std::ranges::binary_search(sorted, tells_of_jumps ? block : block & ~kJumpTaken);
  };
  std::vector<Target> targets;
  for (const auto& [blocks, target] : by_base_blocks_) {
    if (std::ranges::any_of(blocks, has_run)) {
      targets.push_back(target);
    }
  }
  return targets;
}

}  // namespace pmusim::hunt
