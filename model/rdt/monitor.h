#pragma once

#include <tlm_utils/multi_passthrough_target_socket.h>

#include <cstdint>
#include <optional>
#include <systemc>
#include <vector>

#include "model/core/environment.h"
#include "model/core/msr_table.h"
#include "model/core/pace.h"
#include "model/core/timebase.h"
#include "model/core/work_feed.h"
#include "model/rdt/features.h"
#include "model/rdt/rmid_table.h"

namespace pmusim::model::rdt {

const MsrCatalog& msr_catalog();

// Cache-occupancy and memory-bandwidth monitoring for every L3 of a machine. Nothing in it
// interrupts or acts by itself, so it has no timer: whoever looks first brings it up to date.
class Monitor : public sc_core::sc_module, public WorkFeed {
 public:
  struct Thread {
    std::uint64_t association = 0;
    std::uint64_t event_select = 0;
    Traffic traffic;
  };

  // What is left to charge of a piece of work.
  struct Feed {
    unsigned cpu = 0;
    Cycle from = 0;
    Cycle end = 0;
    Cycle phase = 0;  // of the cycle `from`
    Pace remote;
    Pace local;
    Pace fills;
  };

  // The tables stay empty until the first use.
  struct State {
    unsigned cpus = 0;
    Features features;
    std::vector<Thread> threads;
    std::vector<Feed> feeds;
    RmidTable rmids;
  };

  // Who accesses a register, and when.
  struct Access {
    unsigned cpu = 0;
    Cycle now = 0;
    bool is_debug = false;  // then it has no side effects
  };

  struct Msrs;  // the table of registers, in msrs.cpp

  // CPUs bind in the order of their numbers.
  tlm_utils::multi_passthrough_target_socket<Monitor> msrs{"msrs"};
  State state;

  Monitor(const sc_core::sc_module_name& name, const Environment& environment, Timebase& timebase);

  void reset(unsigned cpus) {
    state = {cpus, features_of(*environment_.profile, environment_.choices)};
  }
  void start_feed(unsigned cpu, const Work& work, Cycle start, Cycle end) override;
  void stop_feed(unsigned cpu, Cycle at) override;

  // These are as of the timebase's now().
  std::uint16_t rmid(unsigned cpu) const;
  Traffic traffic(unsigned cpu);
  const RmidTable& rmids();

 private:
  void access(int cpu, tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  unsigned peek(int cpu, tlm::tlm_generic_payload& payload);
  std::optional<std::uint64_t> read(const Access& by, std::uint32_t address);
  bool write(const Access& by, std::uint32_t address, std::uint64_t value);
  std::uint64_t read_counter(const Access& by);
  bool select_event(const Access& by, std::uint64_t value);
  bool associate(const Access& by, std::uint64_t value);

  DomainRmid in_domain(unsigned cpu, unsigned rmid) const;
  void allocate();
  void catch_up(Cycle cycle);
  void charge(Feed& feed, Cycle until);

  const Environment& environment_;
  Timebase& timebase_;
};

}  // namespace pmusim::model::rdt
