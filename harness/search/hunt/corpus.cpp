#include "harness/search/hunt/corpus.h"

#include <algorithm>

namespace pmusim::hunt {
namespace {

constexpr unsigned kSeenBits = 23;

}  // namespace

Corpus::Corpus(const PatchTargets& patch)
    : patch_(patch), pools_(patch.size() + 1), seen_(1U << kSeenBits) {}

std::optional<PatchTargets::Target> Corpus::nearest_reached(const PatchTargets::Goal& goal) const {
  const auto found = std::ranges::find_if(
      goal.approach, [&](PatchTargets::Target target) { return !pools_[target].entries.empty(); });
  return found == goal.approach.end() ? std::nullopt : std::optional(*found);
}

bool Corpus::is_near_deletion(const Feedback& feedback) const {
  return std::ranges::any_of(patch_.goals(), [&](const PatchTargets::Goal& goal) {
    const auto has_run = [&](PatchTargets::Target target) {
      return feedback.targets.contains(target);
    };
    const std::optional<PatchTargets::Target> nearest = nearest_reached(goal);
    return goal.is_on_base && (!nearest || has_run(*nearest) || has_run(goal.approach.front()));
  });
}

std::size_t Corpus::rarest_target(const Feedback& feedback) const {
  std::size_t rarest = patch_.size();
  for (const PatchTargets::Target target : feedback.targets) {
    if (patch_.closeness(target) != Closeness::far && pools_[target].runs < pools_[rarest].runs) {
      rarest = target;
    }
  }
  return rarest;
}

bool Corpus::is_new(const Feedback& feedback) const {
  const Feature salt = feature_of(rarest_target(feedback));
  return std::ranges::any_of(feedback.features, [&](Feature feature) {
    return !seen_[(feature + salt) >> (64 - kSeenBits)];
  });
}

void Corpus::offer(const TestCase& test, const Feedback& feedback, std::uint64_t effort) {
  const Feature salt = feature_of(rarest_target(feedback));
  ++pools_.back().runs;
  for (const PatchTargets::Target target : feedback.targets) {
    ++pools_[target].runs;
  }
  bool is_new = false;
  for (const Feature feature : feedback.features) {
    auto seen = seen_[(feature + salt) >> (64 - kSeenBits)];
    is_new = is_new || !seen;
    seen = true;
  }
  if (is_new) {
    Entry& entry = entries_.emplace_back(Entry{test, feedback.steps, effort + kEffortOfAnyRun});
    pools_.back().entries.push_back(&entry);
    for (const PatchTargets::Target target : feedback.targets) {
      pools_[target].entries.push_back(&entry);
    }
  }
}

Corpus::Pool& Corpus::pick_pool(Random& random) {
  const std::uint64_t draw = random.below(100);
  const Closeness wanted = draw < 65   ? Closeness::changed_line
                           : draw < 85 ? Closeness::changed_function
                                       : Closeness::far;
  std::vector<Pool*> fitting;
  for (PatchTargets::Target target = 0; target < patch_.size(); ++target) {
    if (wanted != Closeness::far && patch_.closeness(target) == wanted &&
        !pools_[target].entries.empty()) {
      fitting.push_back(&pools_[target]);
    }
  }
  if (fitting.empty()) {
    return pools_.back();
  }
  Pool* one = random.among(fitting);
  Pool* other = random.among(fitting);
  return one->runs <= other->runs ? *one : *other;
}

const Corpus::Entry& Corpus::pick(Random& random) {
  const auto burden = [](const Entry* entry) {
    const TestCase& test = entry->test;
    return (entry->picks + 2) * entry->effort * (4 + test.steps.size() + test.events.size());
  };
  Pool& pool = pick_pool(random);
  Entry* best = random.among(pool.entries);
  for (int rivals = 0; rivals < 3; ++rivals) {
    Entry* rival = random.among(pool.entries);
    best = burden(rival) < burden(best) ? rival : best;
  }
  ++best->picks;
  return *best;
}

}  // namespace pmusim::hunt
