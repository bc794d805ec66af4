#include "harness/report/json_line.h"

#include <algorithm>
#include <boost/json/serialize.hpp>

#include "harness/support/encoding.h"
#include "harness/support/strings.h"

namespace pmusim {

std::string json_line(const boost::json::value& value) {
  const std::string text = boost::json::serialize(value);
  std::string line;
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t length = character_length(rest);
    line += length > 0 ? std::string(rest.substr(0, length)) : '\\' + printable(rest.substr(0, 1));
    rest.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return line + '\n';
}

}  // namespace pmusim
