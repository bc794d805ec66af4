#include "harness/search/hunt/patch_targets.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/search/hunt/approach.h"

namespace pmusim::hunt {
namespace {

template <typename Line>
std::vector<coverage::Block> base_blocks_of(const Line& line) {
  if constexpr (requires { line.base_blocks; }) {
    return line.base_blocks;
  }
  return {};
}

}  // namespace

PatchTargets::PatchTargets(Driver& driver) : PatchTargets(driver, coverage::map_lines(driver)) {}

PatchTargets::PatchTargets(Driver& driver, const coverage::LineMap& lines)
    : PatchTargets(coverage::map_patches(driver.files(), lines), driver.image().marks().size(),
                   lines) {}

PatchTargets::PatchTargets(const coverage::PatchMap& patch, std::size_t block_count,
                           const coverage::LineMap& lines)
    : by_block_(block_count) {
  ApproachFinder finder(patch, lines);
  const auto describe = [&](Goal& goal, const coverage::ChangedLine& line) {
    goal.text += fmt::format("{}\n", line.text);
    if (!goal.context.empty()) {
      return;
    }
    const Approach approach = finder.find(line);
    goal.context = approach.text;
    if (goal.is_on_base && !line.blocks.empty()) {
      goal.approach.push_back(add(line.blocks, Closeness::changed_line));
    }
    for (const Blocks& blocks : approach.stages) {
      goal.approach.push_back(add(blocks, Closeness::far));
    }
  };
  for (const coverage::ChangedLine& line : patch.lines) {
    if (!line.blocks.empty()) {
      describe(goal_at(add(line.blocks, Closeness::changed_line)), line);
    }
    if (const Blocks deleted = base_blocks_of(line); !deleted.empty()) {
      Goal& goal = goal_at(add_on_base(deleted));
      goal.is_on_base = true;
      describe(goal, line);
    }
  }
  for (const coverage::ChangedFunction& function : patch.functions) {
    if (!function.blocks.empty()) {
      add(function.blocks, Closeness::changed_function);
    }
  }
}

PatchTargets::Target PatchTargets::add(const Blocks& blocks, Closeness closeness) {
  const auto [known, is_new] = by_blocks_.try_emplace(blocks, size());
  const Target target = known->second;
  if (is_new) {
    closeness_.push_back(closeness);
    for (const coverage::Block block : blocks) {
      by_block_[block].push_back(target);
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
  const auto has_run = [&](coverage::Block block) {
    return std::ranges::binary_search(sorted, block);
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
