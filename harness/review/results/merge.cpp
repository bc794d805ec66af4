#include "harness/review/results/merge.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

namespace pmusim::review {
namespace {

// A file names its series' length, and each patch of it gets a result.
constexpr std::size_t kMostPatches = 100'000;

using ShardsOfPatch = std::map<unsigned, PatchReview>;  // by index

bool is_of_a_review(const StoredResults::Line& line) {
  const boost::json::object* object = line.json.if_object();
  return object != nullptr && object->contains("search") && object->at("search") == "review";
}

PatchReview stored_review(const StoredResults::Line& line) {
  try {
    if (line.json.at("format") != kSearchResultFormat) {
      throw InputError("this result needs a newer pmusim");
    }
    auto review = from_json<PatchReview>(line.json);
    parse_shard({fmt::format("{}/{}", review.shard.index, review.shard.count)});
    if (review.patch < 1 || review.patch > review.patches || review.patches > kMostPatches) {
      throw InputError(fmt::format("no series has a patch {}/{}", review.patch, review.patches));
    }
    return review;
  } catch (const InputError& error) {
    throw InputError(line.place, error.cause());
  } catch (const std::exception&) {
    throw InputError(line.place, "this is not what `review --json` prints, as other lines are");
  }
}

bool is_unfinished(const PatchReview& review) {
  return std::ranges::count(review.untested, Gap::unfinished, &Untested::reason) != 0;
}

// Of two results for one shard, as after a restart, the greater counts.
auto rank_of(const PatchReview& review) {
  std::uint64_t schedules = 0;
  for (const CpuEffort& effort : review.cpus) {
    schedules += effort.schedules;
  }
  return std::tuple(!review.broke.empty(), !is_unfinished(review), schedules);
}

// Adds each item to the one that has the same key, or else appends it.
template <typename Item, typename Key, typename Add>
void unite(std::vector<Item>& sum, const std::vector<Item>& more, Key key, Add add) {
  for (const Item& item : more) {
    if (const auto known = std::ranges::find(sum, std::invoke(key, item), key);
        known != sum.end()) {
      add(*known, item);
    } else {
      sum.push_back(item);
    }
  }
}

void add_shard(PatchReview& sum, const PatchReview& shard) {
  const auto keep_first = [](const auto& /*kept*/, const auto& /*other*/) {};
  const auto keep_smaller = [](PatchFailure& kept, const PatchFailure& other) {
    if (other.steps < kept.steps) {
      kept = other;
    }
  };
  unite(sum.broke, shard.broke, &PatchFailure::cause, keep_smaller);
  unite(sum.exposed, shard.exposed, &PatchFailure::cause, keep_smaller);
  unite(sum.fixed, shard.fixed, &FixedScenario::name, keep_first);
  unite(sum.notes, shard.notes, std::identity(), keep_first);
  unite(sum.cpus, shard.cpus, &CpuEffort::cpu, [](CpuEffort& total, const CpuEffort& more) {
    total.library_scenarios += more.library_scenarios;
    total.scenarios += more.scenarios;
    total.schedules += more.schedules;
  });
  std::vector<Untested> gaps = shard.untested;
  std::erase_if(gaps, [](const Untested& gap) { return !gap.file.empty(); });
  const auto words = [](const Untested& gap) { return std::tie(gap.reason, gap.why); };
  unite(sum.untested, gaps, words, keep_first);
  sum.build_error = sum.build_error.empty() ? shard.build_error : sum.build_error;
  sum.changed_lines = std::max(sum.changed_lines, shard.changed_lines);
  sum.failed_before += shard.failed_before;
  sum.seconds += shard.seconds;
}

// How little a reason says about the line itself.
int vagueness(Gap reason) {
  return reason == Gap::unfinished ? 2 : reason == Gap::not_reached ? 1 : 0;
}

std::vector<Untested> lines_that_no_shard_ran(const ShardsOfPatch& shards) {
  std::optional<std::map<SourceLine, Untested>> left;
  for (const auto& [index, shard] : shards) {
    std::map<SourceLine, Untested> own;
    for (const Untested& line : shard.untested) {
      if (!line.file.empty()) {
        own.emplace(line, line);
      }
    }
    // A shard that stopped before it knew the lines names none, though it ran none.
    if (own.empty() && (is_unfinished(shard) || !shard.build_error.empty())) {
      continue;
    }
    if (!left) {
      left = own;
    }
    std::erase_if(*left, [&](const auto& entry) { return !own.contains(entry.first); });
    for (auto& [place, line] : *left) {
      if (vagueness(own.at(place).reason) < vagueness(line.reason)) {
        line = own.at(place);
      }
    }
  }
  std::vector<Untested> lines;
  for (auto& [place, line] : left.value_or(std::map<SourceLine, Untested>())) {
    lines.push_back(std::move(line));
  }
  return lines;
}

class ReviewMerger {
 public:
  void keep(const StoredResults::Line& line) {
    PatchReview review = stored_review(line);
    if (!first_) {
      first_ = review;
    }
    ShardsOfPatch& shards = by_patch_[review.patch];
    if (review.patches != first_->patches || review.seed != first_->seed ||
        (!shards.empty() && review.identity != shards.begin()->second.identity)) {
      throw InputError(line.place, "this is a result of another review than the lines before it");
    }
    if (review.shard.count != first_->shard.count) {
      throw InputError(line.place,
                       "the lines before this one split the review into another number of shards");
    }
    const auto known = shards.find(review.shard.index);
    if (known == shards.end() || rank_of(known->second) < rank_of(review)) {
      shards[review.shard.index] = std::move(review);
    }
  }

