#include "harness/review/patch/findings.h"

#include <fmt/format.h>

#include <algorithm>

namespace pmusim::review {
namespace {

// A badly broken patch fails in dozens of ways, and nobody reads them all.
constexpr std::size_t kMostFailuresKept = 6;

void add_failures(std::vector<FoundFailure>& kept, const std::vector<FoundFailure>& later) {
  for (const FoundFailure& failure : later) {
    const auto like = std::ranges::find(kept, failure.cause, &FoundFailure::cause);
    if (like == kept.end() && kept.size() < kMostFailuresKept) {
      kept.push_back(failure);
    } else if (like != kept.end() && like->origin.empty() && failure.steps < like->steps) {
      *like = failure;
    }
  }
}

}  // namespace

void Findings::add(const Findings& later) {
  add_failures(broke, later.broke);
  add_failures(exposed, later.exposed);
  fixed.insert(fixed.end(), later.fixed.begin(), later.fixed.end());
  gaps.insert(later.gaps.begin(), later.gaps.end());
  notes.insert(notes.end(), later.notes.begin(), later.notes.end());
  failed_before += later.failed_before;
}

void Findings::note_missing_service(const std::string& name) {
  gaps.emplace(fmt::format("the patched kernel uses {}, which is not modelled", name),
               Gap::missing_service);
}

void Findings::note_unverified(const Violation& violation) {
  gaps.emplace(fmt::format("`{}` failed too late to tell whether the patch is to blame; give more "
                           "--time",
                           check_name(violation.check)),
               Gap::unverified);
}

}  // namespace pmusim::review
