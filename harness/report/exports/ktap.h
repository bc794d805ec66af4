#pragma once

#include <cstddef>
#include <string>

#include "harness/report/exports/test_result.h"

// The kernel's test format, as its Documentation/dev-tools/ktap.rst describes it.
namespace pmusim::exports {

std::string ktap_plan(std::size_t tests);

// One test, numbered from 1. A suite of several results has them as its subtests.
std::string ktap_test(std::size_t number, const TestSuite& suite);

}  // namespace pmusim::exports
