#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "harness/machine/cpu/activation.h"
#include "harness/machine/machine.h"

namespace pmusim {

// Finds data races as KCSAN does by default: a plain load, or a plain read-modify-write, and
// another CPU's store that changes those bytes. One CPU stands before either access while the other
// makes its own. Nothing ordered the two, or the second could not have run, so locks need no
// modelling.
class DataRaces {
 public:
  explicit DataRaces(Machine& machine) : machine_(machine) {}

  // `last` is the innermost activation of the CPU whose driver code ran before, if that is another.
  void note_standing(const Activation* last);
  void note_resumed(const Activation& activation) {
    if (!reads_.empty() || !stores_.empty()) {
      go_on(activation);
    }
  }
  void note_ended(const Activation& activation);
  // If so, other code must stop at each of its points, so that its loads are seen.
  bool has_standing_stores() const { return !stores_.empty(); }
  // As in Watches.
  void before_store(const Activation& writer, Address word);
  void after_store() {
    if (writer_ != nullptr) {
      finish_store();
    }
  }
  void abandon();

 private:
  struct StandingStore {
    const Activation* writer;
    Context::Access access;
    bool also_loads;
  };

  struct Read {
    Context::Load load;
    unsigned cpu;
    const Activation* reader = nullptr;  // if it stands before the load
    const Activation* writer = nullptr;  // or else this stood before its store during the load
    std::vector<Address> stack;          // in that case
    std::uint64_t value = 0;             // before the store that is under way
    // What the reader found, if the store depends on it. A lock may have been released since.
    std::optional<std::uint64_t> found;
    bool is_at_stake = false;
  };

  void go_on(const Activation& activation);
  std::uint64_t value_of(const Context::Load& load) const;
  void finish_store();
  bool is_state_of_an_event(Address address) const;
  void report(const Read& read) const;

  Machine& machine_;
  std::vector<Read> reads_;
  std::vector<StandingStore> stores_;
  const Activation* writer_ = nullptr;
  std::vector<Address> writer_stack_;
};

}  // namespace pmusim
