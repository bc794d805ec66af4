#include "harness/review/patch/review.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "harness/kernels/build_errors.h"
#include "harness/review/patch/library_cache.h"
#include "harness/review/patch/library_comparison.h"
#include "harness/review/patch/search.h"
#include "harness/review/patch/seeds.h"
#include "harness/review/series.h"
#include "harness/run/images.h"
#include "harness/scenario/profile/profile_loader.h"
#include "harness/support/hash.h"

namespace pmusim::review {
namespace {

using Step = ReviewProgress::Stage;

// The kernel after some of the patches.
struct Kernel {
  ImageRequest request;
  DriverImage image;
  std::optional<LibraryOutcomes> outcomes;  // once the library has run on it

  DriverImage resctrl_image() const {
    Scenario scenario;
    scenario.driver.text = "resctrl";
    return Images(request).get(scenario);
  }
};

// Only the patches after the `earlier` ones answer for the files outside the image.
Kernel build_kernel(ImageRequest request, const std::vector<std::string>& patches,
                    const std::vector<std::string>& earlier) {
  request.patches = patches;
  request.earlier_patches = earlier;
  return {request, Images(request).get({})};
}

std::string why_no_image(const kernels::ServicesError& error) {
  return "pmusim cannot make an image of the patched kernel: " + error.cause();
}

class SeriesReview {
 public:
  SeriesReview(const ReviewRequest& request, const ReviewListener& listener)
      : request_(request), listener_(listener) {
    for (const std::string& cpu : request.cpus) {
      if (std::ranges::count(cpus_, canonical_cpu(cpu)) == 0) {
        cpus_.push_back(canonical_cpu(cpu));
      }
    }
    library_ = load_library(request.library, cpus_);
    cpus_ = cpus_.empty() ? builtin_profiles() : cpus_;
  }

  void run() {
    const std::vector<Stage> stages = stages_of(request_.image.patches);
    base_ = build_kernel(request_.image, {}, {});
    for (const Stage& stage : std::span(stages).subspan(1)) {
      review_ = {.patch = stage.number,
                 .subject = stage.subject,
                 .patches = stage.last_number,
                 .kernel = base_.image.kernel,
                 .seed = request_.seed,
                 .identity = identity_of(base_.image, stage),
                 .shard = request_.shard};
      if (was_interrupted_) {
        review_.untested.push_back({{}, "", "", Gap::unfinished, "the review was interrupted"});
      } else if (std::optional<Kernel> patched = build(stage, stages[stage.number - 1])) {
        review_patch(*patched);
        base_ = std::move(*patched);
        base_number_ = stage.number;
      } else if (stage.number < stage.last_number) {
        take_as_base_if_it_runs(stage);
      }
      review_.verdict = verdict_of(review_);
      listener_.on_verdict(std::move(review_));
    }
  }

 private:
  std::string identity_of(const DriverImage& image, const Stage& stage) const {
    return Hash()
        .add(image.files.hash)
        .add(fmt::format("{} {} {} {} {} {} {}", stage.number, stage.subject, request_.seed,
                         request_.scenarios.value_or(0), request_.seconds.value_or(0),
                         request_.fails_fast, fmt::join(cpus_, " ")))
        .hex();
  }

  void tell(Step step) const {
    if (listener_.on_progress) {
      listener_.on_progress({review_, step});
    }
  }

  std::optional<Kernel> build(const Stage& stage, const Stage& previous) {
    tell(Step::building);
    try {
      Kernel patched = build_kernel(request_.image, stage.patches, previous.patches);
      review_.identity = identity_of(patched.image, stage);
      if (base_number_ + 1 < stage.number) {
        review_.notes.push_back(fmt::format(
            "patch {} could not be run, so this verdict is of patches {} to {} together",
            stage.number - 1, base_number_ + 1, stage.number));
      }
      return patched;
    } catch (const kernels::ServicesError& error) {
      review_.untested.push_back({{}, "", "", Gap::missing_service, why_no_image(error)});
    } catch (const BuildError& error) {
      review_.build_error = error.what();
    }
    return std::nullopt;
  }

  // A patch may have broken only a file that is not in the image.
  void take_as_base_if_it_runs(const Stage& stage) {
    if (!error_from([&] { base_ = build_kernel(request_.image, stage.patches, stage.patches); })) {
      base_number_ = stage.number;
    }
  }

  void review_patch(Kernel& patched) {
    LineAccount lines(request_.cpus.empty());
    Tally tally;
    const coverage::PatchMap patch = lines.add_images(base_.image, patched.image);
    tally.evidence.emplace_back();
    PatchImages images{base_.image.files, patched.image.files, patched.request};
    const bool has_same_code = kernels::have_same_code(images.before.elf, images.after.elf);
    const bool can_run = !has_same_code || std::ranges::any_of(patch.lines, [](const auto& line) {
      return !line.blocks.empty() || !line.base_blocks.empty();
    });
    if (lines.wants_resctrl()) {
      try_resctrl(patched, lines, tally);
    }
    if (can_run) {
      try_library(images, base_.outcomes, patched.outcomes, tally);
      const SearchInputs inputs{images, patch, cpus_,
                                choose_seeds(library_, patch, *base_.outcomes, *patched.outcomes),
                                request_.seed};
      search(inputs, has_same_code, lines, tally);
    }
    tally.write_to(review_, lines);
    review_.notes.insert(review_.notes.end(), tally.findings.notes.begin(),
                         tally.findings.notes.end());
    review_.changed_lines = lines.lines_with_code();
    review_.diff = lines.diff(tally.evidence);
    keep_failures(tally.findings.broke, patched);
  }

