#include "harness/search/hunt/patch_targets.h"

#include <set>

#include "harness/search/coverage/patch_map.h"

namespace pmusim::hunt {

PatchTargets::PatchTargets(Driver& driver) : by_block_(driver.image().marks().size()) {
  const coverage::PatchMap patch =
      coverage::map_patches(driver.files(), coverage::map_lines(driver));
  std::set<std::vector<coverage::Block>> known;
  const auto add = [&](const std::vector<coverage::Block>& blocks, Closeness closeness) {
    if (!blocks.empty() && known.insert(blocks).second) {
      for (const coverage::Block block : blocks) {
        by_block_[block].push_back(closeness_.size());
      }
      closeness_.push_back(closeness);
    }
  };
  for (const coverage::ChangedLine& line : patch.lines) {
    add(line.blocks, Closeness::changed_line);
  }
  for (const coverage::ChangedFunction& function : patch.functions) {
    add(function.blocks, Closeness::changed_function);
  }
}

}  // namespace pmusim::hunt
