#pragma once

#include <optional>

#include "harness/search/triage/failed_run.h"

// A bug that spoils an event's state shows in whatever comes next. Each of these looks in the run
// for the moment of the harm, so that all that follows from it is one cause.
namespace pmusim::causes {

std::optional<Cause> cause_in_sibling(const FailedRun& inquiry);
std::optional<Cause> cause_in_feature(const FailedRun& inquiry);
std::optional<Cause> cause_in_choice(const FailedRun& inquiry);
std::optional<Cause> cause_in_placement(const FailedRun& inquiry);
std::optional<Cause> cause_in_throttling(const FailedRun& inquiry);
std::optional<Cause> cause_in_snapshot(const FailedRun& inquiry);
std::optional<Cause> cause_in_metrics_mask(const FailedRun& inquiry);
std::optional<Cause> cause_in_buffer_setup(const FailedRun& inquiry);
std::optional<Cause> cause_in_armed_counter(const FailedRun& inquiry);
std::optional<Cause> cause_in_late_assist(const FailedRun& inquiry);
std::optional<Cause> cause_in_unarmed_counter(const FailedRun& inquiry);
std::optional<Cause> cause_in_record(const FailedRun& inquiry);
std::optional<Cause> cause_in_reload(const FailedRun& inquiry);
std::optional<Cause> cause_in_interrupt(const FailedRun& inquiry);
std::optional<Cause> cause_in_masking(const FailedRun& inquiry);
std::optional<Cause> cause_in_tick(const FailedRun& inquiry);
std::optional<Cause> cause_in_pair(const FailedRun& inquiry);
std::optional<Cause> cause_in_software(const FailedRun& inquiry);

}  // namespace pmusim::causes
