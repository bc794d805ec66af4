#pragma once

#include <fmt/format.h>

#include <array>
#include <boost/pfr/core.hpp>
#include <concepts>
#include <optional>
#include <string>
#include <vector>

#include "model/core/profile.h"

namespace pmusim {

// A C++ initialiser for a Profile or any part of one. It goes by the structs themselves, so a new
// member is never left out.
class ProfileCode {
 public:
  static std::string of(std::unsigned_integral auto number) {
    return fmt::format("{:#x}U", number);
  }
  static std::string of(model::Vendor vendor) {
    return fmt::format("Vendor{{{}}}", static_cast<int>(vendor));
  }
  static std::string of(const std::string& text) { return fmt::format("R\"text({})text\"", text); }

  template <typename Value>
  static std::string of(const std::optional<Value>& value) {
    return value ? of(*value) : "std::nullopt";
  }
  template <typename Item>
  static std::string of(const std::vector<Item>& items) {
    return list_of(items);
  }
  template <typename Item, std::size_t size>
  static std::string of(const std::array<Item, size>& items) {
    return "{" + list_of(items) + "}";
  }

  template <typename Struct>
  requires std::is_aggregate_v<Struct>
  static std::string of(const Struct& value) {
    std::string code = "{";
    boost::pfr::for_each_field(value, [&](const auto& field) { code += of(field) + ", "; });
    return code + "}\n";
  }

 private:
  static std::string list_of(const auto& items) {
    std::string code = "{";
    for (const auto& item : items) {
      code += of(item) + ", ";
    }
    return code + "}";
  }
};

}  // namespace pmusim
