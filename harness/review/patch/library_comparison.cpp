#include "harness/review/patch/library_comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <stdexcept>
#include <utility>

#include "harness/search/recheck/blame.h"
#include "harness/search/recheck/wording.h"

namespace pmusim::review {
namespace {

using recheck::Failure;
using State = LibraryOutcome::State;

// More would add nothing to the verdict, and each takes up to a few seconds.
constexpr std::size_t kMostBlamed = 3;
constexpr std::size_t kMostFixed = 20;

// The failures of `own` whose check and event do not fail in `other`.
std::vector<Failure> failures_only_in(const LibraryOutcome& own, const LibraryOutcome& other,
                                      const LibraryScenario& scenario) {
  std::vector<Failure> failures = own.failures;
  std::erase_if(failures, [&](const Failure& failure) {
    const Violation& violation = failure.violation;
    return (violation.check == Check::expect && scenario.ignores_expect) ||
           std::ranges::any_of(other.failures, [&](const Failure& old) {
             return old.violation.check == violation.check &&
                    old.violation.event == violation.event;
           });
  });
  return failures;
}

const Failure& most_telling(const std::vector<Failure>& failures) {
  std::vector<Violation> violations;
  violations.reserve(failures.size());
  for (const Failure& failure : failures) {
    violations.push_back(failure.violation);
  }
  return failures[&violation_to_keep(violations) - violations.data()];
}

class LibraryComparison {
 public:
  LibraryComparison(const LibraryJob& job, const PatchImages& images, const LibraryOutcomes& before,
                    const LibraryOutcomes& after)
      : job_(job), images_(images), before_(before), after_(after) {}

  Findings fixed() const {
    std::vector<std::size_t> passing;
    for (std::size_t index = 0; index < job_.library.size(); ++index) {
      if (!has_lost_ground(index) && after_[index].failures.empty() &&
          !old_failures(index).empty()) {
        passing.push_back(index);
      }
    }
    return in_workers(&LibraryComparison::find_fixed, passing);
  }

  Findings broken() const {
    Findings findings;
    std::vector<std::size_t> failing;
    for (std::size_t index = 0; index < job_.library.size(); ++index) {
      if (!new_failures(index).empty()) {
        failing.push_back(index);
      } else if (!after_[index].failures.empty()) {
        ++findings.failed_before;
      } else if (has_lost_ground(index)) {
        note_lost_scenario(index, findings);
      }
    }
    findings.add(in_workers(&LibraryComparison::find_broken, failing));
    return findings;
  }

 private:
  using Finder = Findings (LibraryComparison::*)(unsigned, const std::vector<std::size_t>&) const;

  Findings in_workers(Finder find, const std::vector<std::size_t>& indexes) const {
    Findings findings;
    TaskQueue<Findings> queue(job_.jobs);
    for (const auto& group : by_machine_size(job_.library, indexes)) {
      queue.add(
          "the scenario library", [&] { return (this->*find)(group.first, group.second); },
          [&](OrError<Findings> found) { findings.add(value_or_raise(std::move(found))); });
    }
    queue.finish();
    return findings;
  }

  std::vector<Failure> new_failures(std::size_t index) const {
    return failures_only_in(after_[index], before_[index], job_.library[index]);
  }

  std::vector<Failure> old_failures(std::size_t index) const {
    return failures_only_in(before_[index], after_[index], job_.library[index]);
  }

  // A run goes on without an event whose PMU is gone, and then says nothing of that event.
  bool has_lost_ground(std::size_t index) const {
    const auto is_whole = [](const LibraryOutcome& outcome) {
      return recheck::unmodelled_in(outcome.reason).empty();
    };
    return after_[index].state != State::judged ||
           (is_whole(before_[index]) && !is_whole(after_[index]));
  }

