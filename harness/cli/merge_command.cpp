#include <fmt/format.h>

#include <boost/json.hpp>

#include "harness/campaign/merge.h"
#include "harness/campaign/summary.h"
#include "harness/cli/commands.h"
#include "harness/report/json_line.h"
#include "harness/report/prose.h"
#include "harness/support/files.h"
#include "harness/support/strings.h"

namespace pmusim::cli {
namespace {

std::string text_in(const boost::json::value& object, std::string_view key) {
  const boost::json::value* value = object.as_object().if_contains(key);
  return value != nullptr && value->is_string() ? std::string(value->as_string()) : "";
}

std::vector<boost::json::value> new_findings_in(const boost::json::object& merged) {
  std::vector<boost::json::value> findings;
  std::ranges::copy_if(
      merged.at("findings").as_array(), std::back_inserter(findings),
      [](const boost::json::value& finding) { return text_in(finding, "known").empty(); });
  return findings;
}

std::string merged_text(const boost::json::object& merged) {
  const std::size_t shards = merged.at("shards").at("merged").to_number<std::size_t>();
  std::string text =
      wrapped(upper_case(text_in(merged, "verdict")) + ' ',
              printable(fmt::format("{} of {} {}", counted(shards, "shard"),
                                    shards > 0 ? text_in(merged, "search") : "a search",
                                    text_in(merged, "file"))),
              2);
  if (merged.contains("reason")) {
    text += wrapped("  ", printable(text_in(merged, "reason")), 4);
  }
  for (const boost::json::value& finding : merged.at("findings").as_array()) {
    const std::string known = text_in(finding, "known");
    text += wrapped("  ",
                    printable(known.empty() ? fmt::format("{}: {}", text_in(finding, "check"),
                                                          text_in(finding, "message"))
                                            : "known: " + known),
                    4);
  }
  return text + '\n' + search_summary(merged);
}

void write_findings(const std::filesystem::path& folder,
                    const std::vector<boost::json::value>& findings) {
  unsigned number = 0;
  for (const boost::json::value& finding : findings) {
    std::filesystem::create_directories(folder);
    std::filesystem::path file;
    const std::string scenario = text_in(finding, "scenario");
    do {
      file = folder / fmt::format("failure-{}.yaml", ++number);
    } while (std::filesystem::exists(file) && read_file(file) != scenario);
    write_file(file, scenario);
  }
}

Status merge(const Options& options) {
  const std::vector<std::filesystem::path> files(options.operands.begin(), options.operands.end());
  const boost::json::object merged = merge_shards(files);
  print({.output = options.json ? json_line(merged) : merged_text(merged)});
  if (options.has("out")) {
    write_findings(*options.text("out"), new_findings_in(merged));
  }
  const std::string verdict = text_in(merged, "verdict");
  return verdict == "pass"   ? Status::passed
         : verdict == "fail" ? Status::failed
                             : Status::inconclusive;
}

}  // namespace

CommandInfo describe_merge() {
  return {"merge",
          "FILE...",
          "Unite what the shards of an `explore` or a `hunt` printed with --json",
          {{"out", "DIR", "write a shrunk scenario for each distinct failure"},
           {"json", "", "print one JSON object"}},
          merge};
}

}  // namespace pmusim::cli
