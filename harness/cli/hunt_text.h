#pragma once

#include <boost/json/object.hpp>
#include <string>

namespace pmusim::cli {

// A hunt's result for a reader: each new failure with its scenario, and then what was searched.
std::string hunt_text(const boost::json::object& result);

}  // namespace pmusim::cli
