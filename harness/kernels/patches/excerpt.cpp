#include "harness/kernels/patches/excerpt.h"

#include <fmt/format.h>
#include <zlib.h>

#include <array>
#include <memory>

#include "harness/kernels/text.h"
#include "harness/support/encoding.h"

namespace pmusim::kernels {
namespace {

constexpr std::string_view kGzipMagic = "\x1f\x8b";

std::string gunzipped(std::string bytes, const std::string& name) {
  constexpr int kGzipFormat = MAX_WBITS + 16;
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(bytes.data()),
                  .avail_in = static_cast<uInt>(bytes.size())};
  int status = inflateInit2(&stream, kGzipFormat);
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> owner(&stream, inflateEnd);
  std::string text;
  std::array<char, 1 << 16> block{};
  while (status == Z_OK) {
    stream.next_out = reinterpret_cast<Bytef*>(block.data());
    stream.avail_out = block.size();
    status = inflate(&stream, Z_NO_FLUSH);
    text.append(block.data(), block.size() - stream.avail_out);
    if (text.size() > kPatchLimitBytes) {
      throw InputError({name}, fmt::format("unpacked, it is larger than the limit of {} bytes",
                                           kPatchLimitBytes));
    }
    if (status == Z_STREAM_END && stream.avail_in != 0) {  // as after `cat a.gz b.gz`
      status = inflateReset(&stream);
    }
  }
  if (status != Z_STREAM_END) {
    throw InputError({name}, "this gzip file is damaged or cut short");
  }
  return text;
}

void refuse_other_packing(std::string_view bytes, const std::string& name) {
  constexpr std::pair<std::string_view, std::string_view> kPackers[] = {
      {"\xfd\x37zXZ", "xz"}, {"\x28\xb5\x2f\xfd", "zstd"}, {"BZh9", "bzip2"}};
  for (const auto& [magic, program] : kPackers) {
    if (bytes.starts_with(magic)) {
      throw InputError({name}, fmt::format("it is compressed with {0}; pipe `{0} -dc` of it into "
                                           "`--patch -`",
                                           program));
    }
  }
  constexpr std::size_t kTarMagicOffset = 257;
  if (bytes.starts_with("PK\x03\x04") ||
      (bytes.size() > kTarMagicOffset && bytes[kTarMagicOffset - 1] == '\0' &&
       bytes.substr(kTarMagicOffset).starts_with("ustar"))) {
    throw InputError({name}, "it is an archive; unpack it, and give the folder");
  }
}

std::string without_colours(std::string_view text) {
  std::string plain;
  for (std::size_t start = 0; (start = text.find("\x1b[")) != std::string_view::npos;) {
    const std::size_t end = text.find_first_not_of("0123456789;", start + 2);
    const bool is_colour = end != std::string_view::npos && contains("mK", text.substr(end, 1));
    plain += text.substr(0, is_colour ? start : start + 2);
    text.remove_prefix(is_colour ? end + 1 : start + 2);
  }
  return plain.append(text);
}

// A carriage return that only the lines of hunks have is the patched file's own, and stays.
std::string with_unix_line_ends(std::string_view text) {
  std::string plain;
  bool is_windows = false;
  for (std::string_view line : records_of(text, contains(text, "\n") ? '\n' : '\r')) {
    if (plain.empty() || line.starts_with("--- ") || line.find_first_of("+- \\@\r") > 0) {
      is_windows = line.empty() ? is_windows : line.ends_with('\r');
    }
    line.remove_suffix(is_windows && line.ends_with('\r') ? 1 : 0);
    plain.append(line).append("\n");
  }
  return plain;
}

}  // namespace

Place Excerpt::place_of(std::size_t line) const {
  return {place.file, is_decoded ? place.line : place.line + static_cast<int>(line)};
}

Excerpt Excerpt::part(const std::vector<std::string_view>& lines, std::size_t first,
                      std::size_t end) const {
  Excerpt some{"", place_of(first), is_decoded};
  for (std::size_t i = first; i < end; ++i) {
    some.text.append(lines[i]).append("\n");
  }
  return some;
}

std::string patch_text(std::string_view bytes, const std::string& name) {
  std::string text(bytes);
  if (text.starts_with(kGzipMagic)) {
    text = gunzipped(std::move(text), name);
  }
  refuse_other_packing(text, name);
  text = decoded_text(text, name);
  const bool is_coloured = text.starts_with("\x1b[") || contains(text, "\n\x1b[");
  return with_unix_line_ends(is_coloured ? without_colours(text) : text);
}

std::optional<std::size_t> start_of_diff(const std::vector<std::string_view>& lines,
                                         std::size_t from) {
  for (std::size_t i = from; i < lines.size(); ++i) {
    const std::string_view line = lines[i];
    const std::string_view next = i + 1 < lines.size() ? lines[i + 1] : "";
    if (line.starts_with("diff --git ") || line.starts_with("diff --cc ") ||
        line.starts_with("@@ -") || (line.starts_with("--- ") && next.starts_with("+++ ")) ||
        (line.starts_with("*** ") && next.starts_with("--- "))) {
      return i;
    }
  }
  return std::nullopt;
}

bool holds_diff(std::string_view text) {
  return start_of_diff(lines_of(text)).has_value();
}

}  // namespace pmusim::kernels
