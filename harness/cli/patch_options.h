#pragma once

#include <string>
#include <vector>

#include "harness/cli/options.h"
#include "harness/scenario/scenario.h"

namespace pmusim::cli {

// Copies each patch that is standard input or a pipe into the cache, and names the copy instead.
// A pipe can be read only once, and a replay command must find the patch again.
void keep_piped_patches(Options& options);

// Turns each patch BASE..HEAD into DIR@BASE..HEAD, with commit ids. The files of a work tree
// already hold its commits, so if that tree is the kernel, the kernel becomes DIR@BASE.
void resolve_ranges(Options& options);

// The scenario's own, unless --no-patch; then each --patch that is not a copy of one of those.
std::vector<std::string> patches_for(const Scenario& scenario, const Options& options);

}  // namespace pmusim::cli
