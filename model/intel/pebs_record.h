#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "model/core/architecture.h"

// The layouts of PEBS records: fixed, adaptive and architectural.
namespace pmusim::model::intel {

// Bits of CFG_C, which the header of an architectural record repeats.
inline constexpr unsigned kArchGeneralCounters = 36;
inline constexpr unsigned kArchFixedCounters = 37;
inline constexpr unsigned kArchMetrics = 38;

// Which fields a record has.
struct RecordLayout {
  unsigned format = 0;
  std::uint64_t groups = 0;    // PEBS_DATA_CFG if the record is adaptive, CFG_C if architectural
  std::uint64_t counters = 0;  // all that a snapshot may show
  std::uint64_t lbr_depth = 0;

  std::uint64_t snapshot_counters() const;
  bool has_metrics() const;
  std::size_t counter_group_words() const;
  std::size_t size_bytes() const;
  // How many it takes to get from one address or offset to another.
  std::uint64_t records_between(std::uint64_t from, std::uint64_t to) const;
};

// What an assist finds in the core.
struct RecordContents {
  RecordLayout layout;
  std::uint64_t served = 0;  // the counters that the record is for
  std::uint64_t status = 0;
  std::uint64_t eventing_ip = 0;
  std::uint64_t metrics = 0;
  const CounterBank* bank = nullptr;
  const PmuCore* branches_of = nullptr;  // without it, the branch records are zero
  bool has_made_up_values = false;       // in the data address and the general registers
};

// Replaces `words` with the record. Fields that the model knows nothing of are zero.
void format_record(const RecordContents& contents, std::vector<std::uint64_t>& words);

}  // namespace pmusim::model::intel