  void try_resctrl(const Kernel& patched, LineAccount& lines, Tally& tally) {
    DriverImage before;
    try {
      before = base_.resctrl_image();
    } catch (const BuildError&) {
      review_.notes.emplace_back("pmusim cannot build resctrl from this kernel");
      return;
    }
    try {
      const DriverImage after = patched.resctrl_image();
      lines.add_images(before, after);
      tally.evidence.emplace_back();
      std::optional<LibraryOutcomes> on_before;
      std::optional<LibraryOutcomes> on_after;
      PatchImages images{before.files, after.files, patched.request, true};
      try_library(images, on_before, on_after, tally);
      review_.notes.emplace_back(
          "resctrl runs in the library's scenarios alone; none is invented for it");
    } catch (const kernels::ServicesError& error) {
      tally.findings.gaps.emplace(why_no_image(error), Gap::missing_service);
    } catch (const BuildError& error) {
      review_.build_error = error.what();
    }
  }

  // A fix that the default kernel has already brings that kernel's bugs within reach.
  std::optional<DriverFiles> release_for_backport() {
    ImageRequest request = request_.image;
    request.kernel.reset();
    try {
      const DriverImage image = build_kernel(request, {}, {}).image;
      review_.notes.push_back(
          fmt::format("it fixes a bug that Linux {} does not have, so a failure that {} has too "
                      "counts as the base's",
                      image.release, image.release));
      return image.files;
    } catch (const BuildError&) {
      review_.notes.emplace_back(
          "the default kernel cannot be had, to tell which failures it has too");
      return std::nullopt;
    }
  }

  void try_library(PatchImages& images, std::optional<LibraryOutcomes>& before,
                   std::optional<LibraryOutcomes>& after, Tally& tally) {
    tell(Step::library);
    const LibraryJob job{library_, images.is_resctrl, request_.jobs};
    if (!before) {
      // Earlier patches of a series add to the library.
      const bool is_built_in = request_.library.empty() && base_number_ == 0;
      before = is_built_in ? kept_outcomes_on(images.before, job) : outcomes_on(images.before, job);
    }
    after = run_library(job, images.after);
    remember_anchors(library_, images.before, *before, *after);
    search_lost_anchors(job, images.after, *after);
    Findings findings = find_fixed_in_library(job, images, *before, *after);
    images.has_fixed_a_bug = !findings.fixed.empty();
    if (!images.is_resctrl && std::ranges::any_of(findings.fixed, [&](const FixedScenario& fixed) {
          return std::ranges::find(library_, fixed.name, &LibraryScenario::name)->passes_on_release;
        })) {
      images.release = release_for_backport();
    }
    findings.add(find_broken_in_library(job, images, *before, *after));

    // Every shard runs the library, and the first counts it.
    const bool counts = request_.shard.index == 1;
    findings.failed_before = counts ? findings.failed_before : 0;
    tally.findings.add(findings);
    for (std::size_t index = 0; index < library_.size(); ++index) {
      const LibraryOutcome& now = (*after)[index];
      const std::vector<coverage::Block>& old = (*before)[index].blocks;
      if (!now.blocks.empty()) {
        const std::string& cpu = library_[index].cpu;
        tally.add_evidence({{now.blocks.begin(), now.blocks.end()}, {old.begin(), old.end()}}, cpu,
                           images.is_resctrl);
        tally.efforts[cpu].library_scenarios += counts ? 1 : 0;
        tally.efforts[cpu].schedules += counts ? now.schedules : 0;
      }
    }
  }

  // Where the machine code is the same, no scenario can tell the kernels apart, and all that is
  // left to show is that the changed lines run.
  void search(const SearchInputs& inputs, bool has_same_code, const LineAccount& lines,
              Tally& tally) {
    const auto has_run_all = [&] {
      const std::vector<Untested> untested = lines.untested(tally.evidence);
      const auto has_booted = [&](const std::string& cpu) {
        return !tally.evidence_by_cpu[cpu].ran.empty();
      };
      return untested.empty() ||
             (std::ranges::all_of(cpus_, has_booted) &&
              std::ranges::count(untested, Gap::not_reached, &Untested::reason) == 0);
    };
    const auto has_enough = [&] {
      return (request_.fails_fast && !tally.findings.broke.empty()) ||
             (has_same_code && has_run_all());
    };
    const auto on_moment = [&](const SearchMoment& now) {
      if (now.has_new_sum) {
        tally.write_to(review_, lines);
      }
      review_.seconds = now.seconds;
      review_.verdict = now.has_blamed ? PatchVerdict::broke : review_.verdict;
      tell(Step::searching);
    };
    on_moment({.has_new_sum = true});
    if (!has_enough()) {
      was_interrupted_ = !search_patch(request_, inputs, tally, {has_enough, on_moment});
    }
    if (has_same_code) {
      review_.notes.emplace_back(
          "the machine code is the same as before, so the search was only for the changed lines");
    }
  }

  // A later patch that mends one of these has fixed something.
  void keep_failures(const std::vector<FoundFailure>& failures, Kernel& patched) {
    for (const FoundFailure& failure : failures) {
      library_.insert(
          library_.begin(),
          scenario_of_failure(fmt::format("{} of patch {}", failure.cause, review_.patch),
                              failure.scenario));
      patched.outcomes.reset();
    }
  }

  const ReviewRequest& request_;
  const ReviewListener& listener_;
  std::vector<std::string> cpus_;
  Library library_;
  Kernel base_;
  std::size_t base_number_ = 0;  // of its last patch
  PatchReview review_;
  bool was_interrupted_ = false;
};

}  // namespace

void run_review(const ReviewRequest& request, const ReviewListener& listener) {
  SeriesReview(request, listener).run();
}

}  // namespace pmusim::review
