#include "harness/support/stand_ins.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>

#include "harness/support/strings.h"

namespace pmusim {
namespace {

struct StandIn {
  std::string_view text;
  std::string_view name;
};

constexpr auto kInvisibleStandIns = std::to_array<StandIn>({
    {kNoBreakSpace, "no-break space"},
    {"\u00ad", "soft hyphen"},
    {"\u2009", "thin space"},
    {"\u200b", "zero-width space"},
    {"\u200e", "left-to-right mark"},
    {"\u202f", "narrow no-break space"},
    {"\u2060", "word joiner"},
    {"\u3000", "ideographic space"},
    {"\ufeff", "byte order mark"},
});

constexpr auto kVisibleStandIns = std::to_array<StandIn>({
    {"\u2018", "a curly quote"},
    {"\u2019", "a curly quote"},
    {"\u201c", "a curly quote"},
    {"\u201d", "a curly quote"},
    {"\u201e", "a curly quote"},
    {"\u2010", "a typeset hyphen"},
    {"\u2011", "a no-break hyphen"},
    {"\u2013", "a long dash"},
    {"\u2014", "a long dash"},
    {"\u2212", "a typeset minus"},
    {"\u2022", "a bullet"},
    {"\u2026", "an ellipsis"},
    {"\uff0c", "a full-width comma"},
    {"\uff1a", "a full-width colon"},
});

}  // namespace

bool is_ascii(std::string_view text) {
  return std::none_of(text.begin(), text.end(), [](char byte) { return (byte & 0x80) != 0; });
}

std::string with_invisibles_named(std::string text) {
  if (is_ascii(text)) {
    return text;
  }
  for (const auto& [character, name] : kInvisibleStandIns) {
    boost::replace_all(text, character, fmt::format("<{}>", name));
  }
  return text;
}

std::string stand_in_remark(std::string_view text) {
  if (is_ascii(text)) {
    return "";
  }
  for (const auto& [character, name] : kVisibleStandIns) {
    if (text.find(character) != std::string_view::npos) {
      return fmt::format(" ({} is {}, not ASCII)", character, name);
    }
  }
  return "";
}

}  // namespace pmusim
