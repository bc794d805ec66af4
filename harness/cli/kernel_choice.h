#pragma once

#include <optional>
#include <string>

#include "harness/cli/images.h"

// How the kernel under test stands to the one that a scenario was written for.
namespace pmusim::cli {

// With another kernel than the scenario's own, its cases and its golden trace no longer bind.
bool overrides_kernel(const Options& options);

// "7.3.8"; empty for a driver in C.
std::string release_of(const DriverImage& image);

// Whether pmusim fetched the kernel, whose release can then move on with no change by the user.
bool is_fetched_kernel(const Scenario& scenario, const Options& options);

// Whether the scenario has `seen-on`, and pmusim fetched another release than that.
bool has_release_moved(const Scenario& scenario, const Options& options, const DriverImage& image);

// Whether the scenario has `seen-on`, and this is not that very kernel.
bool may_be_fixed(const Scenario& scenario, const Options& options, const DriverImage& image);

// The options of the base: the run that tells an expected failure from a new one. It lacks the
// command line's patches or, if there are none, all else by which that changes the driver.
Options base_options(Options options);
bool needs_base(const Scenario& scenario, const Options& options);

}  // namespace pmusim::cli
