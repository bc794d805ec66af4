#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "harness/scenario/text.h"
#include "harness/support/document.h"
#include "model/core/choices.h"
#include "model/core/profile.h"

namespace pmusim {

// `cpu` is a built-in name, the path of a profile file, or a map with `base` and overrides.
// Paths start from the directory `relative_to`. Throws InputError.
model::Profile load_profile(const Node& cpu, const std::filesystem::path& relative_to);

std::vector<std::string> builtin_profiles();

// The built-in profile that a name such as `Lunar Lake` means. A file of that name in `relative_to`
// goes before any spelling but the profile's own.
std::optional<std::string> builtin_profile_for(const std::string& name,
                                               const std::filesystem::path& relative_to);

// A duration such as 20us becomes cycles at the frequency that `choices` has now, so set
// `frequency` first. Throws InputError.
void set_choice(model::Choices& choices, const Setting& setting);

}  // namespace pmusim
