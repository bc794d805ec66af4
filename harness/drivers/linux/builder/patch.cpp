#include "harness/drivers/linux/builder/patch.h"

#include <fmt/format.h>

#include <set>

#include "harness/drivers/linux/builder/selection.h"
#include "harness/drivers/linux/builder/series.h"
#include "harness/drivers/linux/builder/text.h"
#include "harness/support/error.h"
#include "harness/support/files.h"

namespace pmusim::linux_builder {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kTopFolders[] = {
    "Documentation", "LICENSES", "arch",    "block", "certs",    "crypto",  "debian",
    "drivers",       "fs",       "include", "init",  "io_uring", "ipc",     "kernel",
    "lib",           "mm",       "net",     "rust",  "samples",  "scripts", "security",
    "sound",         "tools",    "usr",     "virt"};

// A diff made at another depth would otherwise be skipped whole, and the stock kernel tested.
bool could_be_in_a_kernel(std::string_view path) {
  const std::size_t slash = path.find('/');
  return slash == std::string_view::npos ? !path.ends_with(".c") && !path.ends_with(".h")
                                         : is_among(path.substr(0, slash), kTopFolders);
}

std::vector<FileChange> mirrored_changes(const Patch& patch, const Progress& progress) {
  std::vector<FileChange> changes = parse_diff(patch.text, patch.name);
  if (changes.empty()) {
    const bool is_quoted = contains(patch.text, "> diff ") || contains(patch.text, "> @@ -");
    throw InputError(
        {patch.name},
        is_quoted ? "its only diff is quoted, as in a reply; save the mail that it answers"
                  : "it holds no unified diff; the name of a Coccinelle rule must end in .cocci");
  }
  std::vector<FileChange> kept;
  std::set<std::string> skipped;
  for (FileChange& change : changes) {
    if (!could_be_in_a_kernel(change.path())) {
      throw InputError({patch.name, change.line},
                       fmt::format("a kernel tree has no '{}'; paths are read as by `patch -p1`, "
                                   "as in a/arch/x86/events/core.c",
                                   change.path()));
    }
    if (is_mirrored(change.new_path) || (is_mirrored(change.old_path) && !change.is_copy)) {
      kept.push_back(std::move(change));
    } else if (skipped.insert(change.path()).second) {
      progress(fmt::format("{}: skipping {}, which is not built", patch.name, change.path()));
    }
  }
  return kept;
}

}  // namespace

Patch load_patch(const fs::path& path, const Progress& progress) {
  Patch patch{
      .name = path, .text = read_patches(path), .is_semantic = path.extension() == ".cocci"};
  if (trimmed(patch.text).empty()) {
    throw PatchError({patch.name}, "the patch is empty");
  }
  if (!patch.is_semantic) {
    patch.changes = mirrored_changes(patch, progress);
  }
  return patch;
}

}  // namespace pmusim::linux_builder
