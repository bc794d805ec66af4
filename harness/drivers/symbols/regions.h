#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/drivers/symbols/driver_code.h"

// Finds the machine code that an anchor names.
namespace pmusim::symbols {

// One copy of the code that an anchor names: a statement, a function, or a call of service code.
struct Region {
  Ranges code;
  // If not 0, starts with one key make a single pass until another boundary comes between them. A
  // statement can have several, as a macro or the head of a `for` has.
  int pass_key = 0;
  bool needs_caller = false;  // it counts only if a caller is the anchor's function
  Address trampoline = 0;     // it counts only if this static call leads to the anchor's callee
  bool is_namesake = false;   // a static call that has the name of a function of the driver
};

// The place just ahead of an instruction.
struct Boundary {
  Address address = 0;
  std::optional<std::size_t> region;  // what starts here; if nothing, another statement does
};

struct Regions {
  std::vector<Region> regions;
  std::vector<Boundary> boundaries;  // those at one address are in the order they are crossed
};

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
