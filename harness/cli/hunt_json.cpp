#include "harness/cli/hunt_json.h"

#include <algorithm>
#include <boost/json/value_from.hpp>

#include "harness/report/run_report.h"
#include "harness/scenario/scenario_reader.h"

namespace pmusim::cli {
namespace {

boost::json::object finding_json(const std::string& cause, const hunt::Finding& finding,
                                 const HuntPlan& plan, const DebugInfo& debug_info) {
  const Shrunk& shrunk = finding.shrunk;
  const std::filesystem::path file = plan.out.value_or(".") / (cause + ".yaml");
  const Setup setup(read_scenario(shrunk.document, shrunk.file));
  boost::json::object json{
      {"cause", cause},
      {"known", finding.known ? boost::json::value(*finding.known) : nullptr},
      {"check", check_name(shrunk.violation.check)},
      {"message", shrunk.violation.message},
      {"times", finding.times},
      {"steps", shrunk.steps},
      {"scenario", reproducer_text(shrunk, plan.overrides, file)},
      {"violation",
       outcome_json(setup, {.violations = {shrunk.violation}}, {}, debug_info)["violations"].at(
           0)}};
  if (plan.out && !finding.known) {
    json["file"] = file.string();
  }
  return json;
}

void add_number(boost::json::value& sum, const boost::json::value& more) {
  sum = (sum.is_null() ? 0 : sum.to_number<std::uint64_t>()) + more.to_number<std::uint64_t>();
}

void add_finding(boost::json::array& sum, const boost::json::value& finding) {
  auto* known = std::ranges::find_if(
      sum, [&](const boost::json::value& old) { return old.at("cause") == finding.at("cause"); });
  if (known == sum.end()) {
    sum.push_back(finding);
    return;
  }
  boost::json::value times = known->at("times");
  add_number(times, finding.at("times"));
  if (finding.at("steps").to_number<std::uint64_t>() <
      known->at("steps").to_number<std::uint64_t>()) {
    *known = finding;
  }
  known->at("times") = times;
}

}  // namespace

boost::json::object haul_json(const hunt::Haul& haul, const HuntPlan& plan,
                              const DebugInfo& debug_info) {
  boost::json::array findings;
  for (const auto& [cause, finding] : haul.findings) {
    findings.push_back(finding_json(cause, finding, plan, debug_info));
  }
  return {{"scenarios", haul.scenarios},
          {"schedules", haul.schedules},
          {"unpatched_too", haul.unpatched_too},
          {"look_alikes", haul.look_alikes},
          {"refused", boost::json::value_from(haul.refused)},
          {"inconclusive", boost::json::value_from(haul.inconclusive)},
          {"findings", std::move(findings)}};
}

void add_haul(boost::json::object& sum, const boost::json::object& haul) {
  for (const char* key : {"scenarios", "schedules", "unpatched_too", "look_alikes"}) {
    add_number(sum[key], haul.at(key));
  }
  for (const char* key : {"refused", "inconclusive"}) {
    for (const auto& entry : haul.at(key).as_object()) {
      add_number(sum[key].as_object()[entry.key()], entry.value());
    }
  }
  for (const boost::json::value& finding : haul.at("findings").as_array()) {
    add_finding(sum["findings"].as_array(), finding);
  }
}

bool is_new_finding(const boost::json::value& finding) {
  return finding.at("known").is_null();
}

}  // namespace pmusim::cli
