#pragma once

#include <boost/json/object.hpp>
#include <optional>
#include <set>
#include <span>
#include <string>

namespace pmusim::causes {

// How a run first went wrong, in words that hold no address, line number, count or event's name.
// See docs/causes.md.
struct Cause {
  std::string fault;     // what the driver did, such as "miscounts"
  std::string function;  // that did it; empty for an omission
  // What met the event since it was last in order. Failures with other circumstances are others.
  std::set<std::string> circumstances;
  // The kind of event. A failure may have more of these than its cause needs.
  std::set<std::string> traits;

  std::string key() const;          // fit for a file's name; equal only for equal causes
  std::string description() const;  // one line

  bool operator==(const Cause&) const = default;
};

// Whether a failure with the second cause is an instance of the first.
bool explains(const Cause& general, const Cause& particular);
bool same_cause(const Cause& one, const Cause& other);
// Of those that are the same cause, the one that has most in common with it; of equals, the first.
std::optional<std::size_t> closest(const Cause& cause, std::span<const Cause> others);

boost::json::object cause_json(const Cause& cause);
Cause read_cause(const boost::json::value& json);  // throws InputError

}  // namespace pmusim::causes
