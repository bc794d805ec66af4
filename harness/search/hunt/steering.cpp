#include "harness/search/hunt/steering.h"

#include <algorithm>

#include "harness/search/hunt/dictionary.h"

namespace pmusim::hunt {

Steering::Steering(const Catalog& catalog, const PatchTargets& patch, const Corpus& corpus,
                   const coverage::BlockRecorder& recorder)
    : catalog_(catalog), patch_(patch), corpus_(corpus), recorder_(recorder) {
  for (const PatchTargets::Goal& goal : patch.goals()) {
    goals_.push_back({&goal});
  }
}

// The number of stages of its approach that no kept scenario reaches.
std::size_t Steering::distance_to(const PatchTargets::Goal& goal) const {
  return std::ranges::find_if(goal.approach,
                              [&](PatchTargets::Target target) {
                                return !corpus_.pool_of(target).entries.empty();
                              }) -
         goal.approach.begin();
}

const Corpus::Pool& Steering::nearest_pool(const PatchTargets::Goal& goal) const {
  if (!corpus_.pool_of(goal.line).entries.empty()) {
    return corpus_.pool_of(goal.line);
  }
  const std::size_t distance = distance_to(goal);
  return distance < goal.approach.size() ? corpus_.pool_of(goal.approach[distance]) : corpus_.all();
}

const Corpus::Pool& Steering::function_pool(const PatchTargets::Goal& goal) const {
  for (const PatchTargets::Target target : goal.approach) {
    if (patch_.closeness(target) == Closeness::changed_function) {
      return corpus_.pool_of(target);
    }
  }
  return corpus_.all();
}

bool Steering::has_deletions() const {
  return std::ranges::any_of(patch_.goals(), &PatchTargets::Goal::is_on_base);
}

bool Steering::is_near_deletion(const Feedback& feedback) const {
  return std::ranges::any_of(patch_.goals(), [&](const PatchTargets::Goal& goal) {
    if (!goal.is_on_base) {
      return false;
    }
    const std::size_t distance = distance_to(goal);
    return distance == goal.approach.size() || feedback.targets.contains(goal.approach[distance]);
  });
}

void Steering::mark_run(PatchTargets::Target target) {
  for (Progress& progress : goals_) {
    if (progress.goal->line == target && !progress.has_run) {
      progress.has_run = true;
      fruitless_tries_ = 0;
    }
  }
}

void Steering::note_run_on_base(std::span<const coverage::Block> blocks) {
  for (const PatchTargets::Target target : patch_.targets_on_base(blocks)) {
    mark_run(target);
  }
}

void Steering::note_blocks_run() {
  if (std::ranges::all_of(goals_, &Progress::has_run)) {
    return;
  }
  std::vector<bool> was_taken(patch_.size());
  const auto take = [&](PatchTargets::Target target) { was_taken[target] = true; };
  for (const coverage::Block block : recorder_.all_taken()) {
    std::ranges::for_each(patch_.targets_at(block), take);
  }
  for (const coverage::Block jump : recorder_.jumps_taken()) {
    std::ranges::for_each(patch_.targets_at_jump(jump & ~coverage::kJumpTaken), take);
  }
  for (const Progress& progress : goals_) {
    if (!progress.has_run && was_taken[progress.goal->line]) {
      mark_run(progress.goal->line);
    }
  }
}

void Steering::learn(const TestCase& test, const Feedback& feedback) {
  for (const Progress& progress : goals_) {
    if (!progress.has_run && feedback.targets.contains(progress.goal->line)) {
      mark_run(progress.goal->line);
    }
  }
  for (std::size_t index = 0; index < test.steps.size(); ++index) {
    VerbCounts& counts = verbs_[static_cast<std::size_t>(test.steps[index].verb)];
    ++counts.steps;
    counts.closeness += static_cast<unsigned>(feedback.steps[index + 1].closeness);
  }
}

// Lines that have not run come first, but some never will, so their share falls while nothing comes
// of it.
Steering::Progress* Steering::pick_goal(Random& random) {
  constexpr std::uint64_t kPatience = 200;
  std::array<std::vector<Progress*>, 2> by_having_run;
  for (Progress& progress : goals_) {
    if (progress.has_run || !progress.goal->is_outside_nmi) {
      by_having_run[progress.has_run ? 1 : 0].push_back(&progress);
    }
  }
  const auto& [missed, reached] = by_having_run;
  const bool tries_missed =
      reached.empty() ||
      (!missed.empty() && random.chance(12 + 55 * kPatience / (kPatience + fruitless_tries_)));
  const auto burden = [&](const Progress* progress) {
    return tries_missed ? (progress->tries + 1) * (distance_to(*progress->goal) + 2)
                        : progress->tries + corpus_.pool_of(progress->goal->line).runs;
  };
  Progress* one = random.among(tries_missed ? missed : reached);
  Progress* other = random.among(tries_missed ? missed : reached);
  fruitless_tries_ += tries_missed ? 1 : 0;
  return burden(one) <= burden(other) ? one : other;
}

void Steering::add_learned(Bias& bias, const Corpus::Pool& pool, Random& random) const {
  constexpr std::uint64_t kMostPercent = 90;
  constexpr std::uint64_t kMostExtraWeight = 2;
  const Corpus::Pool& all = corpus_.all();
  if (&pool == &all || pool.entries.empty()) {
    return;
  }
  // A trait is needed to the degree that its absence is rarer in the pool than in all runs.
  for (std::size_t index = 0; index < kTraitCount; ++index) {
    const std::uint64_t without = (pool.runs - pool.runs_with_trait[index]) * all.runs;
    const std::uint64_t expected = (all.runs - all.runs_with_trait[index]) * pool.runs;
    if (expected > without) {
      const std::uint64_t needed = kMostPercent * (expected - without) / (expected + all.runs);
      bias.traits[index] = std::max<unsigned>(bias.traits[index], needed);
    }
  }
  // Likewise, a verb is favoured to the degree that its steps come closer than others.
  VerbCounts sum{1, 0};
  for (const VerbCounts& counts : verbs_) {
    sum.steps += counts.steps;
    sum.closeness += counts.closeness;
  }
  for (std::size_t index = 0; index < kVerbCount && sum.closeness != 0; ++index) {
    const std::uint64_t lift =
        verbs_[index].closeness * sum.steps / ((verbs_[index].steps + 2) * sum.closeness);
    bias.verbs[index] = std::max<unsigned>(bias.verbs[index], std::min(lift / 2, kMostExtraWeight));
  }
  if (pool.runs < all.runs / 2 && random.chance(50)) {
    for (const TestEvent& event : random.among(pool.entries)->test.events) {
      bias.sources.push_back(event.source);
    }
  }
}

Steering::Aim Steering::next_aim(Random& random) {
  constexpr std::uint64_t kOpening = 200;
  Aim aim{.parents = &corpus_.all(), .percent_fresh = ++aims_ < kOpening ? 60U : 25U};
  if (goals_.empty() || random.chance(8)) {
    return aim;
  }
  Progress& progress = *pick_goal(random);
  const PatchTargets::Goal& goal = *progress.goal;
  ++progress.tries;
  if (!progress.from_words) {
    progress.from_words = bias_from_words(goal.text, goal.context, catalog_, sources_);
  }
  // The words can mislead.
  if (random.chance(75)) {
    aim.bias = *progress.from_words;
  }
  aim.parents = progress.has_run && random.chance(15) ? &function_pool(goal) : &nearest_pool(goal);
  add_learned(aim.bias, *aim.parents, random);
  // Hardly a scenario would be plain by chance, and the bias brings what this line needs beyond
  // that.
  aim.bias.percent_plain = 50;
  if (!progress.has_run) {
    aim.percent_fresh = aim.parents == &corpus_.all() ? 60 : 35;
    aim.bias.percent_injected = 8;
  }
  return aim;
}

}  // namespace pmusim::hunt
