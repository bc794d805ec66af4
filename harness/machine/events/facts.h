#pragma once

#include <vector>

#include "harness/records/event_facts.h"
#include "harness/scenario/event.h"
#include "model/core/profile.h"

namespace pmusim {

// Gives a trace the ring and the AUX area that it needs, unless it has said. Throws InputError.
void choose_buffers(Event& event, const record::EventFacts& facts);

// What the checks need to know of each event, from the scenario alone. Throws InputError.
std::vector<record::EventFacts> facts_of(const std::vector<Event>& events,
                                         const model::Profile& profile);

// As the scenario says, or else enough for the samples that the event takes.
std::uint64_t ring_data_pages(const Event& event);

}  // namespace pmusim
