#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/scenario/text.h"
#include "harness/support/document.h"

namespace pmusim {

// Numbers the names of one kind of thing in the order they are declared.
class NameIndex {
 public:
  explicit NameIndex(std::string kind) : kind_(std::move(kind)) {}

  bool add(const std::string& name);  // false if it is taken
  std::optional<std::uint16_t> find(std::string_view name) const;
  std::uint16_t require(const Node& name) const;  // throws InputError
  const std::vector<std::string>& names() const { return names_; }

 private:
  std::string kind_;
  std::vector<std::string> names_;
  std::map<std::string, std::uint16_t, std::less<>> numbers_;
};

// What the events and steps of a scenario can refer to.
struct References {
  NameIndex events{"event"};
  NameIndex tasks{"task"};
  NameIndex cgroups{"cgroup"};
  unsigned cpu_count = 1;
  std::vector<Text> core_types;  // of the CPUs, if the scenario names them

  // Throw InputError if the scenario has no such CPU.
  unsigned cpu(const Node& number) const;
  unsigned cpu(std::uint64_t number, const Place& place) const;
};

}  // namespace pmusim
