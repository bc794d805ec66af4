#include "harness/cli/review_printer.h"

#include <fmt/format.h>

#include <utility>

#include "harness/report/exports/junit.h"
#include "harness/report/exports/ktap.h"
#include "harness/report/json_line.h"
#include "harness/review/output_paths.h"
#include "harness/review/outputs/review_page.h"
#include "harness/review/outputs/review_text.h"
#include "harness/support/files.h"
#include "harness/support/strings.h"

namespace pmusim::cli {

ReviewPrinter::ReviewPrinter(const Options& options, const ImageRequest& image,
                             const std::vector<ScenarioPath>& scenarios)
    : options_(options), page_(options.text("html")) {
  if (options.json && options.has("ktap")) {
    throw InputError("--json and --ktap both go to standard output; choose one");
  }
  // It comes first, so that the other outputs can lie in it.
  if (const std::optional<std::string> out = options.text("out")) {
    if (out->empty()) {
      throw InputError("--out needs the name of a folder");
    }
    review::prepare_folder(*out);
  }
  if (page_ && review::names_folder(*page_)) {
    review::prepare_folder(*page_);
    *page_ /= "review.html";
  }
  std::vector<review::PlannedOutput> files;
  if (page_) {
    files.push_back({"html", *page_});
  }
  if (const std::optional<std::string> junit = options.text("junit")) {
    files.push_back({"junit", *junit});
  }
  review::check_outputs({.files = scenarios, .image = image}, files);
}

void ReviewPrinter::add_test(exports::TestResult result, std::size_t tests) {
  tests_.results.push_back(std::move(result));
  if (options_.has("ktap")) {
    const std::size_t number = tests_.results.size();
    print_output((number == 1 ? exports::ktap_plan(tests) : "") +
                 exports::ktap_test(number, {tests_.name, {tests_.results.back()}}));
  }
}

void ReviewPrinter::print(review::PatchReview review) {
  const review::PatchReview& kept = reviews_.emplace_back(std::move(review));
  add_test(test_result(kept), kept.patches);
  if (!options_.has("ktap")) {
    print_output(options_.json ? json_line(to_json(kept)) : review_text(kept) + '\n');
  }
}

void ReviewPrinter::try_writing(const std::function<void()>& write) {
  if (const std::optional<CaughtError> error = error_from(write)) {
    print_errors(error->line());
    has_lost_a_file_ = true;
  }
}

Status ReviewPrinter::finish(const std::optional<CaughtError>& error) {
  const std::string message = error ? error->line() : "";
  print_errors(message);
  // A CI system must not take the patches that are left for passed.
  const std::size_t patches = reviews_.empty() ? 1 : reviews_.front().patches;
  while (tests_.results.size() < patches) {
    add_test(
        {exports::TestResult::Kind::error,
         reviews_.empty() ? "the series" : fmt::format("{}/{}", tests_.results.size() + 1, patches),
         fmt::format("not reviewed{}{}", error ? ": " : "", split(message, '\n').front()), message,
         "not reviewed"},
        patches);
  }
  if (const std::optional<std::string> junit = options_.text("junit")) {
    try_writing([&] { write_file(*junit, exports::junit_xml({&tests_, 1})); });
  }
  if (page_) {
    try_writing([&] { write_file(*page_, review::review_page(reviews_, message)); });
  }
  if (!options_.json && !reviews_.empty()) {
    print_output((options_.has("ktap") ? "# " : "") + review::series_summary(reviews_) + '\n');
  }
  const Status of_verdicts = review::status_of(reviews_);
  const Status of_error = error ? status_of(*error) : Status::passed;
  if (has_lost_a_file_ || of_error >= Status::bad_patch) {
    return Status::bad_input;
  }
  return of_error == Status::no_kernel && of_verdicts != Status::failed ? of_error : of_verdicts;
}

}  // namespace pmusim::cli
