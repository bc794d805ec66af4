#include <fmt/format.h>

#include <utility>

#include "harness/cli/commands.h"
#include "harness/cli/review_printer.h"
#include "harness/report/json_line.h"
#include "harness/report/prose.h"
#include "harness/review/outputs/failure_folder.h"
#include "harness/review/results/merge.h"
#include "harness/search/results/summary.h"
#include "harness/search/shards/merge.h"
#include "harness/support/strings.h"

namespace pmusim::cli {
namespace {

std::string merged_text(const SearchResult& merged) {
  const std::size_t shards = merged.shards.value().merged;
  std::string text =
      wrapped(upper_case(verdict_name(merged.verdict)) + ' ',
              printable(fmt::format("{} of {} {}", counted(shards, "shard"),
                                    merged.search.value_or("a search"), merged.file.value_or(""))),
              2);
  text += merged.reason ? wrapped("  ", printable(*merged.reason), 4) : "";
  for (const std::string& note : merged.notes.value()) {
    text += wrapped("  note: ", printable(note), 4);
  }
  for (const Finding& finding : merged.findings) {
    const std::optional<std::string> known = finding.known_as();
    text += wrapped(
        "  ", printable(known ? "known: " + *known : finding.check + ": " + finding.message), 4);
  }
  return text + '\n' + search_summary(merged);
}

Status merge_review(const Options& options, const std::vector<StoredResults>& files) {
  std::vector<review::PatchReview> reviews = review::merge_reviews(files);
  ReviewPrinter printer(options, {}, {});
  std::optional<review::FailureFolder> folder;
  if (options.has("out")) {
    folder.emplace(options.program, options.text("out"), ImageRequest());
  }
  for (review::PatchReview& patch : reviews) {
    if (folder) {
      printer.try_writing([&] { folder->store(patch); });
    }
    printer.print(std::move(patch));
  }
  return printer.finish(std::nullopt);
}

Status merge(const Options& options) {
  const std::vector<StoredResults> files = read_results(options.operands);
  if (review::holds_a_review(files)) {
    return merge_review(options, files);
  }
  const SearchResult merged = merge_shards(files);
  print_output(options.json ? json_line(to_json(merged)) : merged_text(merged));
  if (const std::optional<std::string> out = options.text("out")) {
    write_failures(merged, *out);
  }
  return status_of(merged.verdict);
}

}  // namespace

CommandInfo describe_merge() {
  return {"merge",
          "FILE...",
          "Unite what the shards of a `review`, an `explore` or a `hunt` printed with --json",
          {{"out", "DIR", "write a shrunk scenario for each distinct failure"},
           {"json", "", "print one JSON object; of a review, one for each patch"}},
          merge};
}

}  // namespace pmusim::cli
