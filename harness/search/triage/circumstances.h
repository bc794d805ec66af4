#pragma once

#include <set>
#include <string>

#include "harness/search/triage/failed_run.h"

// None of these knows any particular bug. They name what can meet an event, whatever comes of it.
namespace pmusim::causes {

// What met the victim from that item on.
std::set<std::string> circumstances_since(const FailedRun& run, std::size_t first);

// The part of that which is races: other code that dealt with the victim in the middle of a call.
std::set<std::string> races_since(const FailedRun& run, std::size_t first);

// An interrupt in a call that had not come to the victim counts only if nothing else does.
bool is_bystander(const std::string& circumstance);

// Whether a PEBS record of such an event had given neither a sample nor a loss by that item.
bool has_waiting_record(const FailedRun& run, std::size_t index,
                        const std::function<bool(record::Event)>& of);

// Adds the victim's traits. Where the run shows no circumstance, the scenario's rare steps and
// hardware choices stand in.
void complete_from_scenario(const FailedRun& run, Cause& cause);

}  // namespace pmusim::causes
