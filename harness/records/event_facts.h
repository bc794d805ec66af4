#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "harness/records/branch_filter.h"
#include "model/core/types.h"
#include "model/intel/uncore_layout.h"

namespace pmusim::record {

// What a scenario says of an event, for those who read its records.
struct EventFacts {
  enum class Source : std::uint8_t { counter, software, clock, free_running, trace };

  bool is_hardware() const { return source == Source::counter; }
  bool has_counter() const { return is_hardware() && !is_rdt; }
  bool is_ibs() const { return ibs_ceiling != 0; }
  bool is_trace() const { return source == Source::trace; }  // of branches, by BTS
  bool counts_work() const { return is_hardware() || is_trace(); }
  bool follows_time() const { return source == Source::clock || source == Source::free_running; }

  std::string name;
  Source source = Source::counter;
  bool is_sampling = false;
  std::uint64_t period = 0;  // 0 in frequency mode
  unsigned precise_level = 0;
  bool samples_period = false;
  bool asks_for_snapshots = false;  // for its whole group
  bool in_snapshot_group = false;   // its values reach the driver in PEBS records
  bool asks_for_reload = false;     // auto counter reload
  bool is_rdt = false;              // it is in bytes, and owns no counter
  bool is_level = false;            // it may fall, and goes on changing when its event is off
  std::uint64_t frequency = 0;      // 0 unless in frequency mode
  bool excludes_a_ring = false;
  bool sends_sigtrap = false;
  std::optional<std::uint16_t> parent;  // of an inherited event: the one that has the ring
  std::uint64_t ibs_ceiling = 0;  // the most that its IBS sampler can be armed for; 0 without one
  BranchFilter branches;
  bool has_branches_in_records = false;    // of PEBS, and not only in the registers
  std::optional<std::uint16_t> only_task;  // if it is for a task, and no child inherits it
  bool is_breakpoint = false;              // a software event too
  bool has_aux_area = false;
  bool uses_brs = false;
  bool samples_ops = false;  // with IBS, and not fetches
  bool is_written = true;    // in the scenario, unlike an inherited event or the watchdog's
};

// "PMC2", "FIXED1", "L3.0/PMC4".
inline std::string counter_name(model::CounterId counter) {
  if (counter.unit == model::Unit::core && counter.index >= model::kIbsFetch) {
    return counter.index == model::kIbsOp ? "IBS_OP" : "IBS_FETCH";
  }
  if (counter.unit == model::Unit::core) {
    return counter.index >= model::kFirstFixed
               ? "FIXED" + std::to_string(counter.index - model::kFirstFixed)
               : "PMC" + std::to_string(counter.index);
  }
  if (counter.unit == model::Unit::box) {
    return model::intel::box_name(counter.instance) +
           (counter.index == model::kFirstFixed ? "/FIXED"
                                                : "/PMC" + std::to_string(counter.index));
  }
  const char* unit = counter.unit == model::Unit::l3            ? "L3."
                     : counter.unit == model::Unit::data_fabric ? "DF."
                                                                : "UMC.";
  return unit + std::to_string(counter.instance) + "/PMC" + std::to_string(counter.index);
}

}  // namespace pmusim::record
