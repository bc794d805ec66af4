#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/drivers/symbols/driver_code.h"
#include "harness/drivers/symbols/regions.h"

namespace pmusim::symbols {

// These add every copy of some statements. If they find none, they return why.

// The statements of a function's own body that hold a snippet.
std::string add_text_regions(const DriverCode& code, std::string_view function,
                             std::string_view snippet, Regions& found);

// The statements of a function's own body that use a macro with arguments.
std::string add_macro_regions(const DriverCode& code, std::string_view function,
                              std::string_view macro, Regions& found);

// The statement at a line of the file with this relative path.
std::string add_line_regions(const DriverCode& code, const std::string& path, int line,
                             Regions& found);

}  // namespace pmusim::symbols
