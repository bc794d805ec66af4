#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace pmusim::model {

struct MsrInfo {
  std::uint32_t address = 0;
  std::string name;                      // short, such as GLOBAL_CTRL
  std::vector<std::string> other_names;  // the manual's and Linux's
  std::string about;
  std::uint32_t home = 0;  // equal for all addresses of one register
};

}  // namespace pmusim::model
