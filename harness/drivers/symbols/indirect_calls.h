#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/drivers/symbols/driver_code.h"

// Calls whose instruction does not name a function. Each call in driver code is followed by a mark.
namespace pmusim::symbols {

// Empty unless the symbol is a static call's trampoline.
std::string_view static_call_name(const Symbol& symbol);

// The member through which the instruction before a mark calls, as the source has it, such as
// "event->pmu->read". Empty if it is no such call.
std::string member_called_before(const DriverCode& code, Address mark);

// What `call NAME` can say for the static call or the call through a member that a backtrace has at
// `caller`, and that has led to `callee`. Empty for any other call.
std::vector<std::string> names_of_indirect_call(const DriverCode& code, Address caller,
                                                Address callee);

}  // namespace pmusim::symbols
