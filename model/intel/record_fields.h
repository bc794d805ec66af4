#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

// Reads a PEBS record as a driver does: from its own words, and the core's record format.
namespace pmusim::model::intel {

std::size_t record_bytes(unsigned format, std::uint64_t first_word);

// "size=64 ip=0x400064 applicable=[PMC0] tsc=0x1b440 counters=[PMC0=1 PMC2=-3]". Words that are
// zero are left out.
std::string record_fields(unsigned format, std::span<const std::uint64_t> words);

}  // namespace pmusim::model::intel
