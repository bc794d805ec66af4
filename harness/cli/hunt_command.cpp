#include <fmt/format.h>

#include <boost/json.hpp>
#include <map>
#include <utility>

#include "harness/campaign/summary.h"
#include "harness/cli/commands.h"
#include "harness/cli/hunt_json.h"
#include "harness/cli/hunt_rounds.h"
#include "harness/cli/hunt_text.h"
#include "harness/cli/images.h"
#include "harness/coverage/coverage.h"
#include "harness/profile/profile_loader.h"
#include "harness/report/json_line.h"
#include "harness/support/descriptor.h"
#include "harness/support/files.h"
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
                .overrides = {options.kernel, options.patches}};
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

// Now, and not after an hour's search.
void make_out_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error || access(folder.c_str(), W_OK) != 0) {
    throw InputError({folder.string()}, "cannot write into this folder: " +
                                            (error ? error.message() : last_system_error()));
  }
}

std::optional<DriverFiles> unpatched_files(Options options) {
  if (std::exchange(options.patches, {}).empty()) {
    return std::nullopt;
  }
  return Images(options).get({}).files;
}

std::optional<std::string> why_in_doubt(const HuntTotals& totals) {
  std::uint64_t refused = 0;
  for (const auto& reason : totals.sum.at("refused").as_object()) {
    refused += reason.value().to_number<std::uint64_t>();
  }
  const auto scenarios = totals.sum.at("scenarios").to_number<std::uint64_t>();
  if (!totals.losses.empty()) {
    return fmt::format("{}", fmt::join(totals.losses, "; "));
  }
  if (totals.was_interrupted) {
    return "it was interrupted";
  }
  if (refused > scenarios / 2) {
    return "the kernel refused most scenarios";
  }
  return std::nullopt;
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
  const std::optional<std::string> doubt = why_in_doubt(totals);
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
  const HuntPlan plan = hunt_plan_of(options);
  const Node cpu = hunted_cpu(options);
  if (options.has("known") && !options.patches.empty()) {
    throw InputError(
        "with --patch, what is new is decided by the unpatched kernel, not by --known");
  }
  const std::vector<std::string> folders = options.texts("known");
  causes::KnownFindings known(std::vector<std::filesystem::path>(folders.begin(), folders.end()));
  if (plan.out) {
    make_out_folder(*plan.out);
  }
  Images images(options);
  const DriverImage& image = images.get({});
  hunt::Grounds grounds(cpu, image.files, unpatched_files(options), std::move(known));

  std::map<std::string, std::string> written;
  const HuntTotals totals = run_rounds(grounds, plan, [&](const HuntTotals& so_far) {
    for (const boost::json::value& finding : so_far.sum.at("findings").as_array()) {
      const std::string cause(finding.at("cause").as_string());
      const std::string text(finding.at("scenario").as_string());
      if (plan.out && is_new_finding(finding) && std::exchange(written[cause], text) != text) {
        write_file(plan.file_for(cause), text);
      }
    }
  });
  const boost::json::object result = hunt_result(plan, cpu.text, image, totals, grounds.driver());
  print({.output = options.json ? json_line(result) : hunt_text(result)});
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
