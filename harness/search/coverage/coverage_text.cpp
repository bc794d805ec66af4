#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "harness/search/coverage/coverage.h"
#include "harness/search/coverage/summary.h"
#include "harness/support/strings.h"

namespace pmusim::coverage {
namespace {

constexpr std::size_t kTextColumns = 72;
constexpr std::size_t kMostLinesListed = 20;

std::string cut_line(std::string text) {
  std::ranges::replace(text, '\t', ' ');
  text = printable(text);
  return fmt::format("{:.{}}", text, kTextColumns) == text
             ? text + '\n'
             : fmt::format("{:.{}}...\n", text, kTextColumns - 3);
}

std::string share(std::size_t lines, std::size_t not_run) {
  return fmt::format("{}%", lines == 0 ? 0 : (lines - not_run) * 100 / lines);
}

std::string files_text(const Summary& summary, Detail detail) {
  std::size_t lines = 0;
  std::size_t not_run = 0;
  std::string table;
  for (const auto& [path, file] : summary.files) {
    lines += file.lines;
    not_run += file.not_run.size();
    table += cut_line(fmt::format("  {:<36} {:>5} of {:>5} {:>4}", path,
                                  file.lines - file.not_run.size(), file.lines,
                                  share(file.lines, file.not_run.size())));
  }
  return fmt::format("Ran {} of the driver's {} lines outside start-up code ({}).\n{}",
                     lines - not_run, lines, share(lines, not_run),
                     detail == Detail::files ? table : "");
}

std::string lines_not_run_text(const std::set<LineNotRun>& not_run) {
  std::string text;
  std::string heading;
  std::size_t listed = 0;
  for (const LineNotRun& line : not_run) {
    if (listed++ == kMostLinesListed) {
      return text +
             fmt::format("  and {} more, which --json lists\n", not_run.size() - kMostLinesListed);
    }
    const std::string place = line.file + (line.function.empty() ? "" : ", " + line.function);
    if (std::exchange(heading, place) != place) {
      text += cut_line("  " + place);
    }
    text += cut_line(fmt::format("  {:>6}  {}{}", line.line,
                                 line.deletion ? "(beside a deletion) " : "", line.text));
  }
  return text;
}

std::string patch_text(const PatchSummary& patch) {
  std::string text;
  if (patch.lines == 0) {
    text = "The patches change no line that has code.\n";
  } else if (patch.not_run.empty()) {
    text = fmt::format("Every changed line that has code ran ({}).\n", patch.lines);
  } else {
    text = fmt::format("{} of the {} changed lines that have code never ran:\n{}",
                       patch.not_run.size(), patch.lines, lines_not_run_text(patch.not_run));
  }
  if (patch.lines_without_code > 0) {
    text +=
        fmt::format("Changed lines without code in this build: {}.\n", patch.lines_without_code);
  }
  if (!patch.files_left_out.empty()) {
    text += "Patched, but no part of the driver under test:\n";
  }
  for (const std::string& path : patch.files_left_out) {
    text += cut_line("  " + path);
  }
  return text;
}

}  // namespace

std::string coverage_text(const boost::json::object& coverage, Detail detail) {
  if (coverage.empty()) {
    return {};
  }
  const Summary summary = read_summary(coverage);
  return files_text(summary, detail) + (summary.patch ? patch_text(*summary.patch) : "");
}

}  // namespace pmusim::coverage
