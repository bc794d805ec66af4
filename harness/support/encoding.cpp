#include "harness/support/encoding.h"

#include <fmt/core.h>

#include <array>
#include <bit>

#include "harness/support/error.h"

namespace pmusim {
namespace {

// The length of the UTF-8 character at the start, or 0 if there is none.
std::size_t character_length(std::string_view bytes) {
  constexpr std::array<char32_t, 5> kSmallest{0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<unsigned char>(bytes[0]);
  const std::size_t length = std::countl_one(lead);
  if (length == 0) {
    return 1;
  }
  if (length == 1 || length > 4 || length > bytes.size()) {
    return 0;
  }
  char32_t code = lead & (0x7f >> length);
  for (const char next : bytes.substr(1, length - 1)) {
    if ((next & 0xc0) != 0x80) {
      return 0;
    }
    code = code << 6 | (next & 0x3f);
  }
  const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
  return code < kSmallest[length] || code > 0x10ffff || is_surrogate ? 0 : length;
}

bool looks_like_utf16(std::string_view bytes) {
  return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff") ||
         (bytes.size() >= 4 && (bytes[0] == 0) != (bytes[1] == 0) &&
          (bytes[0] == 0) == (bytes[2] == 0) && (bytes[1] == 0) == (bytes[3] == 0));
}

}  // namespace

std::string normalized_text(std::string_view bytes, const std::string& file_name) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  Place place{file_name, 1, 1};
  if (looks_like_utf16(bytes)) {
    throw InputError(place, "the file is UTF-16 or UTF-32; save it as UTF-8");
  }
  bytes.remove_prefix(bytes.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
  std::string text;
  while (!bytes.empty()) {
    const auto lead = static_cast<unsigned char>(bytes[0]);
    if (lead == '\r' || lead == '\n') {
      bytes.remove_prefix(bytes.starts_with("\r\n") ? 2 : 1);
      text += '\n';
      ++place.line;
      place.column = 1;
      continue;
    }
    if (lead < ' ' && lead != '\t') {
      throw InputError(place, lead == 0 ? "a NUL byte; this is not a text file"
                                        : fmt::format("a control character, 0x{:02x}", lead));
    }
    const std::size_t length = character_length(bytes);
    if (length == 0) {
      throw InputError(place,
                       fmt::format("the byte 0x{:02x} is not UTF-8; save the file as UTF-8", lead));
    }
    text += bytes.substr(0, length);
    bytes.remove_prefix(length);
    place.column += static_cast<int>(length);
  }
  return text;
}

}  // namespace pmusim
