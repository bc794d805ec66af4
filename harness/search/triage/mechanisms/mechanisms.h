#pragma once

#include <optional>

#include "harness/search/triage/inquiry.h"

// A bug that spoils an event's state shows in whatever comes next. Each of these looks in the run
// for the moment of the harm, so that all that follows from it is one cause.
namespace pmusim::causes {

std::optional<Cause> cause_in_sibling(const Inquiry& inquiry);
std::optional<Cause> cause_in_feature(const Inquiry& inquiry);
std::optional<Cause> cause_in_choice(const Inquiry& inquiry);
std::optional<Cause> cause_in_placement(const Inquiry& inquiry);
std::optional<Cause> cause_in_throttling(const Inquiry& inquiry);
std::optional<Cause> cause_in_snapshot(const Inquiry& inquiry);
std::optional<Cause> cause_in_metrics_mask(const Inquiry& inquiry);
std::optional<Cause> cause_in_buffer_setup(const Inquiry& inquiry);
std::optional<Cause> cause_in_armed_counter(const Inquiry& inquiry);
std::optional<Cause> cause_in_late_assist(const Inquiry& inquiry);
std::optional<Cause> cause_in_unarmed_counter(const Inquiry& inquiry);
std::optional<Cause> cause_in_record(const Inquiry& inquiry);
std::optional<Cause> cause_in_reload(const Inquiry& inquiry);
std::optional<Cause> cause_in_interrupt(const Inquiry& inquiry);
std::optional<Cause> cause_in_masking(const Inquiry& inquiry);
std::optional<Cause> cause_in_tick(const Inquiry& inquiry);
std::optional<Cause> cause_in_pair(const Inquiry& inquiry);
std::optional<Cause> cause_in_software(const Inquiry& inquiry);

}  // namespace pmusim::causes
