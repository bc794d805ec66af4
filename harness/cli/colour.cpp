#include "harness/cli/colour.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <utility>

#include "harness/support/strings.h"

namespace pmusim::cli {
namespace {

constexpr std::string_view kRed = "31";
constexpr std::string_view kGreen = "32";
constexpr std::string_view kCyan = "36";

constexpr std::pair<std::string_view, std::string_view> kVerdictColours[] = {
    {"PASS ", "1;32"},  {"ok   ", kGreen},  {"FAIL ", "1;31"},         {"KNOWN ", "1;33"},
    {"NEW  ", "1;31"},  {"SKIP ", "1;33"},  {"INCONCLUSIVE ", "1;33"}, {"CLEAN ", "1;32"},
    {"FIXED ", "1;32"}, {"BROKE ", "1;31"}, {"NOT-TESTED ", "1;33"},   {"DOES-NOT-BUILD ", "1;31"},
};

std::string painted(std::string_view colour, std::string_view text) {
  return fmt::format("\x1b[{}m{}\x1b[0m", colour, text);
}

std::string coloured_change(std::string_view line) {
  return line.starts_with(' ') ? std::string(line)
                               : painted(line.starts_with('-')   ? kRed
                                         : line.starts_with('+') ? kGreen
                                                                 : kCyan,
                                         line);
}

std::string coloured_line(std::string_view line) {
  for (const auto& [start, colour] : kVerdictColours) {
    if (line.starts_with(start)) {
      const std::string_view word = trimmed(start);
      return painted(colour, word) + std::string(line.substr(word.size()));
    }
  }
  return line.starts_with('>') ? painted(kRed, line) : std::string(line);
}

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

bool wants_colour() {
  return isatty(STDOUT_FILENO) != 0 && variable("NO_COLOR").empty() && !variable("TERM").empty() &&
         variable("TERM") != "dumb";
}

std::string coloured(std::string_view text) {
  std::vector<std::string> lines;
  bool is_in_diff = false;
  for (const std::string_view line : split(text, '\n')) {
    is_in_diff = line.starts_with("@@ -") || (is_in_diff && line.find_first_of(" +-") == 0);
    lines.push_back(is_in_diff ? coloured_change(line) : coloured_line(line));
  }
  return fmt::format("{}", fmt::join(lines, "\n"));
}

}  // namespace pmusim::cli
