#pragma once

#include <string>

#include "harness/review/series.h"

// One stage of a series as text, as JSON, and for KTAP and JUnit.
namespace pmusim::review {

std::string stage_text(const Stage& stage, const BatchRequest& request);
std::string stage_json_lines(const Stage& stage);
exports::TestSuite stage_suite(const Stage& stage);

}  // namespace pmusim::review
