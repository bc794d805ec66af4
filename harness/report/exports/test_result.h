#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace pmusim::exports {

// What a CI system is told of a scenario or one of its cases.
struct TestResult {
  enum class Kind : std::uint8_t { pass, expected_failure, skip, failure, error };

  Kind kind = Kind::pass;
  std::string name;
  std::string summary;     // why it is not a plain pass
  std::string details;     // whole lines
  std::string error_type;  // of an error: "inconclusive", "not built" or "bad input"
};

// Those of one file.
struct TestSuite {
  std::string name;
  std::vector<TestResult> results;
};

}  // namespace pmusim::exports
