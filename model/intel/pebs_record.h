#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "model/core/counter_bank.h"

namespace pmusim::model::intel {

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
};

// The groups that adaptive and architectural records lay out alike.
void put_registers(const RecordContents& contents, std::uint64_t* words);
void put_counter_group(const RecordContents& contents, std::uint64_t* words);

// Replaces `words` with the record. Fields that the model knows nothing of are zero.
void format_record(const RecordContents& contents, std::vector<std::uint64_t>& words);

}  // namespace pmusim::model::intel
