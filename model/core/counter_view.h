#pragma once

#include <cstdint>

#include "model/core/types.h"

namespace pmusim::model {

struct CounterView {
  std::uint64_t value = 0;
  std::uint64_t odometer = 0;
  std::uint64_t until_wrap = 0;  // increments that would wrap it
  Selector selector;
  bool running = false;     // every enable allows counting
  bool interrupts = false;  // its overflow raises a PMI
  bool pebs_enabled = false;
  bool pebs_armed = false;      // wrapped, and the assist is still to come
  bool assist_pending = false;  // triggered, and the assist is still to come
};

}  // namespace pmusim::model
