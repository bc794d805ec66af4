#pragma once

#include <cstdint>
#include <functional>

#include "harness/review/patch/review.h"
#include "harness/review/patch/search_round.h"
#include "harness/review/patch/tally.h"

namespace pmusim::review {

struct SearchMoment {
  double seconds = 0;
  bool has_blamed = false;   // even if the round that did has not ended
  bool has_new_sum = false;  // a round has been added to the tally
};

struct SearchHooks {
  std::function<bool()> has_enough;  // is asked whenever a round has been added
  std::function<void(const SearchMoment&)> on_moment;
};

// Runs this shard's rounds in workers, within the request's budget. They are added to the tally in
// their own order, so the result does not depend on the number of jobs. False if a signal came.
bool search_patch(const ReviewRequest& request, const SearchInputs& inputs, Tally& tally,
                  const SearchHooks& hooks);

}  // namespace pmusim::review
