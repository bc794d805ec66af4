#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/kernels/changes/code_change.h"
#include "harness/kernels/changes/kept_changes.h"
#include "harness/kernels/changes/patch_reach.h"
#include "harness/kernels/kbuild/compiler.h"

namespace pmusim::kernels {

// Sorts what the patches change into what the image has compiled and what it has not.
class PatchSurvey {
 public:
  PatchSurvey(const Snapshot& base, const Snapshot& patched);

  // For a change that is not applied, as one to another architecture.
  void add_unbuilt(const std::string& path, std::string_view change);

  // Lines of a .config that turn on the perf options which the patches add.
  std::string new_options() const;

  bool changes_scripts() const { return changes_scripts_; }

  // `directory` is kbuild's output directory, and the objects are those of the units.
  void compare_with_image(const std::vector<Unit>& units, const std::vector<Object>& objects,
                          const std::filesystem::path& directory);

  std::vector<CodeChange>& code_changes() { return code_changes_; }
  PatchReach reach() const;
  const KeptChanges& kept() const { return kept_; }

 private:
  void sort_edits(const CodeChange& change, bool is_part_of_image);

  const Snapshot& base_;
  const Snapshot& patched_;
  std::vector<std::string> paths_;
  std::vector<CodeChange> code_changes_;
  bool changes_scripts_ = false;
  PatchReach reach_;
  KeptChanges kept_;
};

}  // namespace pmusim::kernels
