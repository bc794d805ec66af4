#include "harness/drivers/symbols/source_tree.h"

#include "harness/support/files.h"

namespace pmusim::symbols {

bool has_path_suffix(std::string_view path, std::string_view suffix) {
  return path.ends_with(suffix) &&
         (path.size() == suffix.size() || path[path.size() - suffix.size() - 1] == '/');
}

bool SourceTree::holds(const std::string& path) const {
  std::error_code ignored;
  return std::filesystem::is_regular_file(root_ / path, ignored);
}

const std::string& SourceTree::relative_path(std::string_view compiled_path) {
  if (const auto known = relative_paths_.find(compiled_path); known != relative_paths_.end()) {
    return known->second;
  }
  std::string path = std::filesystem::path(compiled_path).lexically_normal().string();
  for (std::string end = path; !end.empty();) {
    if (!end.starts_with('/') && !end.starts_with("../") && holds(end)) {
      path = end;
      break;
    }
    const std::size_t slash = end.find('/');
    end.erase(0, slash == std::string::npos ? slash : slash + 1);
  }
  return relative_paths_.emplace(compiled_path, path).first->second;
}

const SourceFile* SourceTree::read(const std::string& relative_path) {
  auto file = files_.find(relative_path);
  if (file == files_.end()) {
    if (!holds(relative_path)) {
      return nullptr;
    }
    file = files_.emplace(relative_path, SourceFile(read_file(root_ / relative_path))).first;
  }
  return &file->second;
}

}  // namespace pmusim::symbols
