#pragma once

#include "harness/run/runner.h"
#include "harness/search/hunt/catalog.h"

// Makes the one scenario of a round that reads and writes every sysfs file and sysctl.
namespace pmusim::hunt {

// It takes the files, their contents and their errors from a trial on the testbed. So it runs their
// handlers under the checks, but cannot tell whether what they say is right.
Node settings_tour(const Catalog& catalog, const Testbed& testbed);

}  // namespace pmusim::hunt
