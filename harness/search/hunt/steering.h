#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "harness/search/hunt/bias.h"
#include "harness/search/hunt/corpus.h"

// Decides which changed line the next scenario is for, and learns what brings a scenario there.
namespace pmusim::hunt {

class Steering {
 public:
  struct Aim {
    const Corpus::Pool* parents = nullptr;  // those that came nearest; it may be empty
    Bias bias;
    unsigned percent_fresh = 25;
  };

  Steering(const Catalog& catalog, const PatchTargets& patch, const Corpus& corpus,
           const coverage::BlockRecorder& recorder);

  Aim next_aim(Random& random);
  void learn(const TestCase& test, const Feedback& feedback);  // from a run that passed
  // Asks the recorder, which also knows of the boot and of the runs that did not pass.
  void note_blocks_run();
  void note_run_on_base(std::span<const coverage::Block> blocks);

  bool has_deletions() const;
  // Whether the run came as near to a deleted line as any has.
  bool is_near_deletion(const Feedback& feedback) const;

 private:
  struct Progress {
    const PatchTargets::Goal* goal = nullptr;
    bool has_run = false;
    std::uint64_t tries = 0;
    std::optional<Bias> from_words;
  };

  struct VerbCounts {
    std::uint64_t steps = 0;
    std::uint64_t closeness = 0;  // their sum
  };

  std::size_t distance_to(const PatchTargets::Goal& goal) const;
  const Corpus::Pool& nearest_pool(const PatchTargets::Goal& goal) const;
  void mark_run(PatchTargets::Target target);
  Progress* pick_goal(Random& random);
  const Corpus::Pool& function_pool(const PatchTargets::Goal& goal) const;
  void add_learned(Bias& bias, const Corpus::Pool& pool, Random& random) const;

  const Catalog& catalog_;
  const PatchTargets& patch_;
  const Corpus& corpus_;
  const coverage::BlockRecorder& recorder_;
  std::vector<Progress> goals_;
  std::deque<Source> sources_;  // for event codes that only the patch names
  std::array<VerbCounts, kVerbCount> verbs_{};
  std::uint64_t aims_ = 0;
  std::uint64_t fruitless_tries_ = 0;  // at lines that have not run, since one first did
};

}  // namespace pmusim::hunt
