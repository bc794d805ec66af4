#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "model/core/types.h"

namespace pmusim::record {

// What a scenario says of an event, for those who read its records.
struct EventFacts {
  enum class Source : std::uint8_t { counter, software, clock };

  bool is_hardware() const { return source == Source::counter; }
  bool has_counter() const { return is_hardware() && !is_rdt; }

  std::string name;
  Source source = Source::counter;
  bool is_sampling = false;
  std::uint64_t period = 0;  // 0 in frequency mode
  unsigned precise_level = 0;
  bool samples_period = false;
  bool in_snapshot_group = false;  // its values reach the driver in PEBS records
  bool asks_for_reload = false;    // auto counter reload
  bool is_rdt = false;             // it is in bytes, and owns no counter
  bool is_level = false;           // it may fall, and goes on changing when its event is off
  std::uint64_t frequency = 0;     // 0 unless in frequency mode
  bool excludes_a_ring = false;
  bool sends_sigtrap = false;
  std::optional<std::uint16_t> parent;  // of an inherited event: the one that has the ring
};

// "PMC2", "FIXED1", "L3.0/PMC4".
inline std::string counter_name(model::CounterId counter) {
  if (counter.unit == model::Unit::core) {
    return counter.index >= model::kFirstFixed
               ? "FIXED" + std::to_string(counter.index - model::kFirstFixed)
               : "PMC" + std::to_string(counter.index);
  }
  const char* unit = counter.unit == model::Unit::l3            ? "L3."
                     : counter.unit == model::Unit::data_fabric ? "DF."
                                                                : "UMC.";
  return unit + std::to_string(counter.instance) + "/PMC" + std::to_string(counter.index);
}

}  // namespace pmusim::record
