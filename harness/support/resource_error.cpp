#include "harness/support/resource_error.h"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "harness/support/strings.h"

namespace pmusim {
namespace {

constexpr std::string_view kShortages[] = {
    "No space left on device",  "Disk quota exceeded",
    "File too large",           "File size limit exceeded",
    "Cannot allocate memory",   "memory exhausted",
    "out of memory allocating", "Killed signal terminated program"};

// GCC quotes source lines after a bar, and those are the patch's words.
bool quotes_source(std::string_view line) {
  const std::size_t first = line.find_first_not_of(" 0123456789");
  return first != std::string_view::npos && line[first] == '|';
}

}  // namespace

void check_for_shortage(const std::string& program, const CommandResult& result) {
  for (const int signal : {SIGKILL, SIGXFSZ}) {
    if (result.status == 128 + signal) {
      throw ResourceError(fmt::format("{}: {}", program, strsignal(signal)));
    }
  }
  // spatch reports a failure in one file, and still exits with 0.
  const std::string said = result.status == 0 ? result.errors : result.errors + result.output;
  for (const std::string_view line : split(said, '\n')) {
    const auto is_in_line = [&](std::string_view words) { return line.find(words) != line.npos; };
    if (std::ranges::any_of(kShortages, is_in_line) && !quotes_source(line) &&
        !is_in_line("#error") && !is_in_line("warning: ")) {
      throw ResourceError(fmt::format("{}: {}", program, trimmed(line)));
    }
  }
}

}  // namespace pmusim
