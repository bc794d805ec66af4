#include "harness/search/recheck/blame.h"

#include <algorithm>
#include <utility>

#include "harness/search/recheck/wording.h"

namespace pmusim::recheck {

Blame::Blame(const Testbed& testbed, OtherKernel& base, ShouldStop stops_shrinking,
             ShouldStop stops_comparing, Unmasking unmasking)
    : testbed_(testbed),
      base_(base),
      stops_shrinking_(std::move(stops_shrinking)),
      stops_comparing_(std::move(stops_comparing)),
      unmasking_(unmasking) {}

std::optional<Ruling> Blame::find_excuse(const Failure& failure, Depth depth, bool is_fragile) {
  Query query{make_portable(failure.run, testbed_), wording_of(failure.violation), depth,
              is_fragile};
  // What a scenario expects of an injection need hold only near its anchor.
  if (failure.violation.check == Check::expect && !query.portable.routes.empty()) {
    query.depth = std::min(depth, Depth::nearby);
  }
  const Answer before = base_.search_for(query);
  if (before.fails_in_place || !before.stop.empty()) {
    return Ruling::old;
  }
  if (before.is_found ||
      (unmasking_.release != nullptr && unmasking_.release->search_for(query).is_found)) {
    return Ruling::exposed;
  }
  return std::nullopt;
}

// A call that only the base refuses is no excuse, as the patch may be what makes it valid.
bool Blame::fails_alike_before(const Failure& failure) {
  const OtherKernel::Echo echo = base_.run(failure.run);
  return echo.fails || (echo.is_refused && failure.violation.check == Check::expect);
}

Ruling Blame::glance(const Failure& failure) {
  if (const std::optional<Ruling> excuse = find_excuse(failure, Depth::nearby)) {
    return *excuse;
  }
  return robustness_of(failure.run, wording_of(failure.violation), testbed_, stops_comparing_) ==
                 Robustness::coincidence
             ? Ruling::coincidence
             : Ruling::new_failure;
}

Ruling Blame::rule_on(const Failure& failure) {
  if (fails_alike_before(failure)) {
    return Ruling::old;
  }
  const Robustness robustness =
      robustness_of(failure.run, wording_of(failure.violation), testbed_, stops_comparing_);
  if (robustness == Robustness::coincidence) {
    return Ruling::coincidence;
  }
  return find_excuse(failure, Depth::thorough, robustness == Robustness::fragile)
      .value_or(Ruling::new_failure);
}

// Shrinking can slide from the patch's bug into an old one that looks the same. If the base is
// clear of the failure as it was found, it is shrunk again, with every step checked. The dearest
// check is only for a failure that no luck of timing can explain.
Blame::Verdict Blame::judge(const Failure& failure) {
  Verdict verdict;
  for (const std::optional<Depth> heed :
       {std::optional<Depth>(), {Depth::every_point}, {Depth::thorough}}) {
    const std::function<bool(const Run&)> is_not_the_bases = [&](const Run& smaller) {
      return !find_excuse({smaller, failure.violation}, *heed);
    };
    Shrunk shrunk =
        shrink_failure(failure, testbed_, stops_shrinking_, heed ? is_not_the_bases : nullptr);
    if (shrunk.was_stopped && !shrunk.is_minimal) {
      verdict = {rule_on(failure), unshrunk(failure, testbed_.driver)};
      if (verdict.ruling == Ruling::new_failure) {
        throw OutOfTime{};
      }
      break;
    }
    const Ruling ruling = rule_on(failure_in(shrunk));
    verdict = {ruling, std::move(shrunk)};
    if (ruling == Ruling::old && unmasking_.has_fixed_a_bug) {
      verdict.ruling = Ruling::exposed;
    }
    if (ruling == Ruling::new_failure || unmasking_.has_fixed_a_bug || heed == Depth::thorough ||
        (heed ? robustness_of(failure.run, wording_of(failure.violation), testbed_,
                              stops_comparing_) != Robustness::robust
              : rule_on(failure) != Ruling::new_failure)) {
      break;
    }
  }
  return verdict;
}

}  // namespace pmusim::recheck
