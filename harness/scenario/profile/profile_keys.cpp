#include "harness/scenario/profile/profile_keys.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

#include "harness/scenario/word_table.h"
#include "harness/support/number.h"

namespace pmusim {
namespace {

using model::CoreType;
using model::Profile;

constexpr std::uint64_t kLargestWord = std::numeric_limits<std::uint32_t>::max();
constexpr std::size_t kMaxListLength = 256;

std::vector<std::string> core_type_keys() {
  return {"cpuid",           "perf-capabilities", "counters",
          "pebs-counters",   "precise-counters",  "precise-events",
          "slots-per-cycle", "topdown-metrics"};
}

std::uint32_t in_range(std::uint64_t value, std::uint64_t minimum, std::uint64_t maximum,
                       const Place& place) {
  if (value < minimum || value > maximum) {
    throw InputError(place,
                     fmt::format("{} is out of range; expected {} to {}", value, minimum, maximum));
  }
  return value;
}

std::uint32_t word_of(const Node& node) {
  return in_range(number_of(node), 0, kLargestWord, node.place);
}

void take(const Node& map, std::string_view key, std::uint64_t minimum, std::uint64_t maximum,
          std::uint32_t& target) {
  if (const Node* node = map.find(key)) {
    target = in_range(number_of(*node), minimum, maximum, node->place);
  }
}

void take(const Node& map, std::string_view key, std::uint64_t& target) {
  if (const Node* node = map.find(key)) {
    target = number_of(*node);
  }
}

void take(const Node& map, std::string_view key, std::string& target) {
  if (const Node* node = map.find(key)) {
    target = node->scalar(key);
  }
}

const Node& short_enough(const Node& node) {
  if (node.items.size() > kMaxListLength) {
    throw InputError(node.place, fmt::format("more than {} entries", kMaxListLength));
  }
  return node;
}

void take(const Node& map, std::string_view key, std::vector<std::uint64_t>& target) {
  if (const Node* node = map.find(key)) {
    target.clear();
    for (const Node& item : short_enough(node->list(key)).items) {
      target.push_back(number_of(item));
    }
  }
}

template <typename Visit>
void for_each_entry(const Node& map, std::string_view key, const Visit& visit) {
  if (const Node* node = map.find(key)) {
    for (std::size_t i = 0; i < short_enough(node->map(key)).keys.size(); ++i) {
      visit(node->keys[i], node->items[i]);
    }
  }
}

// The newest entry goes first, so that it also wins where it overlaps an older one.
void apply_cpuid_leaf(const Node& key, const Node& value, CoreType& type) {
  const auto part = [&key](std::string_view text) {
    return in_range(parse_number(text, key.place), 0, kLargestWord, key.place);
  };
  const std::string_view text = key.text;
  const std::size_t dot = text.find('.');
  model::CpuidLeaf leaf{.leaf = part(text.substr(0, dot))};
  if (dot != std::string_view::npos) {
    leaf.subleaf = part(text.substr(dot + 1));
  }
  if (value.list("a CPUID leaf").items.size() != leaf.words.size()) {
    throw InputError(value.place, "a CPUID leaf is four numbers: EAX, EBX, ECX and EDX");
  }
  std::transform(value.items.begin(), value.items.end(), leaf.words.begin(), word_of);
  type.cpuid.insert(type.cpuid.begin(), leaf);
}

void apply_core_type_keys(const Node& map, CoreType& type) {
  for_each_entry(map, "cpuid",
                 [&](const Node& key, const Node& value) { apply_cpuid_leaf(key, value, type); });
  take(map, "perf-capabilities", type.perf_capabilities);
  take(map, "counters", type.counters);
  take(map, "pebs-counters", type.pebs_counters);
  take(map, "precise-counters", type.precise_counters);
  take(map, "precise-events", type.precise_events);
  take(map, "slots-per-cycle", 0, 64, type.slots_per_cycle);
  take(map, "topdown-metrics", 0, 8, type.topdown_metrics);
}

void apply_core_types(const Node& map, std::vector<CoreType>& types) {
  if (types.empty()) {
    types.push_back({.name = "core"});
  }
  for (CoreType& type : types) {
    apply_core_type_keys(map, type);
  }
  for_each_entry(map, "core-types", [&](const Node& key, const Node& value) {
    if (key.text != "core" && key.text != "atom") {
      throw InputError(key.place, unknown_word("core type", key.text, {"core", "atom"}));
    }
    if (key.text == "atom" && types.size() == 1) {
      types.push_back(types.front());
      types.back().name = key.text;
    }
    value.map("a core type").allow_only(core_type_keys());
    apply_core_type_keys(value, key.text == "core" ? types.front() : types.back());
  });
}

void apply_events(const Node& map, Profile& profile) {
  for_each_entry(map, "events", [&](const Node& key, const Node& value) {
    const auto& names = model::kGenericEventNames;
    const auto* const found = std::find(names.begin(), names.end(), key.text);
    if (found == names.end()) {
      throw InputError(key.place,
                       unknown_word("generic event", key.text,
                                    std::vector<std::string>(names.begin(), names.end())));
    }
    profile.generic_events[found - names.begin()] = number_of(value);
  });
  for_each_entry(map, "aliases", [&](const Node& key, const Node& value) {
    profile.aliases.insert(profile.aliases.begin(), {number_of(key), number_of(value)});
  });
  take(map, "fixed-events", profile.fixed_events);
  take(map, "cycle-events", profile.cycle_events);
}

void apply_storage_range(const Node& key, const Node& value, Profile& profile) {
  model::StorageRange range{.name = key.text};
  if (value.kind == Node::Kind::map) {
    value.allow_only({"at", "count", "value"});
    range.first = word_of(value.require("at"));
    take(value, "count", 1, model::kMaxStorageRegisters, range.count);
    take(value, "value", range.reset_value);
  } else {
    range.first = word_of(value);
  }
  std::erase_if(profile.storage,
                [&](const model::StorageRange& old) { return old.name == range.name; });
  profile.storage.push_back(range);
}

void apply_uncore(const Node& map, model::UncoreShape& shape) {
  map.allow_only(
      {"l3-counters", "fabric-counters", "memory-controllers", "counters-per-controller"});
  take(map, "l3-counters", 0, model::kMaxL3Counters, shape.l3_counters);
  take(map, "fabric-counters", 0, model::kMaxFabricCounters, shape.fabric_counters);
  take(map, "memory-controllers", 0, model::kMaxControllerCounters, shape.memory_controllers);
  take(map, "counters-per-controller", 0, model::kMaxControllerCounters,
       shape.counters_per_controller);
}

constexpr std::array<Word<model::Vendor>, 2> kVendors = {
    {{"intel", model::Vendor::intel}, {"amd", model::Vendor::amd}}};

}  // namespace

void apply_profile_keys(const Node& map, Profile& profile) {
  if (const Node* format = map.find("format"); format != nullptr && number_of(*format) != 1) {
    throw InputError(format->place, "this pmusim reads profiles of format 1 only");
  }
  std::vector<std::string> keys = core_type_keys();
  keys.insert(keys.end(),
              {"format", "base", "name", "about", "vendor", "microcode", "threads-per-core",
               "threads-per-l3", "max-cpus", "l3-bytes", "core-types", "events", "fixed-events",
               "cycle-events", "aliases", "storage", "uncore"});
  map.allow_only(keys);
  take(map, "name", profile.name);
  take(map, "about", profile.about);
  if (const Node* vendor = map.find("vendor")) {
    profile.vendor =
        require_word(kVendors, {vendor->scalar("vendor"), vendor->place}, "vendor").value;
  }
  take(map, "microcode", 0, kLargestWord, profile.microcode);
  take(map, "threads-per-core", 1, 2, profile.threads_per_core);
  take(map, "threads-per-l3", 1, model::kMaxCpus, profile.threads_per_l3);
  take(map, "max-cpus", 1, model::kMaxCpus, profile.max_cpus);
  take(map, "l3-bytes", 1024, kLargestWord, profile.l3_bytes);
  apply_core_types(map, profile.core_types);
  apply_events(map, profile);
  for_each_entry(map, "storage", [&](const Node& key, const Node& value) {
    apply_storage_range(key, value, profile);
  });
  if (const Node* uncore = map.find("uncore")) {
    apply_uncore(uncore->map("uncore"), profile.uncore);
  }
}

}  // namespace pmusim
