#include "harness/kernels/changes/code_change.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/support/line_diff.h"

namespace pmusim::kernels {

CodeChange::CodeChange(std::string changed_path, const Snapshot& base, const Snapshot& patched)
    : path(std::move(changed_path)),
      is_new(!base.has(path)),
      file(patched.read(path)),
      uncompiled{0} {
  const CFile old(is_new ? "" : base.read(path));
  for (const LineChange& change : diff_lines(old.code(), file.code())) {
    bool follows_conditional = false;
    for (int line = change.old_first; line < change.old_first + change.old_count; ++line) {
      follows_conditional = follows_conditional || old.is_conditional(line);
      if (!old.code()[line].empty()) {
        edits.push_back({'-' + old.code()[line],
                         follows_conditional ? std::nullopt
                                             : std::optional(file.branch_before(change.new_first)),
                         change.new_first + 1});
      }
    }
    for (int line = change.new_first; line < change.new_first + change.new_count; ++line) {
      if (!file.code()[line].empty()) {
        edits.push_back(
            {'+' + file.code()[line],
             file.is_conditional(line) ? std::nullopt : std::optional(file.branch_of(line)),
             line + 1});
      }
    }
  }
  for (const Edit& edit : edits) {
    if (edit.branch && file.has_output(*edit.branch)) {
      uncompiled.insert(*edit.branch);
    }
  }
}

bool CodeChange::mark_compiled(const std::set<int>& lines) {
  std::size_t marked = uncompiled.erase(0);
  for (const int line : lines) {
    if (line >= 0 && line < std::ssize(file.code()) && !file.code()[line].empty()) {
      marked += uncompiled.erase(file.branch_of(line));
    }
  }
  return marked != 0;
}

std::vector<std::string> CodeChange::uncompiled_places() const {
  if (uncompiled.contains(0)) {
    return {path};
  }
  std::vector<std::string> places;
  for (const int branch : uncompiled) {
    places.push_back(
        fmt::format("{}:{}", path, std::ranges::find(edits, branch, &Edit::branch)->line));
  }
  return places;
}

std::vector<std::string> differing_paths(const Snapshot& base, const Snapshot& patched) {
  std::set<std::string> paths;
  for (const auto& [path, file] : base.files()) {
    if (!patched.has(path)) {
      paths.insert(path);
    }
  }
  for (const std::string& path : patched.changed_paths()) {
    if (!base.has(path) || base.files().at(path).hash != patched.files().at(path).hash) {
      paths.insert(path);
    }
  }
  return {paths.begin(), paths.end()};
}

}  // namespace pmusim::kernels
