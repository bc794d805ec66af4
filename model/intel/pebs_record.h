#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "model/core/counter_bank.h"

namespace pmusim::model::intel {

// Which fields a record has.
struct RecordLayout {
  unsigned format = 0;
  std::uint64_t data_cfg = 0;  // zero unless the record is adaptive
  std::uint64_t counters = 0;  // all that the core has

  std::uint64_t snapshot_counters() const;
  bool has_metrics() const;
  std::size_t size_bytes() const;
};

// What an assist finds in the core.
struct RecordContents {
  RecordLayout layout;
  std::uint64_t served = 0;  // the counters that the record is for
  std::uint64_t status = 0;
  std::uint64_t eventing_ip = 0;
  std::uint64_t metrics = 0;
  const CounterBank* bank = nullptr;
};

// Replaces `words` with the record. Fields that the model knows nothing of are zero.
void format_record(const RecordContents& contents, std::vector<std::uint64_t>& words);

}  // namespace pmusim::model::intel
