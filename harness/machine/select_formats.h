#pragma once

#include <map>
#include <string>

#include "model/core/profile.h"

namespace pmusim {

// sysfs files, by path, that give a CPU's PMUs terms laid out as in their select registers. They
// serve a driver that has no such files of its own.
std::map<std::string, std::string> select_formats(const model::Profile& profile);

}  // namespace pmusim
