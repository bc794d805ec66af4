#pragma once

#include "harness/support/document.h"
#include "model/core/profile.h"

namespace pmusim {

// Lays the keys of a profile's map over `profile`, all but `base`. Throws InputError.
void apply_profile_keys(const Node& map, model::Profile& profile);

// Throws InputError at `place` if the model cannot be built as the profile says.
void check_profile(const model::Profile& profile, const Place& place);

}  // namespace pmusim
