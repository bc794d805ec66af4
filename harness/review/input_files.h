#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/review/batch_request.h"
#include "harness/support/document.h"

namespace pmusim::review {

// The files that a command may read. It reads no pipe, and takes what it can from a scenario that
// has mistakes.
class InputFiles {
 public:
  explicit InputFiles(const BatchRequest& request);

  // Such as "the patch a.diff", if the path leads to an input by any name or link.
  std::optional<std::string> role_of(const std::filesystem::path& path, bool counts_goldens) const;

  unsigned cases_in(const std::filesystem::path& scenario) const;

 private:
  using FileId = std::pair<dev_t, ino_t>;

  static std::optional<FileId> id_of(const std::filesystem::path& path);

  bool add(const std::filesystem::path& path, const std::string& kind);
  void add_scenario(const std::filesystem::path& path);
  void add_keys(const Node& keys, const std::filesystem::path& folder);
  void add_profile(const Node& cpu, const std::filesystem::path& folder);
  void add_patch(const std::filesystem::path& name);
  void add_sources(const std::string& kernel);  // a folder, DIR@REV or a tarball
  void add_flag(const std::string& flag, const std::filesystem::path& folder);

  std::map<FileId, std::string> roles_;
  std::map<FileId, std::string> goldens_;
  std::set<std::filesystem::path> trees_;  // whose source files are all inputs
  std::map<std::filesystem::path, unsigned> cases_;
};

}  // namespace pmusim::review
