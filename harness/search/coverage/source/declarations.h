#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "harness/search/coverage/source/c_source.h"

// Which names a piece of C outside any function's body declares.
namespace pmusim::coverage {

struct Declared {
  enum class Kind : std::uint8_t {
    name,      // of a variable, function, type, constant or macro
    tag,       // of a struct, union or enum
    member,    // of `holder`
    argument,  // to the macro `holder`, which declares it or a name that is pasted from it
  };

  Kind kind = Kind::name;
  std::string_view name;
  std::string_view holder;

  auto operator<=>(const Declared&) const = default;
};

// What a change to this token of a declaration is a change to.
std::vector<Declared> declared_at(const CSource& source, int token);
// The struct, union or enum whose definition holds the token, with any name that it declares.
std::vector<Declared> type_around(const CSource& source, int token);

std::string_view function_name(const CSource& source, int function);
// Whether it is empty, or only returns a value. The compiler may leave no trace of such a one.
bool is_stub(const CSource& source, int function);

// Whether this word stands for a parameter or a variable of the function or macro that it is in.
bool is_local(const CSource& source, int token);

}  // namespace pmusim::coverage
