#pragma once

#include <string>

namespace pmusim {

// The JSON Schema of scenario files, with which editors complete and check them.
std::string scenario_json_schema();

}  // namespace pmusim
