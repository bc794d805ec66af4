#include "harness/scenario/generic_events.h"

#include <fmt/core.h>
#include <linux/perf_event.h>

#include <array>
#include <span>

#include "harness/support/strings.h"

namespace pmusim {
namespace {

// Each entry holds the aliases of one thing, and its index is that thing's number in the ABI.
using AliasTable = std::span<const std::string_view>;

constexpr auto kHardwareAliases = std::to_array<std::string_view>({
    "cycles cpu-cycles",
    "instructions",
    "cache-references",
    "cache-misses",
    "branches branch-instructions",
    "branch-misses",
    "bus-cycles",
    "stalled-cycles-frontend idle-cycles-frontend",
    "stalled-cycles-backend idle-cycles-backend",
    "ref-cycles",
});
constexpr auto kSoftwareAliases = std::to_array<std::string_view>({
    "cpu-clock",
    "task-clock",
    "page-faults faults",
    "context-switches cs",
    "cpu-migrations migrations",
    "minor-faults",
    "major-faults",
    "alignment-faults",
    "emulation-faults",
    "dummy",
    "bpf-output",
    "cgroup-switches",
});
constexpr auto kCacheAliases = std::to_array<std::string_view>({
    "L1-dcache l1-d l1d L1-data",
    "L1-icache l1-i l1i L1-instruction",
    "LLC L2",
    "dTLB d-tlb Data-TLB",
    "iTLB i-tlb Instruction-TLB",
    "branch branches bpu btb bpc",
    "node",
});
constexpr auto kCacheOperationAliases = std::to_array<std::string_view>({
    "loads load read",
    "stores store write",
    "prefetches prefetch speculative-read speculative-load",
});
constexpr auto kCacheResultAliases =
    std::to_array<std::string_view>({"refs reference ops access", "misses miss"});

// Removes a leading "ALIAS-" from `rest`, and gives its number.
std::optional<std::uint64_t> take_alias(AliasTable table, std::string_view& rest) {
  for (std::size_t number = 0; number < table.size(); ++number) {
    for (const std::string_view alias : split(table[number], ' ')) {
      if (rest.starts_with(lower_case(alias) + "-")) {
        rest.remove_prefix(alias.size() + 1);
        return number;
      }
    }
  }
  return std::nullopt;
}

std::optional<std::uint64_t> whole_alias(AliasTable table, std::string_view rest) {
  const auto number = take_alias(table, rest);
  return rest.empty() ? number : std::nullopt;
}

// The operation and the result are each optional, and come in either order.
std::optional<std::uint64_t> cache_config(std::string_view rest) {
  const auto cache = take_alias(kCacheAliases, rest);
  auto operation = take_alias(kCacheOperationAliases, rest);
  const auto result = take_alias(kCacheResultAliases, rest);
  if (!operation) {
    operation = take_alias(kCacheOperationAliases, rest);
  }
  if (!cache || !rest.empty()) {
    return std::nullopt;
  }
  return *cache | operation.value_or(0) << 8 | result.value_or(0) << 16;
}

}  // namespace

std::optional<GenericEvent> find_generic_event(std::string_view name) {
  const std::string words = lower_case(name) + "-";
  if (const auto config = whole_alias(kHardwareAliases, words)) {
    return GenericEvent{PERF_TYPE_HARDWARE, *config};
  }
  if (const auto config = whole_alias(kSoftwareAliases, words)) {
    return GenericEvent{PERF_TYPE_SOFTWARE, *config};
  }
  if (const auto config = cache_config(words)) {
    return GenericEvent{PERF_TYPE_HW_CACHE, *config};
  }
  return std::nullopt;
}

std::vector<std::string> generic_event_names() {
  std::vector<std::string> names;
  for (const AliasTable table : {AliasTable(kHardwareAliases), AliasTable(kSoftwareAliases)}) {
    for (const std::string_view aliases : table) {
      names.emplace_back(split(aliases, ' ')[0]);
    }
  }
  for (const std::string_view caches : kCacheAliases) {
    const std::string_view cache = split(caches, ' ')[0];
    for (const std::string_view operations : kCacheOperationAliases) {
      const std::vector<std::string_view> plural_first = split(operations, ' ');
      names.push_back(fmt::format("{}-{}", cache, plural_first[0]));
      names.push_back(fmt::format("{}-{}-misses", cache, plural_first[1]));
    }
  }
  return names;
}

}  // namespace pmusim
