#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "harness/oracle/checks/checker.h"
#include "harness/run/simulation.h"
#include "harness/search/triage/state_history.h"

namespace pmusim::causes {

// A record that is kept. Its views and spans are no longer valid.
struct Item {
  record::Record record;
  std::uint64_t number = 0;  // as in Moment::record
  std::size_t call = 0;      // an index into Timeline::calls(); 0 outside driver code
  std::optional<record::Event> event;
  const Step* step = nullptr;  // that begins here, if it is one of the scenario's

  template <typename Record>
  const Record* as() const {
    return std::get_if<Record>(&record);
  }
  bool is(model::Observation::Kind kind) const {
    const auto* happened = as<record::Happened>();
    return happened != nullptr && happened->what == kind;
  }
};

using Items = std::span<const Item>;

// One system call, interrupt or NMI.
struct Call {
  record::Entry entry = record::Entry::user_code;
  unsigned cpu = 0;
  std::size_t interrupted = 0;  // on its own CPU
  std::size_t overtaken = 0;    // else a system call that another CPU was in the middle of
};

// A run up to its first violation, and on to the end of the call in which that happens.
class Timeline final : public record::Sink {
 public:
  Timeline(const Setup& setup, const Simulation& machine);

  // Ends the run, by throwing Inconclusive, once it has seen enough.
  void take(const record::Stamp& stamp, const record::Record& record) override;

  // The first that is not the scenario's own `expect`, or else the first. Null if there is none.
  const Violation* violation() const;
  const std::vector<Call>& calls() const { return calls_; }
  Items items() const { return items_; }
  const StateHistory& state_history() const { return state_history_; }
  // The index of the last item up to that record.
  std::size_t index_of(const Moment& moment) const;

 private:
  void enter(unsigned cpu, record::Entry entry);

  const Step* step_of(const record::Record& record) const;

  const Simulation& machine_;
  Checker checker_;
  std::map<const char*, const Step*> steps_;  // by their text, to which a record points
  std::uint64_t records_ = 0;
  std::vector<Item> items_;
  StateHistory state_history_;
  std::vector<Call> calls_{1};
  std::vector<std::size_t> running_;  // for each CPU, its innermost call
  std::optional<std::size_t> failing_call_;
};

}  // namespace pmusim::causes
