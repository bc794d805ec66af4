#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "harness/oracle/checks/violation.h"

namespace pmusim::checks {

// An event is throttled when its samples in one tick reach the kernel's limit, not before and not
// later, and it starts again at the next tick.
class Throttle {
 public:
  void set_cpus(unsigned cpus) { cpus_.resize(cpus); }
  void grow(std::size_t events) { events_.resize(events); }

  void on(Witness& witness, const record::Opened& opened);
  void on(Witness& witness, const record::LimitChanged& limit);
  void on(Witness& witness, const record::Entered& entered);
  void on(Witness& witness, const record::Left& left);
  void on(Witness& witness, const record::Happened& happened);
  void on(Witness& witness, const record::PeriodEnded& ended);
  void on(Witness& witness, const record::LossReported& loss);
  void on(Witness& witness, const record::MayHaveOverflowed& counted);
  void on(Witness& witness, const record::Sampled& sample);
  void on(Witness& witness, const record::Armed& armed);
  void on(Witness& witness, const record::Throttled& throttled);
  void on(Witness& witness, const record::Ticked& ticked);

 private:
  struct Cpu {
    std::uint64_t nmi = 0;        // the record with which the latest began
    std::uint64_t tick = 0;       // likewise
    std::uint64_t restart = 0;    // of the latest entry that may start an event afresh
    std::uint64_t threshold = 0;  // with which PEBS last asked for a PMI
    unsigned depth = 0;           // of such entries that are under way
  };
  struct Tally {
    // What the driver may take for an overflow.
    std::uint64_t overflows = 0;
    std::uint64_t at_last_tick = 0;
    std::uint64_t at_tick_before = 0;
    std::uint64_t before_nmi = 0;     // the others still await one
    std::uint64_t last_overflow = 0;  // the record
    std::optional<unsigned> cpu;
    bool has_moved = false;
    std::optional<std::uint64_t> sampled_since_move;  // the latest record
    bool awaits_record = false;  // its last overflow armed PEBS, and has been counted
    bool was_filtered = false;   // its latest overflow
    bool has_parts = false;      // its periods, in an IBS sampler
    // NMIs that have sampled it, with no chance of a restart between them.
    std::uint64_t nmis = 0;
    std::uint64_t last_nmi = 0;

    void note_presence(unsigned on_cpu);
  };

  void note_served(const Witness& witness, record::Event event);
  void note_record(const Witness& witness, record::Event event);
  void note_interrupt(Witness& witness, record::Event event);
  void note_overflow(const Witness& witness, record::Event event);

  std::uint64_t limit_ = 0;          // 0 if the driver has none
  std::uint64_t lowest_limit_ = 0;   // so far
  std::uint64_t last_overflow_ = 0;  // the record
  std::vector<Cpu> cpus_;
  std::vector<Tally> events_;
};

}  // namespace pmusim::checks
