#include "harness/search/shards/hunt_doubt.h"

#include <fmt/format.h>

#include <boost/json.hpp>

#include "harness/report/prose.h"

namespace pmusim {
namespace {

constexpr std::string_view kNotModelled = "not modelled";

struct Reasons {
  std::uint64_t runs = 0;
  std::string commonest;
};

Reasons reasons_in(const boost::json::value& counts, std::string_view prefix = "") {
  Reasons reasons;
  std::uint64_t most = 0;
  for (const auto& entry : counts.as_object()) {
    const auto runs = entry.value().to_number<std::uint64_t>();
    if (std::string_view(entry.key()).starts_with(prefix)) {
      reasons.runs += runs;
      reasons.commonest = runs > most ? std::string(entry.key()) : reasons.commonest;
      most = std::max(most, runs);
    }
  }
  return reasons;
}

// The first release did not ask the unpatched kernel, so nothing excuses its stops under a patch.
Reasons unexcused_stops(const boost::json::object& result) {
  if (const boost::json::value* own = result.if_contains("not_modelled")) {
    return reasons_in(*own);
  }
  return result.at("patches").as_array().empty()
             ? Reasons{}
             : reasons_in(result.at("inconclusive"), kNotModelled);
}

}  // namespace

std::optional<std::string> why_hunt_proves_nothing(const boost::json::object& result) {
  const auto scenarios = result.at("scenarios").to_number<std::uint64_t>();
  const auto schedules = result.at("schedules").to_number<std::uint64_t>();
  if (const Reasons stops = unexcused_stops(result); stops.runs > 0) {
    return fmt::format("the code under test stopped {} at {}", counted(stops.runs, "run"),
                       stops.commonest);
  }
  if (const boost::json::value* unverified = result.if_contains("unverified");
      unverified != nullptr && !unverified->as_array().empty()) {
    return fmt::format("the hunt ended before it could tell whether {} new",
                       unverified->as_array().size() == 1 ? "a failure is" : "some failures are");
  }
  if (reasons_in(result.at("refused")).runs > scenarios / 2) {
    return "the kernel refused most scenarios";
  }
  for (const auto& [prefix, one_in] :
       {std::pair(kNotModelled, 4U), std::pair(std::string_view(), 2U)}) {
    const Reasons stops = reasons_in(result.at("inconclusive"), prefix);
    if (stops.runs * one_in > schedules) {
      return fmt::format("{} of {} stopped early, most often with: {}", stops.runs,
                         counted(schedules, "run"), stops.commonest);
    }
  }
  return std::nullopt;
}

}  // namespace pmusim
