#pragma once

#include <optional>
#include <string>

#include "harness/cli/options.h"
#include "harness/run/images.h"

// How the kernel under test stands to the one that a scenario was written for.
namespace pmusim::cli {

// With another kernel than the scenario's own, its cases and its golden trace no longer bind.
bool overrides_kernel(const Options& options);

// Whether the scenario has `seen-on`, and pmusim fetched another release than that.
bool has_release_moved(const Scenario& scenario, const Options& options, const DriverImage& image);

// Whether the scenario has `seen-on`, and this is not that very kernel.
bool may_be_fixed(const Scenario& scenario, const Options& options, const DriverImage& image);

bool needs_base(const Scenario& scenario, const Options& options);

}  // namespace pmusim::cli
