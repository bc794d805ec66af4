#include "harness/kernels/kbuild/image_files.h"

#include <fmt/format.h>

#include "harness/kernels/sources/selection.h"
#include "harness/kernels/text.h"
#include "harness/support/error.h"

namespace pmusim::kernels {
namespace {

bool is_in_resctrl_folder(std::string_view path) {
  return lies_under(path, "arch/x86/kernel/cpu/resctrl") || lies_under(path, "fs/resctrl");
}

}  // namespace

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
  std::ranges::copy_if(tree.changed_paths(), std::back_inserter(paths),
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

void ImageFiles::require_listed(const Snapshot& tree, const std::string& origin) const {
  for (const ListedFile& file : listed_) {
    if (!file.is_optional && !tree.has(file.path)) {
      throw BuildError(fmt::format("{} has no {}", origin, file.path));
    }
  }
}

std::vector<ListedFile> ImageFiles::choose(const Snapshot& tree, const Kbuild& kbuild) const {
  std::vector<ListedFile> files = listed_;
  std::erase_if(files, [&](const ListedFile& file) { return !tree.has(file.path); });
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
