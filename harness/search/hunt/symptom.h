#pragma once

#include <span>
#include <string>
#include <string_view>

#include "harness/oracle/checks/violation.h"
#include "harness/search/hunt/feedback.h"

namespace pmusim::hunt {

// A message with N for each number and E for each event's name, so that like ones are equal.
std::string gist_of(std::string_view message);

// Its check and the gist of its message, which shrinking and a recompile leave as they are.
Feature wording_of(const Violation& violation);

// That, and the class of its event. It is cheap, but one cause can have many symptoms, and one
// symptom many causes.
Feature symptom_of(const Violation& violation, std::span<const record::EventFacts> facts);

}  // namespace pmusim::hunt
