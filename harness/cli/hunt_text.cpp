#include "harness/cli/hunt_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/json/value.hpp>
#include <set>
#include <vector>

#include "harness/cli/hunt_json.h"
#include "harness/report/prose.h"
#include "harness/search/coverage/coverage.h"
#include "harness/search/explore/summary.h"
#include "harness/support/strings.h"

namespace pmusim::cli {
namespace {

std::string hunt_string(const boost::json::value& json, std::string_view key) {
  return printable(json.at(key).as_string());
}

std::uint64_t hunt_number(const boost::json::value& json, std::string_view key) {
  return json.at(key).to_number<std::uint64_t>();
}

// Without a file to look in, the scenario itself is shown.
std::string failure_entry(const std::string& heading, const boost::json::value& finding) {
  std::string text = heading + wrapped("     ",
                                       fmt::format("{}: {}", hunt_string(finding, "check"),
                                                   hunt_string(finding, "message")),
                                       5);
  if (finding.as_object().contains("file")) {
    return text + fmt::format("     {} in {}\n", counted(hunt_number(finding, "steps"), "step"),
                              hunt_string(finding, "file"));
  }
  return fmt::format("{}\n{}\n", text, std::string_view(finding.at("scenario").as_string()));
}

std::string known_findings_text(const boost::json::array& findings) {
  std::set<std::string> names;
  for (const boost::json::value& finding : findings) {
    if (!is_new_finding(finding)) {
      names.insert(hunt_string(finding, "known"));
    }
  }
  return names.empty() ? ""
                       : wrapped("  ",
                                 fmt::format("Met {}: {}", counted(names.size(), "known finding"),
                                             fmt::join(names, ", ")),
                                 4);
}

// The total, and the commonest reasons.
std::string reasons_text(const boost::json::object& reasons, std::string_view what) {
  constexpr std::size_t kMostShown = 3;
  std::vector<std::pair<std::uint64_t, std::string>> sorted;
  std::uint64_t total = 0;
  for (const auto& reason : reasons) {
    total += sorted.emplace_back(reason.value().to_number<std::uint64_t>(), reason.key()).first;
  }
  std::ranges::sort(sorted, std::greater());
  std::string text = total == 0 ? "" : fmt::format("  {} {}:\n", grouped(total), what);
  for (std::size_t index = 0; index < std::min(sorted.size(), kMostShown); ++index) {
    text += wrapped(fmt::format("  {:>7} ", grouped(sorted[index].first)),
                    printable(sorted[index].second), 10);
  }
  return text + (sorted.size() > kMostShown ? "          (--json has the rest)\n" : "");
}

std::string count_text(const boost::json::value& result, std::string_view key,
                       std::string_view what) {
  const std::uint64_t count = hunt_number(result, key);
  return count == 0 ? "" : wrapped("  ", fmt::format("{} {}", grouped(count), what), 4);
}

}  // namespace

std::string hunt_text(const boost::json::object& result) {
  const boost::json::value json = result;
  const boost::json::array& findings = result.at("findings").as_array();
  std::string text;
  for (const boost::json::value& finding : findings) {
    if (is_new_finding(finding)) {
      text += failure_entry(
          wrapped("NEW  ", hunt_string(finding.at("diagnosis"), "description"), 5), finding);
    }
  }
  for (const boost::json::value& failure : result.at("unverified").as_array()) {
    text += failure_entry("UNVERIFIED  it may be an old bug\n", failure);
  }
  const auto found = std::ranges::count_if(findings, is_new_finding);
  text += wrapped(
      upper_case(hunt_string(json, "verdict")) + " ",
      fmt::format("hunt on {}, seed {}: {}", hunt_string(json, "cpu"), hunt_number(json, "seed"),
                  found == 0 ? "no new failure" : counted(found, "new failure")),
      2);
  text += result.contains("reason") ? wrapped("  ", hunt_string(json, "reason"), 4) : "";
  text += wrapped("  ", hunt_string(json, "kernel"), 4);
  for (const boost::json::value& note : result.at("notes").as_array()) {
    text += wrapped("  note: ", note.as_string().c_str(), 4);
  }
  text += wrapped(
      "  ",
      fmt::format("{} scenarios and {} schedules in {:.1f} s: a sample, not a proof",
                  grouped(hunt_number(json, "scenarios")), grouped(hunt_number(json, "schedules")),
                  result.at("seconds").to_number<double>()),
      4);
  return text + known_findings_text(findings) +
         count_text(json, "unpatched_too", "failed on the unpatched kernel too") +
         count_text(json, "coincidences", "failed by a coincidence of timing") +
         count_text(json, "look_alikes", "failed like earlier ones, and were not shrunk") +
         reasons_text(result.at("refused").as_object(), "were refused") +
         reasons_text(result.at("inconclusive").as_object(), "were inconclusive") +
         coverage::coverage_text(result.at("coverage").as_object());
}

}  // namespace pmusim::cli
