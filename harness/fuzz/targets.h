#pragma once

#include <span>
#include <string_view>

namespace pmusim {

// Gives any bytes to a parser, and says whether it took them. Throws std::logic_error if the parser
// breaks a promise: that a refusal is one printable line with a place inside the input, and that
// what it takes reads the same when written out again.
struct FuzzTarget {
  std::string_view name;
  bool (*accepts)(std::string_view bytes);
};

std::span<const FuzzTarget> fuzz_targets();

}  // namespace pmusim
