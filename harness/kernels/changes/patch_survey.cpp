#include "harness/kernels/changes/patch_survey.h"

#include <fmt/format.h>

#include "harness/kernels/changes/build_check.h"
#include "harness/kernels/sources/selection.h"
#include "harness/kernels/text.h"
#include "harness/support/hash.h"

namespace pmusim::kernels {
namespace {

void add_to_hash(std::string& hash, std::string_view text) {
  hash = Hash().add(hash).add(text).hex();
}

}  // namespace

PatchSurvey::PatchSurvey(const Snapshot& base, const Snapshot& patched)
    : base_(base), patched_(patched), paths_(differing_paths(base, patched)) {
  for (const std::string& path : paths_) {
    if (base.has(path)) {
      kept_.unpatched[path] = base.read(path);
    }
    if (patched.has(path)) {
      kept_.patched[path] = patched.read(path);
    }
    changes_scripts_ = changes_scripts_ || is_script(path);
    if (!is_kernel_code(path)) {
      continue;
    }
    if (is_c_or_header(path) && patched.has(path)) {
      code_changes_.emplace_back(path, base, patched);
      continue;
    }
    add_to_hash(reach_.outside[path], patched.has(path) ? patched.files().at(path).hash : "");
    if (path.ends_with(".S") && patched.has(path)) {
      reach_.uncompiled.push_back(path);
    }
  }
}

void PatchSurvey::add_unbuilt(const std::string& path, std::string_view change) {
  kept_.unbuilt[path] += change;
  if (is_kernel_code(path)) {
    add_to_hash(reach_.outside[path], change);
    if (!is_among(path, reach_.uncompiled)) {
      reach_.uncompiled.push_back(path);
    }
  }
}

std::string PatchSurvey::new_options() const {
  std::string settings;
  for (const std::string& path : paths_) {
    if (!base_name(path).starts_with("Kconfig") || !patched_.has(path)) {
      continue;
    }
    const std::string before = base_.has(path) ? base_.read(path) : "";
    const std::string after = patched_.read(path);
    for (const std::string_view line : lines_of(after)) {
      const std::vector<std::string_view> words = words_of(line);
      if (words.size() == 2 && words[0] == "config" &&
          !contains(before, fmt::format("config {}\n", words[1])) &&
          (is_in_perf_folder(path) || words[1].starts_with("PERF_"))) {
        settings += fmt::format("CONFIG_{}=y\n", words[1]);
      }
    }
  }
  return settings;
}

void PatchSurvey::compare_with_image(const std::vector<Unit>& units,
                                     const std::vector<Object>& objects,
                                     const std::filesystem::path& directory) {
  // A header seldom looks different to each of its readers, and BuildCheck is there if it does.
  constexpr int kMostReaders = 3;
  for (CodeChange& change : code_changes_) {
    int readers = 0;
    for (std::size_t i = 0;
         i < units.size() && !change.uncompiled.empty() && readers < kMostReaders; ++i) {
      if (is_among(change.path, objects[i].tree_inputs)) {
        ++readers;
        change.mark_compiled({});
        if (!change.uncompiled.empty()) {
          mark_what_is_compiled(units[i].command, units[i].source, directory, code_changes_);
        }
      }
    }
  }
  kept_.config = read_sandbox_file(directory, ".config");
  for (const CodeChange& change : code_changes_) {
    for (const CodeChange::Edit& edit : change.edits) {
      if (edit.text.starts_with('+') && edit.branch && change.uncompiled.contains(*edit.branch)) {
        kept_.switched_off[change.path].insert(edit.line);
      }
    }
    // The driver reads hundreds of the kernel's headers, and uses little of each.
    sort_edits(change, change.path.ends_with(".c") || is_perf_header(change.path) ||
                           contains(change.path, "resctrl"));
  }
}

void PatchSurvey::sort_edits(const CodeChange& change, bool is_part_of_image) {
  if (change.uncompiled.contains(0)) {
    add_to_hash(reach_.outside[change.path], patched_.files().at(change.path).hash);
    return;
  }
  for (const CodeChange::Edit& edit : change.edits) {
    const bool is_inside = is_part_of_image && edit.branch &&
                           change.file.has_output(*edit.branch) &&
                           !change.uncompiled.contains(*edit.branch);
    add_to_hash(is_inside ? reach_.inside : reach_.outside[change.path], edit.text);
  }
}

PatchReach PatchSurvey::reach() const {
  PatchReach reach = reach_;
  for (const CodeChange& change : code_changes_) {
    std::ranges::copy(change.uncompiled_places(), std::back_inserter(reach.uncompiled));
  }
  return reach;
}

}  // namespace pmusim::kernels
