#pragma once

#include <optional>
#include <string_view>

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

}  // namespace pmusim
