#pragma once

#include <cstddef>

#include "harness/search/triage/failed_run.h"

// What decides whether the driver can count a PEBS victim's periods from its records.
namespace pmusim::causes {

bool has_other_pebs(const FailedRun& inquiry);
bool can_collide(const FailedRun& inquiry);

// Whether the last period ioctl before that item met records that were not counted by `since`.
bool changes_period_over_records(const FailedRun& inquiry, std::size_t since, std::size_t index);

// Whether a record between the two stands for a longer period than a reload can give.
bool has_record_of_long_period(const FailedRun& inquiry, std::size_t since, std::size_t index);

}  // namespace pmusim::causes
