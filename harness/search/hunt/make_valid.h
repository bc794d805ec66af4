#pragma once

#include "harness/search/hunt/test_case.h"

namespace pmusim::hunt {

// Makes any test case a valid use of perf, by taking out what does not go with the rest. So
// whatever invents or changes a test case need not think of the consequences.
void make_valid(TestCase& test, const Catalog& catalog);

}  // namespace pmusim::hunt
