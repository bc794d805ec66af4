#include <utility>

#include "harness/cli/commands.h"
#include "harness/cli/review_printer.h"
#include "harness/cli/review_progress.h"
#include "harness/review/outputs/failure_folder.h"
#include "harness/review/patch/review.h"
#include "harness/run/uncommitted.h"
#include "harness/scenario/profile/profile_loader.h"

namespace pmusim::cli {
namespace {

review::ReviewRequest review_request_of(const Options& options) {
  constexpr double kUsualSeconds = 60;
  const std::vector<std::string> library = options.texts("library");
  review::ReviewRequest request{
      .image = options.image,
      .cpus = options.texts("cpu"),
      .library = {library.begin(), library.end()},
      .seed = options.number("seed").value_or(1),
      .scenarios = options.number("scenarios", 1),
      .seconds = options.seconds("time"),
      .shard = parse_shard({options.text("shard").value_or("1/1"), {"--shard"}}),
      .jobs = options.jobs,
      .fails_fast = options.has("fail-fast")};
  if (!request.scenarios && !request.seconds) {
    request.seconds = kUsualSeconds;
  }
  for (const std::string& cpu : request.cpus) {
    load_profile({.kind = Node::Kind::scalar, .place = {"--cpu"}, .text = cpu}, {});
  }
  return request;
}

std::vector<ScenarioPath> users_library(const Options& options) {
  std::vector<ScenarioPath> files = find_scenarios(options.texts("library"));
  for (const ScenarioPath& file : files) {
    if (file.error) {
      file.error->raise();
    }
  }
  return files;
}

Status perform_review(const Options& options) {
  review::ReviewRequest request = review_request_of(options);
  const std::vector<ScenarioPath> library = users_library(options);
  request.image = with_uncommitted_changes(request.image);
  ReviewPrinter printer(options, request.image, library);
  const review::FailureFolder folder(options.program, options.text("out"), request.image);
  ProgressLine progress;
  const review::ReviewListener listener{
      .on_progress = [&](const review::ReviewProgress& now) { progress.show(now); },
      .on_verdict =
          [&](review::PatchReview patch) {
            progress.clear();
            printer.try_writing([&] { folder.store(patch); });
            printer.try_writing([&] { folder.replay(patch, options.has("html")); });
            printer.print(std::move(patch));
          }};
  const std::optional<CaughtError> error = error_from([&] { run_review(request, listener); });
  progress.clear();
  return printer.finish(error);
}

}  // namespace

CommandInfo describe_review() {
  std::vector<OptionInfo> options = driver_options_and({
      {"time", "TIME", "search so long for each patch (default 60s, unless there is --scenarios)"},
      {"scenarios", "N", "invent so many for each patch, with a result that no clock affects"},
      {"seed", "N", "which sequence of scenarios (default 1)"},
      {"cpu", "CPU", "run on this processor (default those that reach the change); repeatable",
       true},
      {"library", "PATH", "also run these scenarios of your own; repeatable", true},
      {"fail-fast", "", "end a patch's search at its first new failure"},
      {"out", "DIR", "write each failure's shrunk scenario there (default in the cache)"},
      {"shard", "K/N", "do the Kth of N shares of the review"},
      {"ktap", "", "print the verdicts as KTAP"},
      {"junit", "FILE", "write the verdicts as JUnit XML"},
      {"html", "FILE", "write a web page with each diff and failure; or a folder"},
  });
  // These are about a scenario of the user's.
  std::erase_if(options, [](const OptionInfo& option) {
    return option.name == "cflag" || option.name == "no-patch" || option.name == "bisect";
  });
  return {"review", "[PATCH...]",
          "Give a verdict on each patch; with none, on the uncommitted changes", options,
          perform_review};
}

}  // namespace pmusim::cli
