#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "harness/kernels/patches/excerpt.h"

// The patches that one name stands for: a file, a folder, a quilt series or DIR@BASE..HEAD.
// NAME@N is the first N of them, unless a file has that name.
namespace pmusim::kernels {

struct SeriesPatch {
  std::string subject;  // without "[PATCH v2 1/3]"; the file's name if it has none
  std::vector<Excerpt> diffs;
  std::optional<unsigned> strip;  // a quilt series' -pN
};

struct PatchSeries {
  std::vector<SeriesPatch> patches;  // never empty
  std::vector<std::string> notes;    // on what is left out
};

// Throws InputError, or PatchError if it is empty.
PatchSeries read_series(const std::filesystem::path& path);

struct SeriesEntry {
  std::string subject;
  std::filesystem::path path;  // names this patch and those before it
};

// A Coccinelle rule is a series of one. Throws InputError.
std::vector<SeriesEntry> series_of(const std::filesystem::path& path);

// The name without its @N.
std::filesystem::path file_of_series(const std::filesystem::path& path);

// Every file that would be read, as far as that can be told. It reads no pipe, and throws nothing.
std::vector<std::filesystem::path> files_of_series(const std::filesystem::path& path);

bool is_rule(const std::filesystem::path& path);

// A file's text, however it was saved. Throws InputError.
Excerpt read_patch_file(const std::filesystem::path& file);

}  // namespace pmusim::kernels
