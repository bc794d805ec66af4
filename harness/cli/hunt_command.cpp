#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "harness/cli/commands.h"
#include "harness/report/json_line.h"
#include "harness/report/prose.h"
#include "harness/scenario/profile/profile_loader.h"
#include "harness/search/coverage/coverage.h"
#include "harness/search/hunt/hunt.h"
#include "harness/search/results/summary.h"
#include "harness/support/strings.h"

namespace pmusim::cli {
namespace {

// Without a file to look in, the scenario itself is shown.
std::string failure_entry(const std::string& heading, const ReportedFailure& failure) {
  const std::string text =
      heading + wrapped("     ", printable(failure.check + ": " + failure.message), 5);
  return failure.file ? fmt::format("{}     {} in {}\n", text, counted(failure.steps, "step"),
                                    printable(*failure.file))
                      : fmt::format("{}\n{}\n", text, failure.scenario);
}

std::string attributed_text(const Attributed& attributed) {
  std::vector<std::pair<std::string, std::uint64_t>> rows(attributed.causes.begin(),
                                                          attributed.causes.end());
  std::ranges::stable_sort(rows, std::greater(), &decltype(rows)::value_type::second);
  rows.insert(
      rows.end(),
      {{"cured by the fixes together, but by none that was tried alone", attributed.all_fixes},
       {"explained by nothing known", attributed.unexplained},
       {"not tried, as look-alikes or for want of time", attributed.not_tried}});
  std::string text;
  std::uint64_t all = 0;
  std::uint64_t known = 0;
  for (const auto& [name, times] : rows) {
    all += times;
    known += attributed.causes.contains(name) ? times : 0;
    text += times == 0 ? "" : wrapped(fmt::format("  {:>7} ", grouped(times)), printable(name), 10);
  }
  return all == 0 ? ""
                  : fmt::format("  {} of {} failures ({}%) belong to {}:\n{}", grouped(known),
                                grouped(all), 100 * known / all,
                                counted(attributed.causes.size(), "known cause"), text);
}

// The total, and the commonest reasons.
std::string reasons_text(const CountsByReason& reasons, std::string_view what) {
  constexpr std::size_t kMostShown = 3;
  std::vector<std::pair<std::uint64_t, std::string>> sorted;
  std::uint64_t total = 0;
  for (const auto& [reason, runs] : reasons) {
    total += sorted.emplace_back(runs, reason).first;
  }
  std::ranges::sort(sorted, std::greater());
  std::string text = total == 0 ? "" : fmt::format("  {} {}:\n", grouped(total), what);
  for (std::size_t index = 0; index < std::min(sorted.size(), kMostShown); ++index) {
    text += wrapped(fmt::format("  {:>7} ", grouped(sorted[index].first)),
                    printable(sorted[index].second), 10);
  }
  return text + (sorted.size() > kMostShown ? "          (--json has the rest)\n" : "");
}

std::string count_text(std::uint64_t count, std::string_view what) {
  return count == 0 ? "" : wrapped("  ", fmt::format("{} {}", grouped(count), what), 4);
}

std::string hunt_text(const HuntResult& result) {
  std::string text;
  for (const Finding& finding : result.findings) {
    if (finding.is_new()) {
      text += failure_entry(wrapped("NEW  ", printable(finding.diagnosis.value().description()), 5),
                            finding);
    }
  }
  for (const ReportedFailure& failure : result.unverified) {
    text += failure_entry("UNVERIFIED  it may be an old bug\n", failure);
  }
  const auto found = std::ranges::count_if(result.findings, &Finding::is_new);
  text += wrapped(upper_case(verdict_name(result.verdict)) + " ",
                  fmt::format("hunt on {}, seed {}: {}", printable(result.cpu), result.seed,
                              found == 0 ? "no new failure" : counted(found, "new failure")),
                  2);
  text += result.reason ? wrapped("  ", printable(*result.reason), 4) : "";
  text += wrapped("  ", printable(result.kernel), 4);
  for (const std::string& note : result.notes) {
    text += wrapped("  note: ", note, 4);
  }
  text += wrapped("  ",
                  fmt::format("{} scenarios and {} schedules in {:.1f} s: a sample, not a proof",
                              grouped(result.scenarios), grouped(result.schedules), result.seconds),
                  4);
  return text + (result.attributed ? attributed_text(*result.attributed) : "") +
         count_text(result.unpatched_too, "failed on the unpatched kernel too") +
         count_text(result.coincidences, "failed by a coincidence of timing") +
         count_text(result.attributed ? 0 : result.look_alikes,
                    "failed like earlier ones, and were not shrunk") +
         reasons_text(result.refused, "were refused") +
         reasons_text(result.inconclusive, "were inconclusive") +
         coverage::coverage_text(result.coverage);
}

hunt::HuntRequest hunt_request_of(const Options& options) {
  constexpr double kUsualSeconds = 60;
  const std::vector<std::string> known = options.texts("known");
  hunt::HuntRequest request{
      .image = options.image,
      .known = {known.begin(), known.end()},
      .seed = options.number("seed").value_or(1),
      .scenarios = options.number("scenarios", 1),
      .seconds = options.seconds("time"),
      .shard = parse_shard({options.text("shard").value_or("1/1"), {"--shard"}}),
      .jobs = options.jobs,
      .fails_fast = options.has("fail-fast"),
      .out = options.text("out")};
  if (!request.scenarios && !request.seconds) {
    request.seconds = kUsualSeconds;
  }
  // Paths are absolute in a scenario whose final place is not known.
  const bool may_move = request.shard.count > 1 || (options.json && !request.out);
  request.reproducer_home = (may_move ? "/" : request.out.value_or(".")) / "failure.yaml";
  if (!options.cpu) {
    throw InputError("hunt needs --cpu NAME; see `pmusim list cpus`");
  }
  request.cpu = {.kind = Node::Kind::scalar, .place = {"--cpu"}, .text = *options.cpu};
  load_profile(request.cpu, {});
  if (!known.empty() && !options.image.patches.empty()) {
    throw InputError(
        "with --patch, what is new is decided by the unpatched kernel, not by --known");
  }
  return request;
}

Status perform_hunt(const Options& options) {
  hunt::HuntRequest request = hunt_request_of(options);
  request.on_progress = [shown = 0.0](const hunt::HuntProgress& now) mutable {
    constexpr double kSecondsBetweenLines = 5;
    if (now.seconds >= shown + kSecondsBetweenLines) {
      shown += kSecondsBetweenLines;
      print_progress(fmt::format("{:.0f} s, {} scenarios, {} schedules, {} new", now.seconds,
                                 grouped(now.scenarios), grouped(now.schedules),
                                 now.has_new_finding ? "something" : "nothing"));
    }
  };
  const HuntResult result = hunt::run_hunt(request);
  print_output(options.json ? json_line(to_json(result)) : hunt_text(result));
  return status_of(result.verdict);
}

}  // namespace

CommandInfo describe_hunt() {
  std::vector<OptionInfo> options = driver_options_and({
      {"cpu", "CPU", "the processor to invent scenarios for; required"},
      {"seed", "N", "which sequence of scenarios (default 1)"},
      {"time", "TIME", "stop after so long (default 60s, unless there is --scenarios)"},
      {"scenarios", "N", "stop after so many, with a result that no clock affects"},
      {"fail-fast", "", "stop at the first new failure"},
      {"out", "DIR", "write a shrunk scenario there for each new failure"},
      {"known", "DIR", "count the failures of the scenarios there as known; repeatable", true},
      {"shard", "K/N", "do the Kth of N shares of the hunt"},
  });
  // These are about a scenario of the user's.
  std::erase_if(options, [](const OptionInfo& option) {
    return option.name == "cflag" || option.name == "no-patch";
  });
  return {"hunt", "", "Invent scenarios and explore them", options, perform_hunt};
}

}  // namespace pmusim::cli
