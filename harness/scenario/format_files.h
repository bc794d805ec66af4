#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/scenario/text.h"

// schema.yaml and templates/, which are compiled into the program.
namespace pmusim {

std::string_view schema_outline();

std::vector<std::string> template_names();
std::string_view template_text(const Text& name);  // throws InputError

}  // namespace pmusim
