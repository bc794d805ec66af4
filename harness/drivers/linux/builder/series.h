#pragma once

#include <filesystem>
#include <string>
#include <vector>

// The patches in one file. `series.mbox@N` names the first N of them, unless a file has that name.
namespace pmusim::linux_builder {

struct SeriesEntry {
  std::string subject;         // without "[PATCH v2 1/3]"; the file's name if it is no mail
  std::filesystem::path path;  // names this patch and those before it
};

// Cover letters and mails without a diff are no patches. Throws InputError.
std::vector<SeriesEntry> series_of(const std::filesystem::path& path);

std::filesystem::path file_of_series(const std::filesystem::path& path);

// What the path names, with a cover letter's lines left empty: its interdiff is not to be applied.
std::string read_patches(const std::filesystem::path& path);

}  // namespace pmusim::linux_builder
