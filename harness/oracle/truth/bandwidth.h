#pragma once

#include <vector>

#include "harness/oracle/truth/truth.h"

namespace pmusim {

// RDT's bandwidth and occupancy events: the bytes that the model saw each CPU move while the event
// should have been on there. Hardware counts whole units for each RMID and domain, so the truth is
// a range.
class BandwidthTruth final : public Truth {
 public:
  explicit BandwidthTruth(const Of& of);

  record::Range total(const Of& of) const override;
  // Bytes come from work alone, and no call does any.
  record::Range total_at_reset(const Of& /*of*/, model::Cycle /*since*/,
                               record::Range before) const override {
    return before;
  }

  void reopen(const Of& of);
  // Takes the CPU's new bytes. Due before anything changes that decides whose they are.
  void charge(const Of& of, unsigned cpu);

 private:
  // The event's bytes under one RMID in one domain, with nobody else's in between.
  struct Interval {
    unsigned domain = 0;
    unsigned rmid = 0;
    bool is_sure = false;   // else the event was being switched on or off
    bool is_first = false;  // so the RMID held no part of a unit at its start
    std::uint64_t bytes = 0;
    std::uint64_t rmid_bytes_at_end = 0;
  };

  Interval* find(unsigned domain, unsigned rmid);
  void end(const Interval& interval);
  record::Range occupancy(const MachineView& machine);

  model::rdt::Event kind_;
  std::uint64_t unit_bytes_;
  std::uint64_t leftover_bytes_;
  std::vector<std::uint64_t> charged_;  // each CPU's bytes at its last charge
  record::Range ended_;                 // of the intervals that are over
  std::vector<Interval> intervals_;
  std::vector<unsigned> rmids_;  // occupancy: those that were loaded while it was on
};

}  // namespace pmusim
