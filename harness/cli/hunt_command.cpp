#include <fmt/format.h>

#include <boost/json.hpp>
#include <chrono>
#include <utility>

#include "harness/cli/commands.h"
#include "harness/cli/hunt_files.h"
#include "harness/cli/hunt_json.h"
#include "harness/cli/hunt_rounds.h"
#include "harness/cli/hunt_text.h"
#include "harness/report/json_line.h"
#include "harness/run/images.h"
#include "harness/scenario/profile/profile_loader.h"
#include "harness/search/coverage/coverage.h"
#include "harness/search/explore/summary.h"
#include "harness/search/shards/hunt_doubt.h"
#include "harness/support/hash.h"

namespace pmusim::cli {
namespace {

HuntPlan hunt_plan_of(const Options& options) {
  constexpr double kUsualSeconds = 60;
  HuntPlan plan{.seed = options.number("seed").value_or(1),
                .scenarios = options.number("scenarios", 1),
                .seconds = options.seconds("time"),
                .jobs = options.jobs,
                .fails_fast = options.has("fail-fast"),
                .out = options.text("out"),
                .overrides = {options.image.kernel, options.image.patches}};
  if (!plan.scenarios && !plan.seconds) {
    plan.seconds = kUsualSeconds;
  }
  if (const std::optional<std::string> shard = options.text("shard")) {
    plan.shard = parse_shard({*shard, {"--shard"}});
  }
  plan.wants_absolute_paths = plan.shard.count > 1 || (options.json && !plan.out);
  return plan;
}

Node hunted_cpu(const Options& options) {
  if (!options.cpu) {
    throw InputError("hunt needs --cpu NAME; see `pmusim list cpus`");
  }
  Node cpu{.kind = Node::Kind::scalar, .place = {"--cpu"}, .text = *options.cpu};
  load_profile(cpu, {});
  return cpu;
}

std::optional<DriverFiles> unpatched_files(Options options) {
  if (std::exchange(options.image.patches, {}).empty()) {
    return std::nullopt;
  }
  return Images(options.image).get({}).files;
}

std::optional<std::string> why_in_doubt(const HuntPlan& plan, const HuntTotals& totals) {
  if (!totals.losses.empty()) {
    return fmt::format("{}", fmt::join(totals.losses, "; "));
  }
  if (totals.was_interrupted) {
    return "it was interrupted";
  }
  // With few --scenarios, a shard may rightly have none.
  if (totals.sum.at("scenarios") == 0 &&
      hunt::round_of(plan.shard.index - 1, plan.scenarios).scenarios > 0) {
    return "the time was over before a scenario had run";
  }
  return why_hunt_proves_nothing(totals.sum);
}

// A kernel of pmusim's own series is its own base, while a tree may hold any change.
bool is_stock_kernel(const Options& options) {
  std::error_code ignored;
  return options.image.patches.empty() &&
         !(options.image.kernel && std::filesystem::exists(*options.image.kernel, ignored));
}

boost::json::object hunt_result(const HuntPlan& plan, const std::string& cpu,
                                const DriverImage& image, const HuntTotals& totals,
                                Driver& driver) {
  boost::json::array violations;
  for (const boost::json::value& finding : totals.sum.at("findings").as_array()) {
    if (is_new_finding(finding)) {
      violations.push_back(finding.at("violation"));
    }
  }
  const std::optional<std::string> doubt =
      image.why_untested ? image.why_untested : why_in_doubt(plan, totals);
  const std::string identity = fmt::format("{} {} {} {}", plan.seed, plan.scenarios.value_or(0),
                                           plan.seconds.value_or(0), plan.fails_fast);
  boost::json::object result{
      {"search", "hunt"},
      {"format", kSearchResultFormat},
      {"identity", Hash().add(image.files.hash).add(cpu).add(identity).hex()},
      {"shard", {{"index", plan.shard.index}, {"count", plan.shard.count}}},
      {"verdict", !violations.empty() ? "fail"
                  : doubt             ? "inconclusive"
                                      : "pass"},
      {"cpu", cpu},
      {"seed", plan.seed},
      {"kernel", image.kernel},
      {"patches", boost::json::value_from(image.patches)},
      {"seconds", totals.seconds},
      {"complete", false},
      {"interrupted", totals.was_interrupted},
      {"notes", boost::json::value_from(image.caveats)},
      {"violations", violations}};
  if (doubt) {
    result["reason"] = *doubt;
  }
  result.insert(totals.sum.begin(), totals.sum.end());
  result["coverage"] =
      coverage::coverage_json(driver, std::vector(totals.blocks.begin(), totals.blocks.end()));
  return result;
}

Status perform_hunt(const Options& options) {
  HuntPlan plan = hunt_plan_of(options);
  const Node cpu = hunted_cpu(options);
  if (options.has("known") && !options.image.patches.empty()) {
    throw InputError(
        "with --patch, what is new is decided by the unpatched kernel, not by --known");
  }
  const std::vector<std::string> folders = options.texts("known");
  causes::KnownFindings known(std::vector<std::filesystem::path>(folders.begin(), folders.end()));
  std::optional<HuntFiles> files;
  if (plan.out) {
    files.emplace(*plan.out);
  }
  Images images(options.image);
  const DriverImage& image = images.get({});
  if (image.why_untested) {
    plan.scenarios = 0;
  }
  std::optional<DriverFiles> unpatched = unpatched_files(options);
  const auto started = std::chrono::steady_clock::now();
  hunt::Grounds grounds(cpu, image.files, std::move(unpatched), std::move(known));

  HuntTotals totals = run_rounds(grounds, plan, started, [&](const HuntTotals& so_far) {
    if (files) {
      files->keep_so_far(so_far.sum);
    }
  });
  if (files) {
    files->publish(totals.sum);
  }
  if (is_stock_kernel(options)) {
    totals.sum["not_modelled"].emplace_object();
  }
  const boost::json::object result = hunt_result(plan, cpu.text, image, totals, grounds.driver());
  print_output(options.json ? json_line(result) : hunt_text(result));
  return result.at("verdict") == "fail"   ? Status::failed
         : result.at("verdict") == "pass" ? Status::passed
                                          : Status::inconclusive;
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
