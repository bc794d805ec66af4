#include "harness/drivers/linux/builder/series.h"

#include <fmt/format.h>

#include <charconv>
#include <optional>

#include "harness/drivers/linux/builder/mail.h"
#include "harness/drivers/linux/builder/text.h"
#include "harness/support/encoding.h"
#include "harness/support/error.h"
#include "harness/support/files.h"

namespace pmusim::linux_builder {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t kPatchLimitBytes = std::size_t{64} << 20;

struct SeriesName {
  fs::path file;
  std::optional<std::size_t> count;
};

SeriesName parse_series_name(const fs::path& path) {
  const std::string& name = path.native();
  const std::size_t at = name.rfind('@');
  std::error_code error;
  if (at == std::string::npos || fs::exists(path, error)) {
    return {path};
  }
  std::size_t count = 0;
  const char* const end = name.data() + name.size();
  const auto parsed = std::from_chars(name.data() + at + 1, end, count);
  const bool is_number = parsed.ec == std::errc() && parsed.ptr == end;
  return is_number ? SeriesName{name.substr(0, at), count} : SeriesName{path};
}

bool is_patch_mail(const Mail& mail) {
  return !mail.is_cover_letter &&
         (contains(mail.text, "\n@@ -") || mail.is_encoded || contains(mail.text, "\ndiff --git "));
}

std::string text_of(const SeriesName& name) {
  const std::string whole = decoded_text(read_file(name.file, kPatchLimitBytes), name.file);
  std::string text;
  std::size_t patches = 0;
  for (const Mail& mail : mails_of(whole)) {
    if (patches > 0 && patches == name.count) {
      break;
    }
    patches += is_patch_mail(mail) ? 1 : 0;
    text += mail.is_cover_letter ? std::string(std::ranges::count(mail.text, '\n'), '\n')
                                 : std::string(mail.text);
  }
  if (name.count && patches != name.count) {
    throw InputError({name.file}, fmt::format("there is no patch {}; it holds {}, counted from 1",
                                              *name.count, patches));
  }
  return text;
}

}  // namespace

fs::path file_of_series(const fs::path& path) {
  return parse_series_name(path).file;
}

std::string read_patches(const fs::path& path) {
  return text_of(parse_series_name(path));
}

std::vector<SeriesEntry> series_of(const fs::path& path) {
  const SeriesName name = parse_series_name(path);
  const std::string text = text_of(name);
  std::vector<SeriesEntry> entries;
  for (const Mail& mail : mails_of(text)) {
    if (path.extension() != ".cocci" && is_patch_mail(mail)) {
      entries.push_back({mail.subject.empty() ? name.file.string() : mail.subject,
                         fmt::format("{}@{}", name.file.string(), entries.size() + 1)});
    }
  }
  if (entries.empty()) {
    return {{path, path}};
  }
  entries.back().path = path;
  return entries;
}

}  // namespace pmusim::linux_builder
