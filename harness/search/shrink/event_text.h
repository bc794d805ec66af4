#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/support/document.h"

namespace pmusim::shrinking {

// One valid event in perf's syntax, in pieces that can be left out.
struct EventText {
  explicit EventText(std::string_view text);

  std::string text() const;

  std::string name;
  std::vector<std::string> terms;
  std::string modifiers;
};

// The events of a valid `perf record -e` string, as a map that says the same.
Node events_as_map(const Node& text);

}  // namespace pmusim::shrinking
