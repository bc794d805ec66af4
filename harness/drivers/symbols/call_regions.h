#pragma once

#include <string_view>

#include "harness/drivers/symbols/driver_code.h"
#include "harness/drivers/symbols/regions.h"

namespace pmusim::symbols {

// Every copy of a function in driver code. With a `caller`, those copies that are not inlined into
// it need it on the stack.
void add_function_regions(const DriverCode& code, std::string_view name, std::string_view caller,
                          Regions& found);

// The instructions of driver code that call a service function, or a static call of that name.
void add_service_call_regions(const DriverCode& code, std::string_view name,
                              std::string_view caller, Regions& found);

// The calls through a member that is written so, as `x86_pmu.hw_config`, `pmu->read` or `read`.
void add_member_call_regions(const DriverCode& code, std::string_view name, std::string_view caller,
                             Regions& found);

}  // namespace pmusim::symbols
