#pragma once

#include <boost/json/object.hpp>
#include <set>
#include <string>

namespace pmusim::causes {

// What a failure looks like, in words that hold no address, line number, count or event's name.
// See docs/causes.md.
struct Cause {
  std::string fault;     // such as "fails exact"
  std::string function;  // at which it shows; empty for an omission
  // The statement that warns or crashes. Failures with other circumstances are others.
  std::set<std::string> circumstances;
  // The kind of event, and hardware choices. A failure may have more of these than its cause needs.
  std::set<std::string> traits;

  std::string key() const;          // fit for a file's name; equal only for equal causes
  std::string description() const;  // one line

  bool operator==(const Cause&) const = default;
};

bool is_hardware_choice(const std::string& trait);

// Whether the first makes hardware choices, and the failure makes them all too.
bool needs_hardware_of(const Cause& known, const Cause& failure);
// Whether a failure with the second cause is an instance of the first.
bool explains(const Cause& general, const Cause& particular);
bool same_cause(const Cause& one, const Cause& other);

boost::json::object cause_json(const Cause& cause);
Cause read_cause(const boost::json::value& json);  // throws InputError

}  // namespace pmusim::causes
