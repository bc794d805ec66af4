#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/scenario/scenario.h"

// What the user asks of the driver, beyond what a scenario says.
namespace pmusim {

// Paths start from the working directory.
struct ImageRequest {
  std::optional<std::string> kernel;  // replaces the scenario's
  std::vector<std::string> patches;   // come after the scenario's
  std::vector<std::string> cflags;    // likewise; only for a driver in C
  bool drops_own_patches = false;
  bool trusts_patches = false;  // to run scripts, even with no sandbox
  unsigned jobs = 0;            // 0: one for each processor
  // In a series, the patches that were judged before, so that only the last one is judged now.
  std::vector<std::string> earlier_patches;
  // Whether some scenario has a driver in C. If not, `cflags` with Linux are a mistake.
  bool has_c_driver = false;
  // Whether line anchors will be made up, so that their sources are needed in any case.
  bool proposes_anchors = false;
  bool with_fixes = false;                // all of pmusim's own, before any patch
  std::vector<std::string> chosen_fixes;  // else only these, by name

  // Whether Linux may be another than the one that a scenario names.
  bool changes_kernel() const {
    return kernel || !patches.empty() || drops_own_patches || with_fixes;
  }
};

// The base tells an old failure from a new one. It lacks the request's patches or, if there are
// none, all else by which the request changes the driver. It lacks pmusim's fixes only if they
// are the one change.
ImageRequest base_of(ImageRequest request);

// Whether pmusim fetches the kernel, whose release can then move on with no change by the user.
bool is_fetched_kernel(const Scenario& scenario, const ImageRequest& request);

// The names of pmusim's own fixes that the kernel gets.
std::vector<std::string> fixes_for(const Scenario& scenario, const ImageRequest& request);

// The scenario's own, unless they are dropped; then each of the request's that is no copy of one.
// None is a copy of a fix that the kernel gets anyway.
std::vector<std::string> patches_for(const Scenario& scenario, const ImageRequest& request);

// Turns each patch BASE..HEAD into DIR@BASE..HEAD, with commit ids. The files of a work tree
// already hold its commits, so if that tree is the kernel, the kernel becomes DIR@BASE.
void resolve_ranges(ImageRequest& request);

bool is_standard_input(const std::string& name);

// Copies a patch that is standard input or a pipe into the cache, and names the copy. A pipe can be
// read only once, and a replay command must find the patch again.
std::string keep_piped_patch(const std::string& name);

// Tells the user, on standard error, of something that takes time or may surprise.
void print_progress(std::string_view line);

}  // namespace pmusim