  // A scenario that had a verdict before the patch, and has none after it, is a gap in the
  // evidence.
  void note_lost_scenario(std::size_t index, Findings& findings) const {
    const LibraryOutcome& now = after_[index];
    if (before_[index].state != State::judged) {
      return;
    }
    if (const std::string lacking = recheck::unmodelled_in(now.reason); !lacking.empty()) {
      findings.note_missing_service(lacking);
    } else if (now.state != State::not_run &&
               std::ranges::none_of(findings.gaps, [&](const auto& gap) {
                 return gap.first.ends_with(now.reason);
               })) {
      findings.gaps.emplace(
          fmt::format("{} no longer comes to a verdict: {}", job_.library[index].name, now.reason),
          Gap::unfinished);
    }
  }

  Findings find_broken(unsigned machine_size, const std::vector<std::size_t>& indexes) const {
    using recheck::Ruling;
    KernelPair kernels(images_, machine_size);
    recheck::Blame blame(kernels.patched, kernels.base, {}, {}, kernels.unmasking());
    Findings findings;
    std::set<std::string> blamed;
    for (const std::size_t index : indexes) {
      const LibraryScenario& scenario = job_.library[index];
      const std::vector<Failure> failures = new_failures(index);
      const Failure& failure = most_telling(failures);
      const std::string wording = recheck::wording_of(failure.violation);
      const bool is_expect = failure.violation.check == Check::expect;
      if (blamed.size() >= kMostBlamed || blamed.contains(wording) ||
          (is_expect && !blamed.empty())) {
        continue;
      }
      // Where the base fails in another way, only a smaller scenario can tell the two apart.
      recheck::Blame::Verdict verdict{
          before_[index].failures.empty() ? blame.glance(failure) : Ruling::new_failure,
          recheck::unshrunk(failure, kernels.driver)};
      if (verdict.ruling == Ruling::new_failure) {
        verdict = blame.judge(failure);
      }
      if (verdict.ruling == Ruling::new_failure) {
        blamed.insert(wording);
        findings.add({.broke = {kernels.describe(verdict.shrunk, scenario.cpu, scenario.name)}});
      } else if (verdict.ruling == Ruling::exposed && !is_expect) {
        findings.add({.exposed = {kernels.describe(verdict.shrunk, scenario.cpu, scenario.name)}});
      }
    }
    return findings;
  }

  static bool is_cured(const Failure& failure, KernelPair& kernels) {
    const std::string wording = recheck::wording_of(failure.violation);
    // No search can show that a coincidence is gone.
    const recheck::Robustness robustness = kernels.base.robustness_of(failure.run, wording);
    const std::optional<recheck::PortableRun> portable = kernels.base.make_portable(failure.run);
    return robustness != recheck::Robustness::coincidence && portable &&
           recheck::search_for({*portable, wording, recheck::Depth::thorough,
                                robustness == recheck::Robustness::fragile},
                               kernels.patched)
               .is_cured();
  }

  Findings find_fixed(unsigned machine_size, const std::vector<std::size_t>& indexes) const {
    KernelPair kernels(images_, machine_size);
    Findings findings;
    for (const std::size_t index : indexes) {
      if (findings.fixed.size() == kMostFixed) {
        findings.notes.push_back(fmt::format(
            "more scenarios pass now, but only the first {} were confirmed", kMostFixed));
        break;
      }
      const std::vector<Failure> failures = old_failures(index);
      if (is_cured(most_telling(failures), kernels)) {
        std::set<std::string> checks;
        for (const Failure& failure : failures) {
          checks.emplace(check_name(failure.violation.check));
        }
        findings.fixed.push_back({job_.library[index].name, {checks.begin(), checks.end()}});
      }
    }
    return findings;
  }

  const LibraryJob& job_;
  const PatchImages& images_;
  const LibraryOutcomes& before_;
  const LibraryOutcomes& after_;
};

}  // namespace

Findings find_fixed_in_library(const LibraryJob& job, const PatchImages& images,
                               const LibraryOutcomes& before, const LibraryOutcomes& after) {
  return LibraryComparison(job, images, before, after).fixed();
}

Findings find_broken_in_library(const LibraryJob& job, const PatchImages& images,
                                const LibraryOutcomes& before, const LibraryOutcomes& after) {
  return LibraryComparison(job, images, before, after).broken();
}

}  // namespace pmusim::review
