#pragma once

#include <cstdint>

#include "model/core/types.h"

namespace pmusim::model::rdt {

// The event numbers of QM_EVTSEL.
enum class Event : std::uint8_t { occupancy = 1, total = 2, local = 3 };

// A rate on one of these is in bytes. Local traffic also counts as total traffic.
constexpr Signal signal_of(Event event) {
  return {Unit::rdt, static_cast<std::uint32_t>(event)};
}

// Bytes ever moved, modulo 2^64.
struct Traffic {
  std::uint64_t total = 0;
  std::uint64_t local = 0;
  std::uint64_t filled = 0;  // brought into the L3, whether or not they stayed

  std::uint64_t of(Event event) const {
    return event == Event::total ? total : event == Event::local ? local : filled;
  }
  void operator+=(const Traffic& more) {
    total += more.total;
    local += more.local;
    filled += more.filled;
  }
  bool operator==(const Traffic&) const = default;
};

}  // namespace pmusim::model::rdt
