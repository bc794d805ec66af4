#include "harness/kernels/patches/series.h"

#include <fmt/format.h>

#include <cstring>

#include "harness/kernels/patches/commits.h"
#include "harness/kernels/patches/mail.h"
#include "harness/kernels/patches/subject.h"
#include "harness/kernels/patches/thread.h"
#include "harness/kernels/text.h"
#include "harness/support/files.h"

namespace pmusim::kernels {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kBackupSuffixes[] = {"~", ".orig", ".rej", ".bak"};

struct SeriesName {
  fs::path file;
  std::optional<std::size_t> count;
};

struct QuiltEntry {
  fs::path file;
  Place place;
  std::vector<std::string> options;
};

SeriesName parse_series_name(const fs::path& path) {
  const std::string& name = path.native();
  const std::size_t at = name.rfind('@');
  std::error_code error;
  const auto count = at == std::string::npos || fs::exists(path, error)
                         ? std::nullopt
                         : as_number<std::size_t>(std::string_view(name).substr(at + 1));
  return {count ? name.substr(0, at) : name, count};
}

bool is_maildir(const fs::path& folder) {
  return fs::is_directory(folder / "cur") || fs::is_directory(folder / "new");
}

// In the order of their names, with 9 before 10.
std::vector<fs::path> entries_of_folder(const fs::path& folder) {
  std::vector<fs::path> entries;
  for (const fs::path& place :
       is_maildir(folder) ? std::vector{folder / "cur", folder / "new"} : std::vector{folder}) {
    if (fs::is_directory(place)) {
      entries.insert(entries.end(), fs::directory_iterator(place), {});
    }
  }
  std::erase_if(entries,
                [](const fs::path& entry) { return entry.filename().native().starts_with('.'); });
  std::ranges::sort(entries, [](const fs::path& one, const fs::path& other) {
    return strverscmp(one.filename().c_str(), other.filename().c_str()) < 0;
  });
  return entries;
}

// None if the text is no quilt series. One of another name is known by its first entry.
std::vector<QuiltEntry> quilt_entries(const Excerpt& text) {
  const fs::path list = text.place.file;
  std::vector<QuiltEntry> entries;
  const std::vector<std::string_view> lines = lines_of(text.text);
  if (start_of_diff(lines)) {
    return entries;
  }
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::vector<std::string_view> words = words_of(lines[i]);
    const auto comment =
        std::ranges::find_if(words, [](std::string_view word) { return word.starts_with('#'); });
    if (comment == words.begin()) {
      continue;
    }
    std::error_code error;
    const fs::path beside = list.parent_path() / words[0];
    const fs::path below = list.parent_path() / "patches" / words[0];
    const fs::path file = !fs::exists(beside, error) && fs::exists(below, error) ? below : beside;
    if (entries.empty() && list.filename() != "series" && !fs::is_regular_file(file, error)) {
      break;
    }
    entries.push_back({file, text.place_of(i), {words.begin() + 1, comment}});
  }
  return entries;
}

class SeriesReader {
 public:
  explicit SeriesReader(const fs::path& name) {
    std::error_code error;
    const auto range = fs::exists(name, error) ? std::nullopt : parse_named_range(name);
    if (range) {
      add(commits_of(*range), name);
    } else if (!fs::is_directory(name, error)) {
      add_file(name);
    } else if (fs::is_regular_file(name / "series", error)) {
      add_file(name / "series");
    } else {
      add_folder(name);
    }
  }

  PatchSeries first(std::optional<std::size_t> count, const fs::path& name) {
    const std::size_t size = series_.patches.size();
    if (gap_ && (!count || *count > size)) {
      throw InputError(*gap_);
    }
    if (size == 0) {
      throw PatchError({name}, "the patch is empty");
    }
    if (count && (*count == 0 || *count > size)) {
      throw InputError(
          {name}, fmt::format("there is no patch {}; it holds {}, counted from 1", *count, size));
    }
    series_.patches.resize(count.value_or(size));
    return std::move(series_);
  }

 private:
  void add(const std::vector<Mail>& mails, const fs::path& name,
           std::optional<unsigned> strip = std::nullopt) {
    ChosenPatches chosen = choose_patches(mails);
    if (chosen.patches.empty() && !chosen.gap && !mails.empty()) {
      const auto telling =
          std::ranges::find_if(mails, [](const Mail& mail) { return !mail.why_no_diff.empty(); });
      throw InputError({name}, telling != mails.end() ? telling->why_no_diff
                                                      : "it holds no diff; the name of a "
                                                        "Coccinelle rule must end in .cocci");
    }
    for (Mail& mail : chosen.patches) {
      series_.patches.push_back(
          {mail.subject.empty() ? mail.place.file : mail.subject, std::move(mail.diffs), strip});
    }
    series_.notes.insert(series_.notes.end(), chosen.notes.begin(), chosen.notes.end());
    gap_ = chosen.gap;
  }

