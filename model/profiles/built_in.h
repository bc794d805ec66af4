#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "model/core/profile.h"

// The files of this folder, for users of the installed library, pmusim::model. The build turns them
// into C++; see harness/packaging.
namespace pmusim::model {

std::span<const Profile> built_in_profiles();

// Throws std::invalid_argument, which lists the names.
inline const Profile& built_in_profile(std::string_view name) {
  std::string names;
  for (const Profile& profile : built_in_profiles()) {
    if (profile.name == name) {
      return profile;
    }
    names += " " + profile.name;
  }
  throw std::invalid_argument("unknown CPU '" + std::string(name) + "'; there are" + names);
}

}  // namespace pmusim::model
