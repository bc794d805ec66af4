#include "harness/run/schedules/shard.h"

#include <fmt/format.h>

#include "harness/support/number.h"
#include "harness/support/strings.h"

namespace pmusim {

Shard parse_shard(const Text& text) {
  const std::vector<std::string_view> parts = split(text.text, '/');
  const std::uint64_t index = parts.size() == 2 ? parse_number(parts[0], text.place) : 0;
  const std::uint64_t count = parts.size() == 2 ? parse_number(parts[1], text.place) : 0;
  if (index < 1 || index > count || count > Shard::kMost) {
    throw InputError(text.place, fmt::format("{} is not K/N, with K from 1 to N and N at most {}",
                                             in_quotes(text.text), Shard::kMost));
  }
  return {static_cast<unsigned>(index), static_cast<unsigned>(count)};
}

}  // namespace pmusim
