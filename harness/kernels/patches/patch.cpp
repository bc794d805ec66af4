#include "harness/kernels/patches/patch.h"

#include <fmt/format.h>

#include <mutex>
#include <set>

#include "harness/kernels/patches/series.h"
#include "harness/kernels/text.h"
#include "harness/support/error.h"

namespace pmusim::kernels {
namespace fs = std::filesystem;
namespace {

// A series is loaded again for each of its patches, and for each scenario's kernel.
void tell_once(const std::vector<std::string>& notes, const Progress& progress) {
  static std::mutex turn;
  static std::set<std::string> told;
  const std::lock_guard lock(turn);
  for (const std::string& note : notes) {
    if (progress && told.insert(note).second) {
      progress(note);
    }
  }
}

std::string essence_of(const FileChange& change) {
  std::string text =
      fmt::format("--- {}\n+++ {}\nprefix {}\ncopy {}, binary {}, executable {}\n", change.old_path,
                  change.new_path, change.doubtful_prefix, change.is_copy, change.is_binary,
                  change.is_executable ? fmt::to_string(*change.is_executable) : "as before");
  for (const std::string_view line : lines_of(change.hunks)) {
    text.append(line.starts_with("@@") ? line.substr(0, line.find(" @@")) : line).append("\n");
  }
  return text;
}

}  // namespace

Patch load_patch(const fs::path& path, const Progress& progress) {
  Patch patch{.name = path, .is_semantic = is_rule(path)};
  if (patch.is_semantic) {
    patch.text = read_patch_file(path).text;
    if (trimmed(patch.text).empty()) {
      throw PatchError({patch.name}, "the patch is empty");
    }
    return patch;
  }
  const PatchSeries series = read_series(path);
  tell_once(series.notes, progress);
  for (std::size_t i = 0; i < series.patches.size(); ++i) {
    for (const Excerpt& diff : series.patches[i].diffs) {
      ParsedDiff parsed = parse_diff(diff, series.patches[i].strip);
      if (parsed.changes.empty()) {
        throw InputError(diff.place, "this diff has no hunk");
      }
      tell_once(parsed.notes, progress);
      for (FileChange& change : parsed.changes) {
        change.patch_number = i + 1;
        patch.text += essence_of(change);
        patch.changes.push_back(std::move(change));
      }
    }
  }
  return patch;
}

}  // namespace pmusim::kernels
