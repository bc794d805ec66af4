#include "harness/review/outputs/failure_folder.h"

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

#include "harness/kernels/cache.h"
#include "harness/report/provenance.h"
#include "harness/review/batch.h"
#include "harness/review/output_paths.h"
#include "harness/review/outputs/reply.h"
#include "harness/review/outputs/reproducer_file.h"
#include "harness/search/results/fresh_file.h"
#include "harness/support/files.h"
#include "harness/support/hash.h"
#include "harness/support/process.h"

namespace pmusim::review {
namespace {

constexpr std::size_t kFailuresKept = 512;

std::string command_line(std::vector<std::string> words) {
  for (std::string& word : words) {
    word = shell_quoted(word);
  }
  return fmt::format("{}", fmt::join(words, " "));
}

}  // namespace

FailureFolder::FailureFolder(const std::string& program, const std::optional<std::string>& out,
                             const ImageRequest& image)
    : program_(
          program.find('/') == std::string::npos
              ? program
              : std::filesystem::weakly_canonical(std::filesystem::absolute(program)).string()),
      image_{.trusts_patches = image.trusts_patches, .jobs = image.jobs} {
  if (out) {
    prepare_folder(*out);
    out_ = std::filesystem::canonical(*out);
  }
}

std::filesystem::path FailureFolder::folder_for(const PatchReview& review,
                                                const PatchFailure& failure) const {
  if (out_) {
    return *out_;
  }
  const std::filesystem::path reviews = kernels::cache_directory() / "reviews";
  kernels::prune_folder(reviews, kFailuresKept);
  return reviews / Hash().add(review.identity).add(failure.scenario).hex().substr(0, 8);
}

void FailureFolder::store(const PatchReview& review, PatchFailure& failure,
                          const std::string& stem) const {
  const std::filesystem::path folder = folder_for(review, failure);
  prepare_folder(folder);
  const auto name = [&](unsigned number) {
    return number == 1 ? stem + ".yaml" : fmt::format("{}-{}.yaml", stem, number);
  };
  const std::string file = write_fresh_file(
      folder, name,
      with_patches_copied(failure.scenario, folder, fmt::format("patch{}", review.patch)));
  failure.file = file;
  failure.replay = command_line(replay_command(program_, image_, file, std::nullopt));
}

void FailureFolder::store(PatchReview& review) const {
  for (PatchFailure& failure : review.broke) {
    store(review, failure, fmt::format("patch{}-{}", review.patch, failure.cause));
  }
  for (PatchFailure& failure : review.exposed) {
    store(review, failure, fmt::format("patch{}-exposed-{}", review.patch, failure.cause));
  }
}

std::string FailureFolder::run(PatchFailure& failure, bool wants_timeline) const {
  if (!failure.file) {
    throw std::runtime_error("it has no file");
  }
  BatchRequest request{
      .program = program_, .files = find_scenarios({*failure.file}, false), .image = image_};
  const TemporaryDirectory scratch;
  const std::filesystem::path page = scratch.path() / "timeline.html";
  if (wants_timeline) {
    request.exports.push_back({exports::Format::html, page});
  }
  RunResult result;
  run_batch(request, [&](RunResult own) { result = std::move(own); });
  if (result.verdict != Verdict::fail) {
    throw std::runtime_error(result.verdict == Verdict::pass ? "it passed"
                                                             : result.summary + result.errors);
  }
  failure.timeline = std::filesystem::exists(page) ? read_file(page) : "";
  return result.report;
}

void FailureFolder::replay(PatchReview& review, bool wants_timelines) const {
  for (std::vector<PatchFailure>* failures : {&review.broke, &review.exposed}) {
    for (PatchFailure& failure : *failures) {
      std::string report;
      if (const auto error = error_from([&] { report = run(failure, wants_timelines); })) {
        review.notes.push_back(fmt::format("the scenario that fails {} could not be replayed: {}",
                                           failure.check, error->what()));
      }
      failure.report = reply_text(review, failure, failures == &review.broke, report);
    }
  }
}

}  // namespace pmusim::review
