#pragma once

#include "harness/kernels/builder.h"
#include "harness/machine/driver.h"
#include "harness/search/hunt/test_case.h"

// What the hunt's tests run scenarios on.
namespace pmusim::hunt {

// A process can make only one.
inline model::Platform& shared_platform() {
  static model::Platform platform(kMostCpus);
  return platform;
}

inline DriverFiles stock_files() {
  const kernels::BuiltImage built = kernels::build({});
  return {built.elf, built.sources, built.event_lists, built.hash};
}

}  // namespace pmusim::hunt
