#include "harness/support/encoding.h"

#include <fmt/core.h>
#include <iconv.h>

#include <array>
#include <bit>
#include <cstdint>

#include "harness/support/error.h"

namespace pmusim {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kUtf8Mark = "\xef\xbb\xbf";

// UTF-32 comes first, because one of its marks starts like one of UTF-16's.
constexpr auto kWideMarks = std::to_array<std::pair<std::string_view, const char*>>({
    {"\xff\xfe\0\0"sv, "UTF-32LE"},
    {"\0\0\xfe\xff"sv, "UTF-32BE"},
    {"\xff\xfe", "UTF-16LE"},
    {"\xfe\xff", "UTF-16BE"},
});

bool looks_like_utf16(std::string_view bytes) {
  return bytes.size() >= 4 && (bytes[0] == 0) != (bytes[1] == 0) &&
         (bytes[0] == 0) == (bytes[2] == 0) && (bytes[1] == 0) == (bytes[3] == 0);
}

std::string converted_to_utf8(std::string bytes, const char* encoding, const Place& place) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw InputError(place, fmt::format("the file is {}; save it as UTF-8", encoding));
  }
  std::string text(bytes.size() / 2 * 3, '\0');  // two bytes become three at most
  char* from = bytes.data();
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  if (unread != 0) {
    throw InputError(place, fmt::format("the file starts as {}, but is broken or cut short; save "
                                        "it as UTF-8",
                                        encoding));
  }
  text.resize(text.size() - room);
  return text;
}

}  // namespace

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

std::string decoded_text(std::string_view bytes, const std::string& file_name) {
  const Place place{file_name, 1, 1};
  for (const auto& [mark, encoding] : kWideMarks) {
    if (bytes.starts_with(mark)) {
      return converted_to_utf8(std::string(bytes.substr(mark.size())), encoding, place);
    }
  }
  if (looks_like_utf16(bytes)) {
    throw InputError(place, "the file looks like UTF-16 with no byte order mark; save it as UTF-8");
  }
  while (bytes.starts_with(kUtf8Mark)) {
    bytes.remove_prefix(kUtf8Mark.size());
  }
  return std::string(bytes);
}

std::string normalized_text(std::string_view bytes, const std::string& file_name) {
  const std::string decoded = decoded_text(bytes, file_name);
  bytes = decoded;
  Place place{file_name, 1, 1};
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
