#pragma once

#include <cstddef>
#include <cstdint>

#include "model/intel/pebs_record.h"

namespace pmusim::model::intel {

// Bits of CFG_C, which the header of an architectural record repeats.
inline constexpr unsigned kArchGeneralCounters = 36;
inline constexpr unsigned kArchFixedCounters = 37;
inline constexpr unsigned kArchMetrics = 38;

std::size_t arch_record_words(const RecordLayout& layout);
void put_arch_record(const RecordContents& contents, std::uint64_t* words);  // over zeros

}  // namespace pmusim::model::intel
