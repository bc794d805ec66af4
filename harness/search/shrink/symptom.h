#pragma once

#include <set>
#include <span>
#include <string>

#include "harness/drivers/symbols/debug_info.h"
#include "harness/machine/setup.h"
#include "harness/oracle/checks/violation.h"

namespace pmusim::shrinking {

// Tells the failure that is being shrunk from other bugs, and from mistakes in a scenario.
class Symptom {
 public:
  // `kept` is one of `all`.
  Symptom(const Setup& setup, const Violation& kept, std::span<const Violation> all,
          const DebugInfo& debug_info);

  Check check() const { return check_; }
  // Null unless the violations of a run show the same failure.
  const Violation* find_in(const Setup& setup, std::span<const Violation> violations) const;

 private:
  std::string key_of(const Setup& setup, const Violation& violation) const;

  const DebugInfo& debug_info_;
  Check check_;
  std::string key_;
  std::set<Check> companions_;
  std::set<std::string> failed_expectations_;
};

}  // namespace pmusim::shrinking
