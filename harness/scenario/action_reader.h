#pragma once

#include <span>
#include <string_view>

#include "harness/scenario/references.h"
#include "harness/scenario/step.h"

namespace pmusim {

// Reads the value of one kind of step. Throws InputError.
struct ActionReader {
  std::string_view name;
  Step::Action (*read)(const Node& value, const References& references);
};

// One for each kind of step that holds no other steps.
std::span<const ActionReader> action_readers();

}  // namespace pmusim
