#pragma once

#include <boost/json/object.hpp>
#include <cstdint>
#include <string>
#include <vector>

// Tells the result of a search from its JSON, which is all that `merge` has of it.
namespace pmusim {

inline constexpr int kSearchResultFormat = 1;

std::string grouped(std::uint64_t number);  // "12,345"
std::string roughly(double number);         // "about 12,000"

// Says that `bounds` left out hits or preemptions, for the verdict.
std::vector<std::string> bound_caveats(const boost::json::value& bounds);

// How far the search got, within which bounds, and what it covered; in 72 columns.
std::string search_summary(const boost::json::object& result);

}  // namespace pmusim
