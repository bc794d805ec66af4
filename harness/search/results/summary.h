#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/search/results/search_result.h"

// The result of `explore` or `merge` in words.
namespace pmusim {

std::string grouped(std::uint64_t number);  // "12,345"
std::string roughly(double number);         // "about 12,000"

// Says that `bounds` left out hits or preemptions, for the verdict.
std::vector<std::string> bound_caveats(const ReportedBounds& bounds);

// How far the search got, within which bounds, and what it covered; in 72 columns.
std::string search_summary(const SearchSummary& result);

}  // namespace pmusim
