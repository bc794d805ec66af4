#pragma once

#include <optional>

#include "harness/cli/options.h"
#include "harness/machine/setup.h"
#include "harness/run/images.h"

namespace pmusim::cli {

// What runs under gdb: replays the schedule that `run` reports on, and has gdb stop in it.
void replay_under_gdb(const Options& options, const Setup& setup, const DriverImage& image,
                      std::optional<unsigned> step);

}  // namespace pmusim::cli
