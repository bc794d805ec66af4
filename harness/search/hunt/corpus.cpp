#include "harness/search/hunt/corpus.h"

#include <algorithm>

#include "harness/search/hunt/traits_used.h"

namespace pmusim::hunt {
namespace {

constexpr unsigned kSeenBits = 23;

void count_run(Corpus::Pool& pool, const Traits& used) {
  ++pool.runs;
  for (std::size_t index = 0; index < kTraitCount; ++index) {
    pool.runs_with_trait[index] += used.has(static_cast<Trait>(index)) ? 1 : 0;
  }
}

}  // namespace

Corpus::Corpus(const PatchTargets& patch)
    : patch_(patch), pools_(patch.size() + 1), seen_(1U << kSeenBits) {}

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
  const Traits used = patch_.size() == 0 ? Traits{} : traits_used_by(test);
  count_run(pools_.back(), used);
  for (const PatchTargets::Target target : feedback.targets) {
    count_run(pools_[target], used);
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

Corpus::Entry& Corpus::pick(const Pool& pool, Random& random) {
  const auto burden = [](const Entry* entry) {
    const TestCase& test = entry->test;
    return (entry->picks + 2) * entry->effort * (4 + test.steps.size() + test.events.size());
  };
  Entry* best = random.among(pool.entries);
  for (int rivals = 0; rivals < 3; ++rivals) {
    Entry* rival = random.among(pool.entries);
    best = burden(rival) < burden(best) ? rival : best;
  }
  ++best->picks;
  return *best;
}

}  // namespace pmusim::hunt
