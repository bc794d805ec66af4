#include "model/core/msr_table.h"

#include <algorithm>

namespace pmusim::model {

std::string MsrCatalog::with_numbers(std::string_view pattern, unsigned position,
                                     unsigned per_box) {
  std::string text;
  for (const char each : pattern) {
    if (each == '#' || each == '@') {
      text += std::to_string(each == '#' ? position % per_box : position / per_box);
    } else {
      text += each;
    }
  }
  return text;
}

void MsrCatalog::add_names(MsrInfo& info, std::string_view names) {
  while (!names.empty()) {
    const std::string_view name = names.substr(0, names.find(' '));
    (info.name.empty() ? info.name : info.other_names.emplace_back()) = name;
    names.remove_prefix(std::min(name.size() + 1, names.size()));
  }
}

}  // namespace pmusim::model
