#include "harness/search/hunt/symptom.h"

namespace pmusim::hunt {

Feature symptom_of(const Violation& violation, std::span<const record::EventFacts> facts) {
  Feature symptom = violation.event ? class_of(facts[*violation.event]) : ~0U;
  for (const char letter : recheck::wording_of(violation)) {
    symptom = feature_of(symptom, letter);
  }
  return symptom;
}

}  // namespace pmusim::hunt
