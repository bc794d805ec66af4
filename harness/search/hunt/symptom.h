#pragma once

#include <span>

#include "harness/search/hunt/feedback.h"
#include "harness/search/recheck/wording.h"

namespace pmusim::hunt {

using recheck::gist_of;

// A violation's wording, and the class of its event. It is cheap, but one cause can have many
// symptoms, and one symptom many causes.
Feature symptom_of(const Violation& violation, std::span<const record::EventFacts> facts);

}  // namespace pmusim::hunt
