#pragma once

#include <map>
#include <string>

#include "harness/machine/setup.h"

namespace pmusim {

// sysfs files, by path, that give a CPU's PMUs terms laid out as in their select registers. They
// serve a driver that has no such files of its own.
std::map<std::string, std::string> select_formats(const model::Profile& profile);

// Whether an event has a name that those formats do not explain, and so needs the vendor's lists.
bool needs_vendor_events(const Setup& setup);

}  // namespace pmusim
