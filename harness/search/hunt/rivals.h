#pragma once

#include <cstddef>

#include "harness/search/hunt/random.h"
#include "harness/search/hunt/test_case.h"

// A rival is a step on another CPU that works on the same event, context or ring as the step that
// it is injected into. Only such a pair shows that a lock is missing.
namespace pmusim::hunt {

// Gives the step at `position` a rival with no point, or makes it the rival of a new step, and
// gives the test case whatever that needs. Returns false, and changes nothing, if it finds none.
bool add_rival(TestCase& test, std::size_t position, const Catalog& catalog, Random& random);

// Opens and closes the events in steps, which can have rivals, unlike the set-up and the end.
void spell_out_opens_and_closes(TestCase& test, const Catalog& catalog);

}  // namespace pmusim::hunt
