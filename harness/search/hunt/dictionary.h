#pragma once

#include <deque>
#include <string_view>

#include "harness/search/hunt/bias.h"

// Guesses from the words and numbers in a piece of driver code what makes it run. It knows perf's
// vocabulary, such as PERF_SAMPLE_ADDR or "throttle", and no function.
namespace pmusim::hunt {

// The words of `line` weigh more than those of the `context` around it. An event code that is in
// no list is added to `sources`.
Bias bias_from_words(std::string_view line, std::string_view context, const Catalog& catalog,
                     std::deque<Source>& sources);

}  // namespace pmusim::hunt
