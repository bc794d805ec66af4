#include "harness/review/patch/seeds.h"

#include <algorithm>

namespace pmusim::review {

std::vector<Seed> choose_seeds(const Library& library, const coverage::PatchMap& patch,
                               const LibraryOutcomes& before, const LibraryOutcomes& after) {
  constexpr std::uint64_t kWeightOfALine = 80'000;
  constexpr std::uint64_t kWeightOfAFunction = 10'000;
  constexpr std::uint64_t kInjected = 4;
  std::vector<Seed> seeds;
  for (const LibraryScenario& scenario : library) {
    seeds.push_back({&scenario});
  }
  const auto share_out = [&](std::uint64_t weight, const std::vector<coverage::Block>& blocks,
                             const LibraryOutcomes& outcomes) {
    std::vector<Seed*> reaching;
    for (std::size_t index = 0; index < library.size(); ++index) {
      const auto has_run = [&](coverage::Block block) {
        return std::ranges::binary_search(outcomes[index].blocks, block);
      };
      if (std::ranges::any_of(blocks, has_run)) {
        reaching.push_back(&seeds[index]);
      }
    }
    for (Seed* seed : reaching) {
      // What to put beside a call is the hardest part to invent.
      seed->weight +=
          (1 + weight / reaching.size()) * (seed->scenario->has_injection ? kInjected : 1);
    }
  };
  for (const coverage::ChangedLine& line : patch.lines) {
    share_out(kWeightOfALine, line.is_deletion ? line.base_blocks : line.blocks,
              line.is_deletion ? before : after);
  }
  for (const coverage::ChangedFunction& function : patch.functions) {
    share_out(kWeightOfAFunction, function.blocks, after);
  }
  std::erase_if(seeds, [](const Seed& seed) { return seed.weight == 0; });
  return seeds;
}

}  // namespace pmusim::review