  void add_file(const fs::path& file) {
    const Excerpt text = read_patch_file(file);
    const std::vector<QuiltEntry> entries = quilt_entries(text);
    if (entries.empty()) {
      add(mails_of(text), file);
    }
    for (const QuiltEntry& entry : entries) {
      if (!gap_) {
        add_quilt_entry(entry);
      }
    }
  }

  void add_quilt_entry(const QuiltEntry& entry) {
    std::optional<unsigned> strip;
    for (const std::string& option : entry.options) {
      strip = option.starts_with("-p") ? as_number<std::size_t>(option.substr(2)) : std::nullopt;
      if (!strip) {
        throw InputError(entry.place, fmt::format("{} cannot be followed; only -pN can stand "
                                                  "after a patch's name",
                                                  in_quotes(option)));
      }
    }
    if (std::error_code error; !fs::is_regular_file(entry.file, error)) {
      throw InputError(entry.place, "there is no patch " + printable(entry.file.string()));
    }
    std::vector<Mail> mails = mails_in_member(entry.file);
    if (mails.empty()) {
      series_.notes.push_back(entry.file.string() + ": left out an empty file");
    }
    if (mails.size() == 1) {  // the list says that it belongs here, whatever its subject says
      mails[0].subject = parse_subject(mails[0].subject).title;
      mails[0].has_headers = false;
    }
    add(mails, entry.file, strip);
  }

  std::vector<Mail> mails_in_member(const fs::path& file) {
    if (is_rule(file)) {
      throw InputError({file},
                       "a Coccinelle rule cannot be part of a folder or series of diffs; "
                       "name it by itself");
    }
    const Excerpt text = read_patch_file(file);
    bytes_ += text.text.size();
    if (bytes_ > kPatchLimitBytes) {
      throw InputError({file}, fmt::format("with this file, the patches are larger than the limit "
                                           "of {} bytes",
                                           kPatchLimitBytes));
    }
    return mails_of(text);
  }

  void add_folder(const fs::path& folder) {
    std::vector<Mail> mails;
    for (const fs::path& entry : entries_of_folder(folder)) {
      const bool is_backup = ends_with_any(entry.native(), kBackupSuffixes);
      if (is_backup || fs::is_directory(entry) || fs::is_other(entry)) {
        series_.notes.push_back(fmt::format("{}: left out {}", entry.string(),
                                            is_backup ? "a backup" : "what is no plain file"));
        continue;
      }
      const std::vector<Mail> own = mails_in_member(entry);
      // A file that is named as a patch must not go missing because it is damaged.
      if ((entry.extension() == ".patch" || entry.extension() == ".diff") && own.size() == 1 &&
          own[0].diffs.empty() && !own[0].has_headers) {
        add(own, entry);
      }
      mails.insert(mails.end(), own.begin(), own.end());
    }
    if (is_maildir(folder)) {  // its names tell when mails arrived, at best
      std::ranges::stable_sort(mails, {}, &Mail::date);
    }
    add(mails, folder);
  }

  PatchSeries series_;
  std::optional<InputError> gap_;
  std::size_t bytes_ = 0;
};

}  // namespace

bool is_rule(const fs::path& path) {
  return path.extension() == ".cocci";
}

Excerpt read_patch_file(const fs::path& file) {
  return {patch_text(read_file(file, kPatchLimitBytes), file), {file, 1}};
}

PatchSeries read_series(const fs::path& path) {
  const SeriesName name = parse_series_name(path);
  return SeriesReader(name.file).first(name.count, name.file);
}

std::vector<SeriesEntry> series_of(const fs::path& path) {
  if (is_rule(path)) {
    return {{path, path}};
  }
  std::vector<SeriesEntry> entries;
  for (const SeriesPatch& patch : read_series(path).patches) {
    entries.push_back(
        {patch.subject, fmt::format("{}@{}", file_of_series(path).string(), entries.size() + 1)});
  }
  entries.back().path = path;
  return entries;
}

fs::path file_of_series(const fs::path& path) {
  return parse_series_name(path).file;
}

std::vector<fs::path> files_of_series(const fs::path& path) {
  const fs::path name = file_of_series(path);
  std::vector<fs::path> files = {name};
  try {
    const bool is_folder = fs::is_directory(name);
    if (is_folder) {
      files = entries_of_folder(name);
    }
    if (const fs::path list = is_folder ? name / "series" : name; fs::is_regular_file(list)) {
      for (const QuiltEntry& entry : quilt_entries(read_patch_file(list))) {
        files.push_back(entry.file);
      }
    }
  } catch (const std::runtime_error&) {
    // read_series() will say what is wrong.
  }
  return files;
}

}  // namespace pmusim::kernels
