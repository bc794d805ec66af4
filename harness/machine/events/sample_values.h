#pragma once

#include <string>

#include "harness/machine/events/record_format.h"
#include "harness/records/event_facts.h"

namespace pmusim {

// Holds a sample's registers, call chain and memory access to what is made up for the instruction
// at its address. Returns the first that differs, as the end of a sentence, or nothing.
std::string wrong_value_in(const SampleParts& sample, const perf_event_attr& attr,
                           const record::EventFacts& facts, bool is_of_real_program);

}  // namespace pmusim
