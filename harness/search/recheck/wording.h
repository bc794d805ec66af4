#pragma once

#include <string>
#include <string_view>

#include "harness/oracle/checks/violation.h"

// What stays of a message when a scenario is shrunk, or the driver is compiled again.
namespace pmusim::recheck {

// A message with N for each number and E for each event's name, so that like ones are equal.
std::string gist_of(std::string_view message);

// Its check, and the letters of its gist.
std::string wording_of(const Violation& violation);

// If a run stopped for this reason at something that is not modelled, its name; else empty.
std::string unmodelled_in(std::string_view reason);

}  // namespace pmusim::recheck
