#pragma once

#include <boost/json/object.hpp>
#include <optional>
#include <string>

namespace pmusim {

// Why the counts in a hunt's result are no evidence for a pass, if they are not.
std::optional<std::string> why_hunt_proves_nothing(const boost::json::object& result);

}  // namespace pmusim
