#include "harness/scenario/event_terms.h"

#include <algorithm>
#include <utility>

#include "harness/scenario/word_table.h"
#include "harness/support/strings.h"

namespace pmusim {
namespace {

constexpr std::uint64_t kSlots = 0x0400;
constexpr std::uint64_t kFirstMetric = 0x8000;
constexpr std::uint64_t kLastMetric = 0x8700;

constexpr auto kEncodings = std::to_array<Word<std::uint64_t>>({
    {"slots", kSlots},
    {"topdown.slots", kSlots},
    {"topdown-retiring", kFirstMetric},
    {"topdown-bad-spec", 0x8100},
    {"topdown-fe-bound", 0x8200},
    {"topdown-be-bound", 0x8300},
    {"topdown-heavy-ops", 0x8400},
    {"topdown-br-mispredict", 0x8500},
    {"topdown-fetch-lat", 0x8600},
    {"topdown-mem-bound", kLastMetric},
});

enum class Role : std::uint8_t { other, slots, metric };

struct Entry {
  Event event;
  Role role;
  std::size_t group;  // where its leader was written

  bool moves_as(Role wanted) const { return role == wanted && !event.keeps_place; }
};

std::uint64_t named_encoding(std::string_view name) {
  const auto* known = find_word(kEncodings, lower_case(name));
  return known != nullptr ? known->value : 0;
}

// E-cores count events of the same names on ordinary counters, and have no slots.
bool may_be_topdown(const Event& event, std::span<const Text> core_types) {
  if (event.named_only || named_encoding(event.pmu.text) != 0) {
    const unsigned cpu = event.cpu.value_or(0);
    return cpu >= core_types.size() || core_types[cpu].text != "atom";
  }
  const std::string& pmu = event.pmu.text;
  return pmu.empty() ? event.attributes.attr.type == PERF_TYPE_RAW
                     : pmu == "cpu" || pmu == "cpu_core";
}

Role role_of(const Event& event) {
  // In `slots/name=s/` the event's name stands where a PMU's would.
  std::uint64_t encoding = event.attributes.attr.config | named_encoding(event.pmu.text);
  for (const EventTerm& term : event.terms) {
    const std::string name = lower_case(term.name.text);
    encoding |= named_encoding(name);
    if (name == "event" || name == "umask") {
      encoding |= term.value.value_or(1) << (name == "umask" ? 8 : 0);
    }
  }
  const bool is_metric =
      encoding >= kFirstMetric && encoding <= kLastMetric && encoding % 0x100 == 0;
  return encoding == kSlots ? Role::slots : is_metric ? Role::metric : Role::other;
}

// It counts where the metric does. It goes by its encoding, so that on a processor without topdown
// the error names the metric that the user wrote.
Event slots_for(const Event& metric) {
  const Place& place = metric.spelling.place;
  Event slots{.name = "slots",
              .spelling = {"cpu/r400,name=slots/", place},
              .pmu = {"cpu", place},
              .weak_group = metric.weak_group,
              .cpu = metric.cpu};
  const perf_event_attr& from = metric.attributes.attr;
  perf_event_attr& attr = slots.attributes.attr;
  attr.config = kSlots;
  attr.exclude_user = from.exclude_user;
  attr.exclude_kernel = from.exclude_kernel;
  attr.exclude_hv = from.exclude_hv;
  attr.exclude_idle = from.exclude_idle;
  attr.exclude_host = from.exclude_host;
  attr.exclude_guest = from.exclude_guest;
  return slots;
}

void gather_metrics(std::vector<Entry>& entries) {
  const auto group_has = [&](std::size_t group, Role role) {
    return std::ranges::any_of(
        entries, [&](const Entry& entry) { return entry.group == group && entry.role == role; });
  };
  std::vector<std::size_t> strays;
  for (std::size_t index = 0; index < entries.size(); ++index) {
    if (entries[index].moves_as(Role::metric) && !group_has(entries[index].group, Role::slots)) {
      strays.push_back(index);
    }
  }
  if (strays.empty()) {
    return;
  }
  std::size_t home = entries[strays.front()].group;
  const auto slots =
      std::ranges::find_if(entries, [](const Entry& entry) { return entry.moves_as(Role::slots); });
  if (slots == entries.end()) {
    entries.push_back({slots_for(entries[strays.front()].event), Role::slots, home});
  } else {
    home = slots->group < home || group_has(slots->group, Role::metric) ? slots->group : home;
    slots->group = home;
  }
  for (const std::size_t index : strays) {
    entries[index].group = home;
  }
}

// Only a leader can be pinned or exclusive, so it takes that over from the one that it displaces.
void hand_over(perf_event_attr& member, perf_event_attr& leader) {
  leader.pinned |= member.pinned;
  leader.exclusive |= member.exclusive;
  leader.sample_type |= member.sample_type & PERF_SAMPLE_READ;
  member.pinned = 0;
  member.exclusive = 0;
}

}  // namespace

void regroup_topdown(std::vector<Event>& events, std::span<const Text> core_types) {
  std::vector<Entry> entries;
  for (Event& event : std::exchange(events, {})) {
    const Role role = may_be_topdown(event, core_types) ? role_of(event) : Role::other;
    const std::size_t group = event.leader.value_or(entries.size());
    entries.push_back({std::move(event), role, group});
  }
  gather_metrics(entries);
  std::ranges::stable_sort(entries, {}, [](const Entry& entry) {
    return std::pair(entry.group, !entry.moves_as(Role::slots));
  });
  std::size_t leader = 0;
  for (Entry& entry : entries) {
    const bool was_leader = !entry.event.leader;
    leader = entry.group == entries[leader].group ? leader : events.size();
    entry.event.leader = leader != events.size() ? std::optional<EventIndex>(leader) : std::nullopt;
    if (was_leader && entry.event.leader) {
      hand_over(entry.event.attributes.attr, events[leader].attributes.attr);
    }
    events.push_back(std::move(entry.event));
  }
}

}  // namespace pmusim
