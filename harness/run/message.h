#pragma once

#include <boost/pfr/core.hpp>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <ranges>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

// Turns a value into bytes and back, to pass it between copies of this program. The bytes are never
// stored, so they have no version.
//
// A message is made of numbers, enums, strings of any bytes, paths, optionals, variants, tuples,
// standard containers and plain structs. A struct's fields are found by the compiler, so none can
// be forgotten. A class with private fields names them: `auto fields() { return std::tie(a_); }`.
namespace pmusim {
namespace message {

template <typename Type, template <typename...> typename Template>
inline constexpr bool kIs = false;
template <template <typename...> typename Template, typename... Arguments>
inline constexpr bool kIs<Template<Arguments...>, Template> = true;

template <typename Value>
concept Number = std::is_arithmetic_v<Value> || std::is_enum_v<Value>;
template <typename Value>
concept Tuple = requires {
  std::tuple_size<Value>::value;
};

template <typename Value>
auto fields_of(Value& value) {
  if constexpr (requires { value.fields(); }) {
    return value.fields();
  } else if constexpr (Tuple<Value>) {
    return std::apply([](auto&... items) { return std::tie(items...); }, value);
  } else {
    return boost::pfr::structure_tie(value);
  }
}

template <typename Value>
void write(std::string& bytes, const Value& value) {
  if constexpr (Number<Value>) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof(value));
  } else if constexpr (std::is_same_v<Value, std::filesystem::path>) {
    write(bytes, value.native());
  } else if constexpr (std::is_same_v<Value, std::string>) {
    write(bytes, value.size());
    bytes += value;
  } else if constexpr (kIs<Value, std::optional>) {
    write(bytes, value.has_value());
    if (value) {
      write(bytes, *value);
    }
  } else if constexpr (kIs<Value, std::variant>) {
    write(bytes, value.index());
    std::visit([&](const auto& held) { write(bytes, held); }, value);
  } else if constexpr (std::ranges::range<Value> && !Tuple<Value>) {
    write(bytes, value.size());
    for (const auto& item : value) {
      write(bytes, item);
    }
  } else {
    std::apply([&](const auto&... fields) { (write(bytes, fields), ...); },
               fields_of(const_cast<Value&>(value)));
  }
}

// The sender may have run a driver, so no size is taken on trust.
inline std::string_view take(std::string_view& bytes, std::size_t size) {
  if (size > bytes.size()) {
    throw std::runtime_error("a worker's message is cut short");
  }
  return std::exchange(bytes, bytes.substr(size)).substr(0, size);
}

template <typename Value>
Value read(std::string_view& bytes);

template <typename Variant, std::size_t kIndex = 0>
Variant read_alternative(std::string_view& bytes, std::size_t index) {
  if constexpr (kIndex == std::variant_size_v<Variant>) {
    throw std::runtime_error("a worker's message is of no known kind");
  } else if (index == kIndex) {
    return Variant(std::in_place_index<kIndex>,
                   read<std::variant_alternative_t<kIndex, Variant>>(bytes));
  } else {
    return read_alternative<Variant, kIndex + 1>(bytes, index);
  }
}

template <typename Value>
Value read(std::string_view& bytes) {
  Value value{};
  if constexpr (std::is_same_v<Value, bool>) {
    value = read<char>(bytes) != 0;
  } else if constexpr (Number<Value>) {
    take(bytes, sizeof(value)).copy(reinterpret_cast<char*>(&value), sizeof(value));
  } else if constexpr (std::is_same_v<Value, std::string> ||
                       std::is_same_v<Value, std::filesystem::path>) {
    value = take(bytes, read<std::size_t>(bytes));
  } else if constexpr (kIs<Value, std::optional>) {
    if (read<bool>(bytes)) {
      value = read<typename Value::value_type>(bytes);
    }
  } else if constexpr (kIs<Value, std::variant>) {
    value = read_alternative<Value>(bytes, read<std::size_t>(bytes));
  } else if constexpr (std::ranges::range<Value> && !Tuple<Value>) {
    for (auto left = read<std::size_t>(bytes); left > 0; --left) {
      if constexpr (requires { typename Value::mapped_type; }) {
        value.insert(read<std::pair<typename Value::key_type, typename Value::mapped_type>>(bytes));
      } else {
        value.insert(value.end(), read<typename Value::value_type>(bytes));
      }
    }
  } else {
    std::apply(
        [&]<typename... Fields>(Fields&... fields) { ((fields = read<Fields>(bytes)), ...); },
        fields_of(value));
  }
  return value;
}

}  // namespace message

template <typename Value>
std::string encode_message(const Value& value) {
  std::string bytes;
  message::write(bytes, value);
  return bytes;
}

// Throws std::runtime_error if the bytes are not of such a value.
template <typename Value>
Value decode_message(std::string_view bytes) {
  return message::read<Value>(bytes);
}

}  // namespace pmusim
