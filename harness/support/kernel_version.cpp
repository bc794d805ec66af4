#include "harness/support/kernel_version.h"

#include <fmt/core.h>

#include <charconv>

#include "harness/support/strings.h"

namespace pmusim {
namespace {

// Takes any of the words off the start of the text.
bool take_any(std::string_view& text, std::initializer_list<std::string_view> words) {
  for (const std::string_view word : words) {
    if (text.starts_with(word)) {
      text.remove_prefix(word.size());
      return true;
    }
  }
  return false;
}

bool take_version_number(std::string_view& text, unsigned& number) {
  const auto parsed = std::from_chars(text.begin(), text.end(), number);
  text.remove_prefix(parsed.ptr - text.begin());
  return parsed.ec == std::errc();
}

}  // namespace

std::string KernelVersion::series() const {
  return fmt::format("{}.{}", version, patchlevel);
}

std::string KernelVersion::name() const {
  return series() + (sublevel ? fmt::format(".{}", *sublevel) : "") +
         (candidate != 0 ? fmt::format("-rc{}", candidate) : "");
}

bool KernelVersion::includes(const KernelVersion& release) const {
  return series() == release.series() && candidate == release.candidate &&
         (!sublevel || sublevel == release.sublevel.value_or(0));
}

std::optional<KernelVersion> parse_kernel_version(std::string_view text) {
  const std::string lower = lower_case(trimmed(text));
  std::string_view rest = lower;
  take_any(rest, {"linux-source-", "linux-", "linux ", "linux"});
  take_any(rest, {"v"});
  KernelVersion parsed;
  bool is_valid = take_version_number(rest, parsed.version) && take_any(rest, {"."}) &&
                  take_version_number(rest, parsed.patchlevel);
  if (is_valid && (rest == ".y" || rest == ".x")) {
    return parsed;
  }
  if (is_valid && take_any(rest, {"."})) {
    is_valid = take_version_number(rest, parsed.sublevel.emplace());
  }
  if (is_valid && take_any(rest, {"-rc", "~rc", "rc"})) {
    is_valid = take_version_number(rest, parsed.candidate) && parsed.candidate != 0;
    parsed.sublevel = parsed.sublevel.value_or(0);
  }
  return is_valid && rest.empty() ? std::optional(parsed) : std::nullopt;
}

}  // namespace pmusim
