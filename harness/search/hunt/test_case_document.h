#pragma once

#include "harness/search/hunt/test_case.h"
#include "harness/support/document.h"

namespace pmusim::hunt {

// The scenario that a test case stands for. Its injections are `anywhere`.
Node document_of(const TestCase& test, const Catalog& catalog);

}  // namespace pmusim::hunt