  std::vector<PatchReview> merged() {
    std::vector<PatchReview> reviews;
    for (std::size_t patch = 1; first_ && patch <= first_->patches; ++patch) {
      reviews.push_back(sum_of(patch, *first_, by_patch_[patch]));
    }
    return reviews;
  }

 private:
  static PatchReview sum_of(std::size_t patch, const PatchReview& first,
                            const ShardsOfPatch& shards) {
    PatchReview sum{
        .patch = patch, .patches = first.patches, .kernel = first.kernel, .seed = first.seed};
    sum.untested = lines_that_no_shard_ran(shards);
    std::vector<unsigned> lost;
    for (unsigned index = 1; index <= first.shard.count; ++index) {
      const auto shard = shards.find(index);
      if (shard == shards.end()) {
        lost.push_back(index);
        continue;
      }
      sum.subject = shard->second.subject;
      sum.identity = shard->second.identity;
      add_shard(sum, shard->second);
    }
    if (!lost.empty()) {
      sum.untested.push_back({.reason = Gap::unfinished,
                              .why = fmt::format("of {} shards there is no result for {}",
                                                 first.shard.count, fmt::join(lost, ", "))});
    }
    // Other shards may have run all the lines that an unfinished one left.
    for (const auto& [index, shard] : shards) {
      if (is_unfinished(shard)) {
        sum.untested.push_back(
            {.reason = Gap::unfinished, .why = fmt::format("shard {} did not finish", index)});
      }
    }
    sum.verdict = verdict_of(sum);
    return sum;
  }

  std::optional<PatchReview> first_;
  std::map<std::size_t, ShardsOfPatch> by_patch_;
};

}  // namespace

bool holds_a_review(std::span<const StoredResults> files) {
  return std::ranges::any_of(files, [](const StoredResults& file) {
    return std::ranges::any_of(file.lines, is_of_a_review);
  });
}

std::vector<PatchReview> merge_reviews(std::span<const StoredResults> files) {
  ReviewMerger merger;
  for (const StoredResults& file : files) {
    for (const StoredResults::Line& line : file.lines) {
      merger.keep(line);
    }
  }
  return merger.merged();
}

}  // namespace pmusim::review
