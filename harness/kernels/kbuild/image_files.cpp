#include "harness/kernels/kbuild/image_files.h"

#include <fmt/format.h>

#include <optional>

#include "harness/kernels/build_errors.h"
#include "harness/kernels/sources/selection.h"
#include "harness/kernels/text.h"
#include "harness/support/error.h"

namespace pmusim::kernels {
namespace {

bool is_in_resctrl_folder(std::string_view path) {
  return lies_under(path, "arch/x86/kernel/cpu/resctrl") || lies_under(path, "fs/resctrl");
}

// The one file of the same name below the same folder, as lib/math/gcd.c is for lib/gcd.c.
std::optional<std::string> namesake_of(const std::string& path, const Snapshot& tree) {
  const std::string_view folder = std::string_view(path).substr(0, path.rfind('/'));
  std::vector<std::string> found;
  for (const auto& [other, file] : tree.files()) {
    if (base_name(other) == base_name(path) && lies_under(other, folder)) {
      found.push_back(other);
    }
  }
  return found.size() == 1 ? std::optional(found.front()) : std::nullopt;
}

}  // namespace

std::string default_driver_options(const Snapshot& tree) {
  std::string settings;
  for (const auto& [path, file] : tree.files()) {
    const bool is_drivers = is_in_perf_folder(path) && base_name(path).starts_with("Kconfig");
    const std::string text = is_drivers ? tree.read(path) : "";
    std::string_view option;
    bool is_bool = false;
    for (const std::string_view line : lines_of(text)) {
      const std::vector<std::string_view> words = words_of(line);
      if (line.starts_with("config ")) {
        option = words.back();
        is_bool = false;
      } else if (!words.empty() && words[0] == "bool") {
        is_bool = true;
      } else if (is_bool && words.size() > 1 && words[0] == "default" && words[1] != "n") {
        settings += fmt::format("CONFIG_{}=y\n", option);
      }
    }
  }
  return settings;
}

ImageFiles::ImageFiles(const Recipe& recipe, bool with_resctrl)
    : with_resctrl_(with_resctrl),
      listed_(recipe.listed_files()),
      left_out_(recipe.left_out_files()) {
  std::ranges::copy(recipe.resctrl_files(),
                    std::back_inserter(with_resctrl ? listed_ : listed_for_others_));
}

void ImageFiles::follow(const Patch& patch) {
  for (const FileChange& change : patch.changes) {
    if (change.old_path == change.new_path || change.is_copy) {
      continue;
    }
    if (left_out_.contains(change.old_path)) {
      left_out_.insert(change.new_path);
    }
    for (ListedFile& file : listed_) {
      if (file.path == change.old_path) {
        file.is_optional = true;
        file.path = change.new_path.ends_with(".c") ? change.new_path : file.path;
      }
    }
  }
}

bool ImageFiles::is_unlisted_driver_file(const std::string& path) const {
  return path.ends_with(".c") &&
         (is_in_perf_folder(path) || (with_resctrl_ && is_in_resctrl_folder(path))) &&
         !left_out_.contains(path) && std::ranges::count(listed_, path, &ListedFile::path) == 0;
}

std::vector<std::string> ImageFiles::driver_files(const Snapshot& tree) const {
  std::vector<std::string> paths;
  for (const ListedFile& file : listed_) {
    if (file.role == toolchain::Role::driver) {
      paths.push_back(file.path);
    }
  }
  const bool has_moved_files =
      !std::ranges::all_of(paths, [&](const std::string& path) { return tree.has(path); });
  std::ranges::copy_if(has_moved_files ? candidates(tree) : tree.changed_paths(),
                       std::back_inserter(paths),
                       [&](const std::string& path) { return is_unlisted_driver_file(path); });
  return paths;
}

std::vector<std::string> ImageFiles::candidates(const Snapshot& tree) const {
  std::set<std::string> paths;
  for (const auto* list : {&listed_, &listed_for_others_}) {
    for (const ListedFile& file : *list) {
      if (tree.has(file.path)) {
        paths.insert(file.path);
      }
    }
  }
  for (const auto& [path, file] : tree.files()) {
    if (path.ends_with(".c") && (is_in_perf_folder(path) || is_in_resctrl_folder(path))) {
      paths.insert(path);
    }
  }
  return {paths.begin(), paths.end()};
}

void ImageFiles::locate(const Snapshot& tree, const std::string& origin) {
  for (ListedFile& file : listed_) {
    if (tree.has(file.path) || is_in_perf_folder(file.path) || is_in_resctrl_folder(file.path)) {
      continue;
    }
    if (const std::optional<std::string> moved = namesake_of(file.path, tree)) {
      file.path = *moved;
    } else if (!file.is_optional && file.role == toolchain::Role::driver) {
      const std::string cause = fmt::format("{} has no {}, which pmusim needs", origin, file.path);
      throw ServicesError(cause, cause, file.path);
    }
  }
}

std::vector<ListedFile> ImageFiles::choose(const Snapshot& tree, const Kbuild& kbuild) const {
  std::vector<ListedFile> files = listed_;
  // A file that its Makefile has dropped may be included by another now.
  std::erase_if(files, [&](const ListedFile& file) {
    return !tree.has(file.path) || (is_in_perf_folder(file.path) && !kbuild.builds(file.path));
  });
  for (const std::string& path : candidates(tree)) {
    if (is_unlisted_driver_file(path) && kbuild.builds(path)) {
      files.push_back({path, toolchain::Role::driver});
    }
  }
  for (const ListedFile& file : files) {
    for (const std::string& object : is_in_perf_folder(file.path) ? kbuild.objects_beside(file.path)
                                                                  : std::vector<std::string>()) {
      const std::string stem = object.substr(0, object.size() - 1);
      if (!tree.has(stem + 'c') && !tree.has(stem + 'S')) {
        throw BuildError(fmt::format("a Makefile asks for {}, but there is no {}c", object, stem));
      }
    }
  }
  return files;
}

}  // namespace pmusim::kernels
