#include "harness/search/hunt/corpus.h"

namespace pmusim::hunt {
namespace {

constexpr unsigned kSeenBits = 23;
// What a boot costs, which makes few records.
constexpr std::uint64_t kEffortOfAnyRun = 1500;

}  // namespace

Corpus::Corpus(const Aim& aim) : aim_(aim), pools_(aim.size() + 1), seen_(1U << kSeenBits) {}

void Corpus::offer(const Sketch& sketch, const Footprint& footprint, std::uint64_t effort) {
  std::size_t rarest = aim_.size();
  ++pools_.back().runs;
  for (const Aim::Target target : footprint.targets) {
    rarest = ++pools_[target].runs < pools_[rarest].runs ? target : rarest;
  }
  const Feature salt = feature_of(rarest);
  bool is_new = false;
  for (const Feature feature : footprint.features) {
    auto seen = seen_[(feature + salt) >> (64 - kSeenBits)];
    is_new = is_new || !seen;
    seen = true;
  }
  if (is_new) {
    Entry& entry = entries_.emplace_back(Entry{sketch, footprint.steps, effort + kEffortOfAnyRun});
    pools_.back().entries.push_back(&entry);
    for (const Aim::Target target : footprint.targets) {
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
  for (Aim::Target target = 0; target < aim_.size(); ++target) {
    if (aim_.closeness(target) == wanted && !pools_[target].entries.empty()) {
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
    const Sketch& sketch = entry->sketch;
    return (entry->picks + 2) * entry->effort * (4 + sketch.steps.size() + sketch.events.size());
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
