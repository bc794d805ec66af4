#include "harness/kernels/patches/work_tree.h"

#include <fmt/format.h>

#include <vector>

#include "harness/kernels/patches/commits.h"
#include "harness/kernels/sources/selection.h"
#include "harness/kernels/text.h"
#include "harness/kernels/tools.h"
#include "harness/support/error.h"
#include "harness/support/files.h"

namespace pmusim::kernels {
namespace fs = std::filesystem;
namespace {

// Each of these could make git write to the repository, run a hook or overlook an edit.
constexpr const char* kGitSettings[] = {"core.fsmonitor=false",  "core.hooksPath=/dev/null",
                                        "core.splitIndex=false", "core.untrackedCache=false",
                                        "core.ignoreStat=false", "index.sparse=false"};

// These are text, whatever the user's attributes say.
constexpr const char* kSourcePatterns[] = {"*.[chS]", "*Makefile*", "*Kbuild*", "*Kconfig*"};

bool is_text_file(const fs::path& file) {
  constexpr std::uintmax_t kLargestSourceBytes = 16 << 20;
  std::error_code error;
  return fs::is_regular_file(fs::symlink_status(file, error)) &&
         fs::file_size(file, error) <= kLargestSourceBytes &&
         read_file(file).find('\0') == std::string::npos;
}

// A copy of the tree's index, which git may refresh and add to.
class PrivateIndex {
 public:
  explicit PrivateIndex(fs::path tree) : tree_(std::move(tree)) {
    const fs::path own =
        tree_ /
        trimmed(run_or_throw(git_command(tree_, {"rev-parse", "--git-path", "index"}), failure()));
    if (fs::exists(own)) {
      write_file(file(), read_file(own));
      // git distrusts the entries that are as young as the index.
      fs::last_write_time(file(), fs::last_write_time(own));
    }
    git({"update-index", "-q", "--unmerged", "--ignore-submodules", "--really-refresh"});
  }

  // Their entries match no file, so git reads the files, and needs no object for them.
  void add_untracked_sources() const {
    const std::string prefix(trimmed(git({"rev-parse", "--show-prefix"})));
    const std::string empty(trimmed(git({"hash-object", "--stdin"})));
    const std::string untracked = git({"ls-files", "-z", "--others", "--exclude-standard"});
    std::string entries;
    for (const std::string_view path : records_of(untracked, '\0')) {
      if (is_written_by_hand(path) && is_text_file(tree_ / path)) {
        entries += fmt::format("100644 {}\t{}{}{}", empty, prefix, path, '\0');
      }
    }
    git({"update-index", "-z", "--add", "--replace", "--index-info"}, entries);
  }

  // Unlike `git diff`, diff-index prints the same whatever the user's settings for diffs are.
  std::string diff_against(const std::string& commit) const {
    std::vector<std::string> sources = {"diff-index", "--patch", "--find-renames", "--relative",
                                        "--ignore-submodules"};
    std::vector<std::string> others = sources;
    sources.insert(sources.end(), {"--text", commit, "--"});
    others.insert(others.end(), {commit, "--", "."});
    for (const char* pattern : kSourcePatterns) {
      sources.emplace_back(pattern);
      others.push_back(fmt::format(":(exclude){}", pattern));
    }
    return git(sources) + git(others);
  }

 private:
  fs::path file() const { return folder_.path() / "index"; }
  std::string failure() const { return "cannot read the changes in " + tree_.string(); }

  std::string git(std::vector<std::string> arguments, std::string input = {}) const {
    for (const char* setting : kGitSettings) {
      arguments.insert(arguments.begin(), {"-c", setting});
    }
    Command command = git_command(tree_, std::move(arguments));
    command.environment["GIT_INDEX_FILE"] = fs::absolute(file());
    command.input = std::move(input);
    return run_or_throw(command, failure());
  }

  fs::path tree_;
  TemporaryDirectory folder_;
};

void require_commit(const fs::path& tree) {
  require_programs({"git"}, "reading uncommitted changes");
  const CommandResult found = run_command(git_command(tree, {"rev-parse", "--git-dir"}));
  if (found.status != 0) {
    throw InputError({tree}, fmt::format("git cannot tell what has changed here, so name the "
                                         "patches to review ({})",
                                         trimmed(found.errors)));
  }
  if (run_command(git_command(tree, {"cat-file", "-e", "HEAD:./Makefile"})).status != 0) {
    throw InputError({tree},
                     "no commit holds this kernel yet; commit it as it was before your changes, "
                     "or name the patches to review");
  }
}

}  // namespace

std::optional<fs::path> enclosing_kernel_tree(const fs::path& folder) {
  std::error_code error;
  for (fs::path top = fs::canonical(folder, error); top.has_relative_path();
       top = top.parent_path()) {
    if (fs::is_regular_file(top / "Makefile", error) &&
        fs::is_directory(top / "arch/x86/events", error)) {
      return top;
    }
  }
  return std::nullopt;
}

UncommittedChanges uncommitted_changes(const fs::path& tree) {
  require_commit(tree);
  const std::string commit = pinned({tree, "HEAD", "HEAD"}).head;
  const PrivateIndex index(tree);
  index.add_untracked_sources();
  return {commit, index.diff_against(commit)};
}

}  // namespace pmusim::kernels
