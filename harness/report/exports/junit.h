#pragma once

#include <span>
#include <string>

#include "harness/report/exports/test_result.h"

namespace pmusim::exports {

// JUnit's XML report. It has no times, so that equal runs give equal files.
std::string junit_xml(std::span<const TestSuite> suites);

}  // namespace pmusim::exports
