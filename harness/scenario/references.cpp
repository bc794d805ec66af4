#include "harness/scenario/references.h"

#include <fmt/core.h>

#include "harness/support/number.h"

namespace pmusim {

bool NameIndex::add(const std::string& name) {
  const bool is_new = numbers_.emplace(name, names_.size()).second;
  if (is_new) {
    names_.push_back(name);
  }
  return is_new;
}

std::optional<std::uint16_t> NameIndex::find(std::string_view name) const {
  const auto found = numbers_.find(name);
  return found == numbers_.end() ? std::nullopt : std::optional(found->second);
}

std::uint16_t NameIndex::require(const Node& name) const {
  if (const auto number = find(name.scalar(fmt::format("the {}'s name", kind_)))) {
    return *number;
  }
  throw InputError(name.place, unknown_word(kind_, name.text, names_) +
                                   (names_.empty() ? "; the scenario declares none" : ""));
}

unsigned References::cpu(const Node& number) const {
  return cpu(number_of(number), number.place);
}

unsigned References::cpu(std::uint64_t number, const Place& place) const {
  if (number >= cpu_count) {
    throw InputError(place, fmt::format("there is no CPU {}: 'cpus' is {}, and they count from 0",
                                        number, cpu_count));
  }
  return number;
}

}  // namespace pmusim
