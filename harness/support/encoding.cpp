#include "harness/support/encoding.h"

#include <fmt/core.h>
#include <iconv.h>
#include <unistr.h>

#include <array>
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

std::string converted_to_utf8(std::string bytes, const char* encoding, const Place& place) {
  std::string text(bytes.size() / 2 * 3, '\0');  // two bytes become three at most
  char* from = bytes.data();
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv_t converter = iconv_open("UTF-8", encoding);  // if it fails, so do the next two calls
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

Character take_character(std::string_view& text) {
  ucs4_t code = 0;
  const int length =
      u8_mbtoucr(&code, reinterpret_cast<const std::uint8_t*>(text.data()), text.size());
  const Character first{text.substr(0, length > 0 ? length : 1), length > 0 ? code : kNotUtf8};
  text.remove_prefix(first.bytes.size());
  return first;
}

std::size_t character_length(std::string_view bytes) {
  const Character first = take_character(bytes);
  return first.code == kNotUtf8 ? 0 : first.bytes.size();
}

std::string decoded_text(std::string_view bytes, const std::string& file_name) {
  const Place place{file_name, 1, 1};
  for (const auto& [mark, encoding] : kWideMarks) {
    if (bytes.starts_with(mark)) {
      return converted_to_utf8(std::string(bytes.substr(mark.size())), encoding, place);
    }
  }
  if (bytes.size() >= 2 && (bytes[0] == 0) != (bytes[1] == 0)) {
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
    bytes.remove_prefix(bytes.starts_with("\r\n") ? 1 : 0);
    const auto [character, code] = take_character(bytes);
    const auto lead = static_cast<unsigned char>(character[0]);
    if (code == '\r' || code == '\n') {
      text += '\n';
      ++place.line;
      place.column = 1;
    } else if (code < ' ' && code != '\t') {
      throw InputError(place, code == 0 ? "a NUL byte; this is not a text file"
                                        : fmt::format("a control character, 0x{:02x}", lead));
    } else if (code == kNotUtf8) {
      throw InputError(place,
                       fmt::format("the byte 0x{:02x} is not UTF-8; save the file as UTF-8", lead));
    } else {
      text += character;
      place.column += static_cast<int>(character.size());
    }
  }
  return text;
}

}  // namespace pmusim
