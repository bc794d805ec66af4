#pragma once

#include <boost/describe.hpp>
#include <boost/json.hpp>
#include <boost/mp11/algorithm.hpp>
#include <optional>
#include <type_traits>
#include <vector>

#include "harness/report/run_report.h"
#include "harness/run/message.h"
#include "harness/search/triage/cause.h"

// Converts a described struct to and from JSON; its members' names are the keys. Boost 1.81's own
// conversion cannot do it, as it allows no base class, no absent key and no unknown key.
namespace pmusim {

// A member whose key is left out when it is empty. An empty std::optional is null instead.
template <typename Value>
struct Omittable : std::optional<Value> {
  using std::optional<Value>::optional;
  using std::optional<Value>::operator=;
};

template <typename Struct>
using JsonMembers = boost::describe::describe_members<Struct, boost::describe::mod_public |
                                                                  boost::describe::mod_inherited>;

template <typename Value>
boost::json::value to_json(const Value& value) {
  if constexpr (boost::describe::has_describe_members<Value>::value) {
    boost::json::object object;
    boost::mp11::mp_for_each<JsonMembers<Value>>([&](auto member) {
      const auto& field = value.*member.pointer;
      if constexpr (!message::kIs<std::remove_cvref_t<decltype(field)>, Omittable>) {
        object[member.name] = to_json(field);
      } else if (field) {
        object[member.name] = to_json(*field);
      }
    });
    return object;
  } else if constexpr (message::kIs<Value, std::optional>) {
    return value ? to_json(*value) : boost::json::value();
  } else if constexpr (message::kIs<Value, std::vector>) {
    boost::json::array array;
    for (const auto& item : value) {
      array.push_back(to_json(item));
    }
    return array;
  } else if constexpr (std::is_same_v<Value, Verdict>) {
    return boost::json::value(verdict_name(value));
  } else if constexpr (std::is_same_v<Value, causes::Cause>) {
    return causes::cause_json(value);
  } else {
    return boost::json::value_from(value);
  }
}

// Throws some std::exception if the JSON is not of that type.
template <typename Value>
Value from_json(const boost::json::value& json) {
  Value value{};
  if constexpr (boost::describe::has_describe_members<Value>::value) {
    boost::mp11::mp_for_each<JsonMembers<Value>>([&](auto member) {
      using Field = std::remove_cvref_t<decltype(value.*member.pointer)>;
      if constexpr (!message::kIs<Field, Omittable>) {
        value.*member.pointer = from_json<Field>(json.at(member.name));
      } else if (json.as_object().contains(member.name)) {
        (value.*member.pointer)
            .emplace(from_json<typename Field::value_type>(json.at(member.name)));
      }
    });
  } else if constexpr (message::kIs<Value, std::optional>) {
    value = json.is_null() ? Value() : from_json<typename Value::value_type>(json);
  } else if constexpr (message::kIs<Value, std::vector>) {
    for (const boost::json::value& item : json.as_array()) {
      value.push_back(from_json<typename Value::value_type>(item));
    }
  } else if constexpr (std::is_same_v<Value, Verdict>) {
    value = json == "pass" ? Verdict::pass : json == "fail" ? Verdict::fail : Verdict::inconclusive;
  } else if constexpr (std::is_same_v<Value, causes::Cause>) {
    value = causes::read_cause(json);
  } else {
    value = boost::json::value_to<Value>(json);
  }
  return value;
}

}  // namespace pmusim
