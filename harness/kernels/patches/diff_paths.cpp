#include "harness/kernels/patches/diff_paths.h"

#include <fmt/format.h>

#include <map>
#include <set>
#include <span>

#include "harness/kernels/text.h"
#include "harness/support/files.h"

namespace pmusim::kernels {
namespace fs = std::filesystem;
namespace {

using NameParts = std::vector<std::string_view>;

constexpr std::string_view kKernelTopFolders[] = {
    "Documentation", "LICENSES", "arch",    "block", "certs",    "crypto",  "debian",
    "drivers",       "fs",       "include", "init",  "io_uring", "ipc",     "kernel",
    "lib",           "mm",       "net",     "rust",  "samples",  "scripts", "security",
    "sound",         "tools",    "usr",     "virt"};
constexpr std::string_view kKernelTopFiles[] = {"COPYING",     "CREDITS",  "Kbuild", "Kconfig",
                                                "MAINTAINERS", "Makefile", "README"};
// Where a diff of the driver may have been made.
constexpr std::string_view kWorkFolders[] = {"arch/x86", "fs/resctrl", "include", "kernel", "lib"};

NameParts parts_of_name(std::string_view name) {
  NameParts parts = split(name, '/');
  std::erase(parts, ".");
  return parts;
}

std::string joined_parts(std::span<const std::string_view> parts) {
  return fmt::format("{}", fmt::join(parts, "/"));
}

std::optional<std::size_t> first_top_folder(const NameParts& parts, std::size_t from) {
  for (std::size_t i = from; i + 1 < parts.size(); ++i) {
    const bool holds_tree = (parts[i] == "usr" && parts[i + 1] == "src") ||
                            (parts[i] == "kernel" && is_among(parts[i + 1], kKernelTopFolders));
    if (is_among(parts[i], kKernelTopFolders) && !holds_tree) {
      return i;
    }
  }
  return std::nullopt;
}

// As in `diff -u core.c.orig core.c` or `diff -u arch/x86/events/core.c /tmp/new.c`.
bool old_name_is_better(const NameParts& before, const NameParts& after) {
  if (before.back() != after.back() && after.back().starts_with(before.back())) {
    return true;
  }
  return first_top_folder(before, 0) && !first_top_folder(after, 0);
}

// How many parts at the start of `name` are surely a prefix: those up to where the names differ.
std::size_t sure_prefix_length(const NameParts& name, const NameParts& other) {
  if (name.size() > 1 && name[0].size() == 1) {  // git's a/ and b/, or i/, w/, c/, o/, 1/ and 2/
    return 1;
  }
  if (other.size() != name.size()) {
    return 0;
  }
  const auto differing = std::mismatch(name.rbegin() + 1, name.rend(), other.rbegin() + 1).first;
  const std::size_t length = name.rend() - differing;
  return first_top_folder(name, length) || !first_top_folder(name, 0) || length == 1 ? length : 0;
}

bool has_old_lines(std::string_view text, std::string_view hunks) {
  std::vector<std::string> runs;
  for (const std::string_view line : lines_of(hunks)) {
    if (line.starts_with('@')) {
      runs.emplace_back("\n");
    } else if (line.starts_with(' ') || line.starts_with('-')) {
      runs.back().append(line.substr(1)).append("\n");
    }
  }
  const std::string lines = fmt::format("\n{}\n", text);
  return std::ranges::all_of(runs, [&](const std::string& run) { return contains(lines, run); });
}

// Where a diff's paths start from: they lose `prefix`, and gain `folder`.
struct Placement {
  std::string prefix;
  std::string folder;

  std::string of(const FileChange& change, const std::string& path) const {
    const std::string name = change.doubtful_prefix + path;
    return !path.empty() && name.starts_with(prefix) ? folder + name.substr(prefix.size()) : path;
  }
};

class PathSettler {
 public:
  PathSettler(const fs::path& tree, const Progress& progress) : tree_(tree), progress_(progress) {}

  // The changes are those of one patch.
  void settle(std::span<FileChange> changes) {
    std::optional<Placement> placement;
    std::vector<FileChange*> undecided;
    for (FileChange& change : changes) {
      if (const std::optional<Placement> own = placement_of(change)) {
        placement = last_ = own;
        move(change, *own);
      } else {
        undecided.push_back(&change);
      }
      touched_.insert(change.new_path);
    }
    for (FileChange* change : undecided) {
      if (placement && (change->old_path.empty() || fits(*change, *placement) ||
                        (placement->folder.empty() && !exists(change->old_path)))) {
        move(*change, *placement);
        touched_.insert(change->new_path);
      }
    }
  }

 private:
  bool exists(const std::string& path) const {
    std::error_code error;
    return touched_.contains(path) || fs::is_regular_file(tree_ / path, error);
  }

  // The lines of a file that an earlier patch has changed are not known here.
  bool fits(const FileChange& change, const std::string& path) const {
    return !path.starts_with('/') && !is_among("..", split(path, '/')) && exists(path) &&
           (touched_.contains(path) || has_old_lines(read_file(tree_ / path), change.hunks));
  }

