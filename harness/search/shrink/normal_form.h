#pragma once

#include "harness/support/document.h"

namespace pmusim::shrinking {

// Gives a valid scenario one shape for edits to work on: no key that only `test` or `explore`
// reads, no key without a value, a map for each event, and a list wherever one may stand.
void normalise_shape(Node& document);

// Drops the keys, injections, lanes and repeats that an edit has left empty.
void drop_leftovers(Node& document);

}  // namespace pmusim::shrinking
