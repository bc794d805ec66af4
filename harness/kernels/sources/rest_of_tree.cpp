#include "harness/kernels/sources/rest_of_tree.h"

#include <fmt/format.h>

#include "harness/kernels/cache.h"
#include "harness/kernels/sources/selection.h"
#include "harness/kernels/sources/unpack.h"
#include "harness/kernels/text.h"
#include "harness/support/hash.h"

namespace pmusim::kernels {
namespace fs = std::filesystem;

RestOfTree::RestOfTree(const Source& source, fs::path cache, Progress progress)
    : source_(source), cache_(std::move(cache)), progress_(std::move(progress)) {}

fs::path RestOfTree::entry_for(const std::string& what,
                               const std::function<void(const fs::path&)>& fill) const {
  // An archive's root is a cache entry of its own, and never changes.
  fs::path entry =
      cache_ / "extras" / Hash().add(source_.root.native()).add(source_.origin).add(what).hex();
  if (!hold_until_exit(entry)) {
    const Scratch scratch(cache_);
    const fs::path fresh = scratch.path() / "entry";
    fs::create_directory(fresh);
    fill(fresh);
    publish(fresh, entry);
    hold_until_exit(entry);
  }
  return entry;
}

Snapshot RestOfTree::files_with(const std::set<std::string>& folders) const {
  if (folders.empty()) {
    return {};
  }
  Selection selection{.is_wanted = [&](std::string_view path) {
    return std::ranges::any_of(folders,
                               [&](const std::string& folder) { return comes_with(path, folder); });
  }};
  for (const std::string& folder : folders) {
    const std::string top = folder.substr(0, folder.find('/'));
    selection.patterns.insert(selection.patterns.end(),
                              {top + "/*.[chS]", top + "/Makefile*", top + "/Kbuild*"});
    if (folder != top) {
      selection.patterns.push_back(folder);
    }
  }
  const std::string names = fmt::format("{}", fmt::join(folders, ", "));
  const bool is_directory = source_.tarball.empty() && source_.commit.empty();
  const fs::path entry = entry_for(names, [&](const fs::path& fresh) {
    if (!source_.tarball.empty()) {
      progress_(fmt::format("unpacking {} of {}", names, source_.origin));
      unpack_tarball(source_.tarball, fresh / "tree", selection);
    } else if (!is_directory) {
      unpack_commit(source_.repository, source_.commit, fresh / "tree", selection);
    }
  });
  const auto is_worth_a_look = [&](std::string_view other) {
    return std::ranges::any_of(folders, [&](const std::string& folder) {
      return folder == other || lies_under(folder, other) ||
             (contains(folder, "/") && lies_under(other, folder));
    });
  };
  return Snapshot::scan(is_directory ? source_.root : entry / "tree", entry / "index",
                        selection.is_wanted, is_worth_a_look);
}

bool RestOfTree::has(const std::string& path) {
  if (source_.tarball.empty() && source_.commit.empty()) {
    std::error_code error;
    return fs::exists(fs::symlink_status(source_.root / path, error));
  }
  if (!paths_) {
    const fs::path entry = entry_for("", [&](const fs::path& fresh) {
      progress_("listing the files of " + source_.origin);
      const std::vector<std::string> paths =
          source_.commit.empty() ? paths_in_tarball(source_.tarball)
                                 : paths_in_commit(source_.repository, source_.commit);
      write_file(fresh / "paths", fmt::format("\n{}\n", fmt::join(paths, "\n")));
    });
    paths_ = read_file(entry / "paths");
  }
  return contains(*paths_, '\n' + path + '\n');
}

bool RestOfTree::may_have(const std::string& path) {
  const bool is_whole_there =
      has("MAINTAINERS") || is_kernel_code(path) || lies_under_any(path, kMirroredFolders);
  return has(path) || !is_whole_there;
}

}  // namespace pmusim::kernels
