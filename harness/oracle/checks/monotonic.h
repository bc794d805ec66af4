#pragma once

#include <vector>

#include "harness/oracle/checks/violation.h"

namespace pmusim::checks {

// A count never falls, and the driver never applies a counter value older than one it has applied.
// Differences are unsigned, so a stale value shows as a leap forwards; only its age gives it away.
class Monotonic {
 public:
  void grow(std::size_t events) { histories_.resize(events); }

  void on(Witness& witness, const record::Opened& opened);
  void on(Witness& witness, const record::Reading& reading);
  void on(Witness& witness, const record::BaselineStored& store);
  void on(Witness& witness, const record::CountStored& store);
  void on(Witness& witness, const record::WasReset& reset);
  void on(Witness& witness, const record::ValueRead& read);

 private:
  struct Seen {
    record::Reading reading;
    Moment moment;
  };

  struct StaleBaseline {
    record::Activation activation;
    Seen stale;
    Seen applied;
  };

  struct Returned {
    std::uint64_t value;
    record::Cycle cycle;
  };

  struct History {
    std::vector<Returned> returned;  // the reads that went higher than any before
    std::vector<Seen> readings;      // by age
    bool has_snapshots = false;
    std::optional<Seen> applied;
    // An NMI may rightly overtake a count that is being added, so age is judged when the baseline
    // is stored, and held against the count that the same context stores next.
    std::vector<StaleBaseline> stale;
  };

  static Side describe(const Witness& witness, const Seen& seen, std::string_view verdict);

  std::vector<History> histories_;
};

}  // namespace pmusim::checks
