#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "harness/kernels/changes/kept_changes.h"
#include "harness/search/coverage/source/source_diff.h"

namespace pmusim::coverage {

// The files that differ between two patched forms of one tree, and the functions that have moved.
class ChangedTree {
 public:
  struct File {
    File(const std::string& path, std::string old_text, std::string new_text,
         const KernelConfig& old_config, const KernelConfig& new_config)
        : before(path, std::move(old_text), old_config),
          after(path, std::move(new_text), new_config),
          diff(diff_sources(before, after)) {}

    CSource before;
    CSource after;
    SourceDiff diff;
  };

  struct Function {
    const CSource* source;
    int node;

    auto operator<=>(const Function&) const = default;
  };

  ChangedTree(const kernels::KeptChanges& before, const kernels::KeptChanges& after);

  const std::deque<File>& files() const { return files_; }
  // The hunks for files that no build reads.
  const std::map<std::string, std::vector<Hunk>>& unbuilt() const { return unbuilt_; }

  // The function on the other side with just the same body, and the same name or a renamed one.
  std::optional<Function> counterpart(const CSource& source, int function) const;
  const std::vector<std::pair<std::string, std::string>>& renamed() const { return renamed_; }

 private:
  void match_functions();

  std::deque<File> files_;
  std::map<std::string, std::vector<Hunk>> unbuilt_;
  std::map<Function, Function> counterparts_;
  std::vector<std::pair<std::string, std::string>> renamed_;
};

}  // namespace pmusim::coverage
