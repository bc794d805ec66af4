#include "harness/support/look_alikes.h"

#include <fmt/core.h>
#include <unictype.h>
#include <uniname.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "harness/support/encoding.h"
#include "harness/support/strings.h"

namespace pmusim {
namespace {

// Unicode's name, or the everyday one where that is clearer.
std::string character_name(char32_t code) {
  char buffer[UNINAME_MAX];
  const char* official = unicode_character_name(code, buffer);
  std::string name = lower_case(official == nullptr ? "unnamed character" : official);
  boost::replace_first(name, "zero width", "zero-width");
  boost::replace_first(name, "non-breaking", "no-break");
  if (uc_is_property_quotation_mark(code)) {
    return "curly quote";
  }
  return name.ends_with(" dash") ? "long dash" : code == 0xfeff ? "byte order mark" : name;
}

}  // namespace

bool is_ascii(std::string_view text) {
  return std::none_of(text.begin(), text.end(), [](char byte) { return (byte & 0x80) != 0; });
}

std::string with_invisibles_named(std::string_view text) {
  std::string named;
  while (!text.empty()) {
    const auto [bytes, code] = take_character(text);
    const bool is_invisible = code >= 0xa0 && (uc_is_property_white_space(code) ||
                                               uc_is_property_default_ignorable_code_point(code));
    named += is_invisible ? fmt::format("<{}>", character_name(code)) : std::string(bytes);
  }
  return named;
}

std::string look_alike_remark(std::string_view text) {
  while (!text.empty()) {
    const auto [bytes, code] = take_character(text);
    if (code >= 0xa0 && (uc_is_property_punctuation(code) || uc_is_property_dash(code))) {
      const std::string name = character_name(code);
      return fmt::format(" ({} is {} {}, not ASCII)", bytes,
                         name.find_first_of("aeiou") == 0 ? "an" : "a", name);
    }
  }
  return "";
}

bool looks_like_list_dash(std::string_view word) {
  const char32_t code = word.empty() ? 0 : take_character(word).code;
  return word.empty() && (code == U'•' || (code != '-' && uc_is_property_dash(code)));
}

}  // namespace pmusim
