#pragma once

#include "harness/search/hunt/test_case.h"

// Tells which traits a test case really uses. Its own `traits` only say what it may use.
namespace pmusim::hunt {

Traits traits_used_by(const TestCase& test);

}  // namespace pmusim::hunt
