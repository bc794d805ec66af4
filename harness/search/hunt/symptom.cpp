#include "harness/search/hunt/symptom.h"

#include <algorithm>
#include <cctype>

namespace pmusim::hunt {

std::string gist_of(std::string_view message) {
  const auto is_word = [](unsigned char letter) { return std::isalnum(letter) != 0; };
  std::string gist;
  for (const auto* at = message.begin(); at != message.end();) {
    const auto* end = is_word(*at) ? std::find_if_not(at, message.end(), is_word) : at + 1;
    const auto first = static_cast<unsigned char>(*at);
    if (std::isdigit(first) != 0) {
      gist += 'N';
    } else if (std::isupper(first) != 0 && end == at + 1) {
      gist += 'E';
    } else {
      gist.append(at, end);
    }
    at = end;
  }
  return gist;
}

Feature wording_of(const Violation& violation) {
  Feature wording = feature_of(violation.check);
  for (const char letter : gist_of(violation.message)) {
    // Signs, powers, plurals and counters' names make no other wording.
    const bool counts = std::islower(static_cast<unsigned char>(letter)) != 0 && letter != 's';
    wording = counts ? feature_of(wording, letter) : wording;
  }
  return wording;
}

Feature symptom_of(const Violation& violation, std::span<const record::EventFacts> facts) {
  return feature_of(wording_of(violation),
                    violation.event ? class_of(facts[*violation.event]) : ~0U);
}

}  // namespace pmusim::hunt