  bool fits(const FileChange& change, const Placement& placement) const {
    return fits(change, placement.of(change, change.old_path));
  }

  const std::vector<std::string>& folders() {
    if (folders_.empty()) {
      folders_ = {"arch/", "fs/"};
      for (const std::string_view top : kWorkFolders) {
        folders_.push_back(fmt::format("{}/", top));
        std::error_code error;
        for (const auto& entry : fs::recursive_directory_iterator(tree_ / top, error)) {
          if (entry.is_directory(error)) {
            folders_.push_back(entry.path().lexically_relative(tree_).string() + '/');
          }
        }
      }
      std::ranges::sort(folders_);
    }
    return folders_;
  }

  // Nothing if the path is right as it is, or if no other is.
  std::optional<Placement> placement_of(const FileChange& change) {
    const std::string& path = change.old_path;
    if (path.empty() || (contains(path, "/") ? exists(path) : fits(change, path))) {
      return std::nullopt;
    }
    if (last_ && fits(change, *last_)) {
      return last_;
    }
    const std::string name = change.doubtful_prefix + path;
    for (std::size_t end = 0; (end = name.find('/', end) + 1) != 0;) {
      const Placement deeper{name.substr(0, end)};
      // A real folder is no prefix: arch/arm/kernel/time.c is not kernel/time.c.
      if (fits(change, deeper) &&
          (!change.doubtful_prefix.empty() || !is_among(split(name, '/')[0], kKernelTopFolders))) {
        return deeper;
      }
    }
    std::map<std::string, Placement> found;
    for (const std::string& folder : folders()) {
      if (const Placement inside{"", folder}; fits(change, inside)) {
        found.emplace(folder + name, inside);
      }
    }
    if (found.size() > 1) {
      throw InputError(change.place(),
                       fmt::format("'{}' could be {} or {}; make the diff at the top of the tree",
                                   name, found.begin()->first, found.rbegin()->first));
    }
    return found.empty() ? std::nullopt : std::optional(found.begin()->second);
  }

  void move(FileChange& change, const Placement& placement) const {
    const std::string name = change.doubtful_prefix + change.path();
    change.old_path = placement.of(change, change.old_path);
    change.new_path = placement.of(change, change.new_path);
    change.doubtful_prefix.clear();
    if (!placement.folder.empty()) {
      progress_(
          fmt::format("{}: taking {} for {}", to_string(change.place()), name, change.path()));
    }
  }

  const fs::path& tree_;
  const Progress& progress_;
  std::set<std::string> touched_;
  std::vector<std::string> folders_;
  std::optional<Placement> last_;
};

bool has_a_kernels_shape(std::string_view path) {
  const std::size_t slash = path.find('/');
  return slash == std::string_view::npos ? !path.ends_with(".c") && !path.ends_with(".h")
                                         : is_among(path.substr(0, slash), kKernelTopFolders);
}

}  // namespace

TreePath path_meant_by(std::string_view old_name, std::string_view new_name,
                       std::optional<unsigned> strip) {
  NameParts other = parts_of_name(old_name.empty() ? new_name : old_name);
  NameParts name = parts_of_name(new_name.empty() ? old_name : new_name);
  if (name.empty() || other.empty()) {
    return {};
  }
  if (old_name_is_better(other, name)) {
    std::swap(name, other);
  }
  const std::span<const std::string_view> parts = name;
  const bool has_dot = (new_name.empty() ? old_name : new_name).starts_with("./");
  const std::size_t sure =
      strip ? std::min<std::size_t>(*strip - (has_dot && *strip > 0 ? 1 : 0), name.size())
            : sure_prefix_length(name, other);
  std::size_t start = sure;
  if (!strip && name[0].size() != 1) {
    const bool is_outside = name[0].empty() || name[0] == "..";
    const bool may_be_at_top = is_among(name.back(), kKernelTopFiles) ||
                               name.back().starts_with('.') || (is_outside && !old_name.empty());
    start = first_top_folder(name, sure).value_or(may_be_at_top ? name.size() - 1 : sure);
  }
  return {start == sure ? "" : joined_parts(parts.subspan(sure, start - sure)) + '/',
          joined_parts(parts.subspan(start))};
}

void settle_paths(std::vector<FileChange>& changes, const fs::path& tree,
                  const Progress& progress) {
  PathSettler settler(tree, progress);
  for (auto first = changes.begin(); first != changes.end();) {
    const auto end = std::find_if(first, changes.end(), [&](const FileChange& change) {
      return change.patch_number != first->patch_number;
    });
    settler.settle({first, end});
    first = end;
  }
  for (const FileChange& change : changes) {
    if (!has_a_kernels_shape(change.path())) {
      throw InputError(change.place(),
                       fmt::format("a kernel tree has no '{}', and no file of that name in a "
                                   "subfolder has the lines that the diff expects",
                                   change.path()));
    }
  }
}

}  // namespace pmusim::kernels
