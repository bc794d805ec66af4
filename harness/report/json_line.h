#pragma once

#include <boost/json/value.hpp>
#include <string>

namespace pmusim {

// With a newline. JSON cannot hold a byte that is not UTF-8, as a file's name may, so such a byte
// becomes the text \xNN.
std::string json_line(const boost::json::value& value);

}  // namespace pmusim
