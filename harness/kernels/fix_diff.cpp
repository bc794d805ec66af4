#include "harness/kernels/fix_diff.h"

#include <fmt/format.h>

#include "harness/kernels/cache.h"
#include "harness/kernels/kbuild/image_files.h"
#include "harness/kernels/patches/fixes.h"
#include "harness/kernels/sources/source.h"

namespace pmusim::kernels {
namespace {

// diff(1) names the function above each hunk, which a reviewer wants to see.
std::string diff_of_file(const std::string& path, const std::string& before,
                         const std::string& after, const std::filesystem::path& directory) {
  write_file(directory / "before", before);
  write_file(directory / "after", after);
  const CommandResult result = run_command(isolated_command(
      {"diff", "-up", "--label", "a/" + path, "--label", "b/" + path, "before", "after"},
      directory));
  if (result.status > 1) {
    throw BuildError("diff failed: " + result.errors);
  }
  return fmt::format("diff --git a/{0} b/{0}\n{1}", path, result.output);
}

}  // namespace

std::string diff_of_fix(const Patch& fix, const std::string& kernel, const Progress& progress) {
  const std::filesystem::path cache = cache_directory();
  try {
    const Source source = find_source(kernel, cache, progress);
    const Snapshot before = source.snapshot();
    Snapshot after = before;
    const Coccinelle coccinelle(ImageFiles(embedded_recipe(), false).driver_files(before), cache,
                                usable_processors());
    if (!apply_fixes({fix}, coccinelle, after).empty()) {
      throw PatchError(fmt::format(
          "the fix {} does not apply to {}: its code is different there, or fixed already",
          fix.name, source.origin));
    }
    const Scratch scratch(cache);
    std::string diff;
    for (const std::string& path : after.changed_paths()) {
      diff += diff_of_file(path, before.read(path), after.read(path), scratch.path());
    }
    return diff;
  } catch (const std::filesystem::filesystem_error& error) {
    throw_cache_error(error, cache);
  }
}

}  // namespace pmusim::kernels
