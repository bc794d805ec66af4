#pragma once

#include <vector>

#include "harness/cli/images.h"
#include "harness/machine/machine.h"

// For the commands that look closely at one run.
namespace pmusim::cli {

// The first operand's scenario, or with --case one of its cases.
Scenario chosen_scenario(const Options& options);

// Throws BuildError if the kernel lacks what the scenario `needs`.
void require_features(const Setup& setup, const Driver& driver, const DriverImage& image);

void replay_inspected(Machine& machine, const Schedule& schedule, std::vector<record::Sink*> sinks,
                      Inspector& inspector, bool traps_every_point);

}  // namespace pmusim::cli
