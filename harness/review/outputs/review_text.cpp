#include "harness/review/outputs/review_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>

#include "harness/report/prose.h"
#include "harness/search/results/summary.h"
#include "harness/support/strings.h"

namespace pmusim::review {
namespace {

std::size_t untested_lines(const PatchReview& review) {
  return std::ranges::count_if(review.untested,
                               [](const Untested& line) { return !line.file.empty(); });
}

std::string so_many(std::uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

// A line of source or of a compiler's message, with a space for each tab.
std::string source_text(std::string_view line) {
  std::string text(line);
  std::ranges::replace(text, '\t', ' ');
  return printable(text);
}

std::string failure_line(const PatchFailure& failure) {
  return fmt::format("{} on {}: {}", failure.check, failure.cpu, failure.message);
}

std::string replay_line(const PatchFailure& failure) {
  return failure.replay.empty() ? "" : fmt::format("    replay: {}\n", printable(failure.replay));
}

// A merge reads the report from a file.
std::string report_text(const PatchFailure& failure) {
  const std::string rule = std::string(kColumns, '-') + '\n';
  std::string text;
  for (std::string_view rest = failure.report; !rest.empty();) {
    text += printable(take_line(rest)) + '\n';
  }
  return text.empty() ? "" : fmt::format("\n{0}{1}{0}\n", rule, text);
}

std::string broke_text(const PatchReview& review) {
  constexpr std::size_t kMostReports = 3;
  std::string text;
  for (std::size_t index = 0; index < review.broke.size(); ++index) {
    const PatchFailure& failure = review.broke[index];
    text += index == kMostReports ? "  --json and --html have the reports of the rest:\n" : "";
    text += wrapped("  ", "Fails " + failure_line(failure), 4);
    text += replay_line(failure);
    text += index < kMostReports ? report_text(failure) : "";
  }
  return text;
}

std::string build_error_text(const PatchReview& review) {
  constexpr std::size_t kMostLines = 30;
  std::string text;
  std::string_view rest = trimmed(review.build_error);
  for (std::size_t count = 0; !rest.empty() && count < kMostLines; ++count) {
    text += fmt::format("    {}\n", source_text(take_line(rest)));
  }
  return text + (rest.empty() ? "" : "    (--json and --html have the rest)\n");
}

std::string untested_line_text(const Untested& line) {
  const std::string text = fmt::format("    {:>6} {} {}", line.line, line.deleted ? '-' : '+',
                                       source_text(trimmed(line.text)));
  return (width_of(text) > kColumns ? fitted(text, kColumns) : text) + '\n';
}

std::string untested_text(const PatchReview& review) {
  constexpr std::size_t kMostLines = 100;
  // After a failure, they are not what the reader is looking for.
  const std::size_t most = review.broke.empty() ? kMostLines : 0;
  std::string text;
  std::size_t shown = 0;
  for (const UntestedGroup& group : untested_groups(review)) {
    text += group.lines.empty() || shown < most ? wrapped("  ", group.heading, 4) : "";
    for (std::size_t index = 0; index < group.lines.size() && shown < most; ++index, ++shown) {
      text += untested_line_text(*group.lines[index]);
    }
  }
  const std::size_t hidden = untested_lines(review) - shown;
  return hidden == 0  ? text
         : shown == 0 ? text + "  --json and --html name the lines that never ran.\n"
                      : fmt::format("{}  And {}; --json and --html have all.\n", text,
                                    counted(hidden, "more line"));
}

std::string fixed_text(const PatchReview& review) {
  std::string text;
  for (const FixedScenario& scenario : review.fixed) {
    text += wrapped(
        "  ", fmt::format("{} no longer fails {}", scenario.name, fmt::join(scenario.checks, ", ")),
        4, {scenario.name});
  }
  return text;
}

std::string exposed_text(const PatchReview& review) {
  std::string text;
  for (const PatchFailure& failure : review.exposed) {
    text += wrapped("  ", "The base's own bug, not this patch's: " + failure_line(failure), 4);
    text += replay_line(failure);
  }
  return text;
}

// Why the verdict is what it is, in a line.
std::string verdict_reason(const PatchReview& review) {
  switch (review.verdict) {
    case PatchVerdict::broke:
      return failure_line(review.broke.at(0));
    case PatchVerdict::does_not_build:
      return std::string(split(trimmed(review.build_error), '\n').front());
    case PatchVerdict::not_tested:
      return untested_groups(review).at(0).heading;
    case PatchVerdict::fixed:
      return counted(review.fixed.size(), "scenario");
    default:
      return "";
  }
}

}  // namespace

std::string title_of(const PatchReview& review) {
  return std::string(
      trimmed(fmt::format("{}/{} {}", review.patch, review.patches, review.subject)));
}

std::string reason_text(const Untested& untested) {
  std::string reason = name_of(untested.reason);
  std::ranges::replace(reason, '-', ' ');
  return untested.why.empty()               ? reason
         : untested.why.starts_with(reason) ? untested.why
                                            : fmt::format("{}: {}", reason, untested.why);
}

std::vector<UntestedGroup> untested_groups(const PatchReview& review) {
  std::vector<UntestedGroup> groups;
  std::map<std::string, std::size_t> indexes;
  for (const Untested& line : review.untested) {
    const std::string heading =
        line.file.empty()
            ? reason_text(line)
            : fmt::format("{}{}{}, {}", line.file, line.function.empty() ? "" : ", in ",
                          line.function, reason_text(line));
    const auto [index, is_new] = indexes.emplace(heading, groups.size());
    if (is_new) {
      groups.push_back({heading});
    }
    if (!line.file.empty()) {
      groups[index->second].lines.push_back(&line);
    }
  }
  return groups;
}

std::string lines_text(const PatchReview& review) {
  if (const std::size_t untested = untested_lines(review); untested != 0) {
    return fmt::format("{} of {} with code never ran.", untested,
                       counted(std::max(review.changed_lines, untested), "changed line"));
  }
  const bool is_unfinished =
      std::ranges::count(review.untested, Gap::unfinished, &Untested::reason) != 0;
  if (is_unfinished || !review.build_error.empty()) {
    return "";
  }
  return review.changed_lines != 0
             ? fmt::format("Every changed line with code ran ({}).", review.changed_lines)
         : review.untested.empty() ? "No changed line has code."
                                   : "";
}

std::vector<std::string> effort_sentences(const PatchReview& review) {
  std::vector<std::string> sentences;
  if (!review.kernel.empty()) {
    sentences.push_back("Kernel: " + review.kernel);
  }
  for (const CpuEffort& effort : review.cpus) {
    sentences.push_back(fmt::format("On {}: {} and {} invented, in {}.", effort.cpu,
                                    so_many(effort.library_scenarios, "library scenario"),
                                    grouped(effort.scenarios),
                                    so_many(effort.schedules, "schedule")));
  }
  if (review.failed_before != 0) {
    sentences.push_back(fmt::format("{} failed in the same way without the patch.",
                                    so_many(review.failed_before, "run")));
  }
  if (!review.cpus.empty()) {
    const std::string share =
        review.shard.count == 1
            ? ""
            : fmt::format(", as shard {} of {}", review.shard.index, review.shard.count);
    sentences.push_back(fmt::format(
        "Searched for {:.1f} s with seed {}{}: a sample, not a proof. An invented scenario has at "
        "most 4 CPUs, 2 injections and 2 preemptions.",
        review.seconds, review.seed, share));
  }
  for (const std::string& note : review.notes) {
    sentences.push_back("note: " + note);
  }
  return sentences;
}

std::string review_text(const PatchReview& review) {
  std::string text = wrapped(upper_case(name_of(review.verdict)) + ' ', title_of(review), 2);
  text += broke_text(review) + build_error_text(review) + fixed_text(review);
  if (const std::string lines = lines_text(review); !lines.empty()) {
    text += wrapped("  ", lines, 4);
  }
  text += untested_text(review) + exposed_text(review);
  for (const std::string& sentence : effort_sentences(review)) {
    text += wrapped("  ", sentence, 4);
  }
  return text;
}

std::string series_summary(std::span<const PatchReview> reviews) {
  std::map<PatchVerdict, std::size_t> counts;
  for (const PatchReview& review : reviews) {
    ++counts[review.verdict];
  }
  std::vector<std::string> parts;
  std::ranges::transform(counts, std::back_inserter(parts), [](const auto& entry) {
    return fmt::format("{} {}", entry.second, name_of(entry.first));
  });
  const std::size_t patches = reviews.empty() ? 0 : reviews.front().patches;
  if (patches > reviews.size()) {
    parts.push_back(fmt::format("{} not reviewed", patches - reviews.size()));
  }
  return parts.empty() ? "No patch was reviewed"
                       : fmt::format("{} patch{}: {}", patches, patches == 1 ? "" : "es",
                                     fmt::join(parts, ", "));
}

Status status_of(std::span<const PatchReview> reviews) {
  const auto has = [&](PatchVerdict verdict) {
    return std::ranges::find(reviews, verdict, &PatchReview::verdict) != reviews.end();
  };
  const bool is_whole = !reviews.empty() && reviews.size() >= reviews.front().patches;
  return has(PatchVerdict::broke)                     ? Status::failed
         : has(PatchVerdict::does_not_build)          ? Status::no_kernel
         : has(PatchVerdict::not_tested) || !is_whole ? Status::inconclusive
                                                      : Status::passed;
}

exports::TestResult test_result(const PatchReview& review) {
  using Kind = exports::TestResult::Kind;
  const bool is_pass =
      review.verdict == PatchVerdict::clean || review.verdict == PatchVerdict::fixed;
  const Kind kind = is_pass                                 ? Kind::pass
                    : review.verdict == PatchVerdict::broke ? Kind::failure
                                                            : Kind::error;
  const std::string verdict = name_of(review.verdict);
  const std::string reason = verdict_reason(review);
  return {kind, title_of(review), reason.empty() ? verdict : fmt::format("{}: {}", verdict, reason),
          review_text(review), kind == Kind::error ? verdict : ""};
}

}  // namespace pmusim::review
