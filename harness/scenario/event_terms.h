#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "harness/scenario/event.h"

namespace pmusim {

// What the pieces of perf's event syntax mean. All of these throw InputError.

// Gives the event its type and config if the name is a generic one or rNNN.
bool apply_event_name(Event& event, const Text& name);

// Acts on a term that perf itself owns, and adds any other to `event.terms`.
void apply_term(Event& event, const Text& name, const std::optional<Text>& value);

// `name` is `period` or `freq`, which exclude each other.
void apply_sampling_rate(Event& event, const Text& name, const Text& value);

inline constexpr std::string_view kModifiers = "ukhGHIpPSDWebRX";

// A group's modifiers go to each of its events, after the event's own.
enum class ModifierTarget { event, group_member };
void apply_modifiers(Event& event, const Text& letters, ModifierTarget target);

// The kernel takes a topdown metric only in a group that `slots` leads. Like the perf tool, this
// gathers the metrics that have no slots in their group, adds a slots event if there is none, and
// puts slots first. An event with the X modifier keeps its place.
void regroup_topdown(std::vector<Event>& events, std::span<const Text> core_types);

}  // namespace pmusim
