#include <fmt/format.h>

#include <boost/json.hpp>

#include "harness/cli/commands.h"
#include "harness/cli/fresh_file.h"
#include "harness/report/json_line.h"
#include "harness/report/prose.h"
#include "harness/search/explore/summary.h"
#include "harness/search/shards/merge.h"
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
  for (const boost::json::value& note : merged.at("notes").as_array()) {
    text += wrapped("  note: ", printable(note.as_string()), 4);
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

boost::json::array unverified_in(const boost::json::object& merged) {
  return merged.contains("unverified") ? merged.at("unverified").as_array() : boost::json::array();
}

template <typename Failures>
void write_failures(const std::filesystem::path& folder, std::string_view stem,
                    const Failures& failures) {
  for (const boost::json::value& failure : failures) {
    std::filesystem::create_directories(folder);
    write_fresh_file(
        folder, [&](unsigned number) { return fmt::format("{}-{}.yaml", stem, number); },
        text_in(failure, "scenario"));
  }
}

Status merge(const Options& options) {
  const std::vector<std::filesystem::path> files(options.operands.begin(), options.operands.end());
  const boost::json::object merged = merge_shards(files);
  print_output(options.json ? json_line(merged) : merged_text(merged));
  if (options.has("out")) {
    write_failures(*options.text("out"), "failure", new_findings_in(merged));
    write_failures(*options.text("out"), "unverified", unverified_in(merged));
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
