#include "harness/cli/hunt_json.h"

#include <algorithm>
#include <boost/json/value_from.hpp>

#include "harness/report/run_report.h"
#include "harness/scenario/scenario_reader.h"

namespace pmusim::cli {
namespace {

boost::json::object finding_json(const hunt::Finding& finding, const HuntPlan& plan,
                                 const DebugInfo& debug_info) {
  const Shrunk& shrunk = finding.shrunk;
  const std::string cause = finding.known.value_or(finding.cause.key());
  const Setup setup(read_scenario(shrunk.document, shrunk.file));
  return {{"cause", cause},
          {"known", finding.known ? boost::json::value(*finding.known) : nullptr},
          {"check", check_name(shrunk.violation.check)},
          {"message", shrunk.violation.message},
          {"diagnosis", causes::cause_json(finding.cause)},
          {"times", finding.times},
          {"steps", shrunk.steps},
          {"scenario", reproducer_text(shrunk, plan.overrides, plan.scenario_home(), debug_info)},
          {"violation",
           outcome_json(setup, {.violations = {shrunk.violation}}, {}, debug_info)["violations"].at(
               0)}};
}

void add_number(boost::json::value& sum, const boost::json::value& more) {
  sum = (sum.is_null() ? 0 : sum.to_number<std::uint64_t>()) + more.to_number<std::uint64_t>();
}

bool is_same_finding(const boost::json::value& one, const boost::json::value& other) {
  return one.at("known") == other.at("known") &&
         (!is_new_finding(one) || causes::same_cause(causes::read_cause(one.at("diagnosis")),
                                                     causes::read_cause(other.at("diagnosis"))));
}

// A finding keeps its first name, and takes the smallest scenario.
void add_finding(boost::json::array& sum, const boost::json::value& finding) {
  auto* old = std::ranges::find_if(
      sum, [&](const boost::json::value& each) { return is_same_finding(each, finding); });
  if (old == sum.end()) {
    sum.push_back(finding);
    return;
  }
  add_number(old->at("times"), finding.at("times"));
  if (finding.at("steps").to_number<std::uint64_t>() <
      old->at("steps").to_number<std::uint64_t>()) {
    for (const char* key : {"check", "message", "steps", "scenario", "violation"}) {
      old->at(key) = finding.at(key);
    }
  }
}

}  // namespace

boost::json::object haul_json(const hunt::Haul& haul, const HuntPlan& plan,
                              const DebugInfo& debug_info) {
  boost::json::array findings;
  for (const hunt::Finding& finding : haul.findings) {
    findings.push_back(finding_json(finding, plan, debug_info));
  }
  boost::json::array unverified;
  for (const Shrunk& failure : haul.unverified) {
    unverified.push_back(
        {{"check", check_name(failure.violation.check)},
         {"message", failure.violation.message},
         {"steps", failure.steps},
         {"scenario", reproducer_text(failure, plan.overrides, plan.scenario_home(), debug_info)}});
  }
  return {{"scenarios", haul.scenarios},
          {"schedules", haul.schedules},
          {"unpatched_too", haul.unpatched_too},
          {"coincidences", haul.coincidences},
          {"look_alikes", haul.look_alikes},
          {"refused", boost::json::value_from(haul.refused)},
          {"inconclusive", boost::json::value_from(haul.inconclusive)},
          {"not_modelled", boost::json::value_from(haul.not_modelled)},
          {"unverified", std::move(unverified)},
          {"findings", std::move(findings)}};
}

void add_haul(boost::json::object& sum, const boost::json::object& haul) {
  for (const char* key :
       {"scenarios", "schedules", "unpatched_too", "coincidences", "look_alikes"}) {
    add_number(sum[key], haul.at(key));
  }
  for (const char* key : {"refused", "inconclusive", "not_modelled"}) {
    for (const auto& entry : haul.at(key).as_object()) {
      add_number(sum[key].as_object()[entry.key()], entry.value());
    }
  }
  for (const boost::json::value& finding : haul.at("findings").as_array()) {
    add_finding(sum["findings"].as_array(), finding);
  }
  for (const boost::json::value& failure : haul.at("unverified").as_array()) {
    sum["unverified"].as_array().push_back(failure);
  }
}

bool is_new_finding(const boost::json::value& finding) {
  return finding.at("known").is_null();
}

}  // namespace pmusim::cli
