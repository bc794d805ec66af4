#pragma once

#include <gtest/gtest.h>

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "harness/oracle/oracle.h"

namespace pmusim {

using Bounds = std::pair<std::uint64_t, std::uint64_t>;

inline Bounds bounds(const record::Range& range) {
  return {range.low, range.high};
}

// Stands in for execution, the driver and the model. It keeps the tables, makes the announcements,
// and collects the oracle's records. Event N is on counter N of CPU 0, and a cycle is a nanosecond.
class FakeMachine final : public MachineView, record::Sink {
 public:
  explicit FakeMachine(const Setup& scenario_setup) : MachineView(scenario_setup) {
    sinks = {this};
  }

  pmusim_event_status status_of(EventIndex event) const override { return statuses.at(event); }
  std::uint64_t max_sample_rate() const override { return 0; }
  int paranoia() const override { return 2; }
  bool shows_skid_address() const override { return false; }
  bool allows_user_rdpmc(unsigned /*cpu*/) const override { return allows_rdpmc; }
  model::Cycle now() const override { return cycle; }
  model::CounterView counter(model::CounterId id) const override {
    return {.value = odometers.at(id.index), .odometer = odometers.at(id.index)};
  }
  unsigned pmis_in_flight(unsigned /*cpu*/) const override { return pmis; }
  bool awaits_pmi(unsigned /*cpu*/) const override { return pmis > 0; }
  model::TopdownSlots topdown(unsigned /*cpu*/) const override { return slots; }
  model::BranchTrail branches(unsigned /*cpu*/) const override { return {}; }
  std::uint64_t odometer(unsigned /*cpu*/, model::FreeCounter /*counter*/) const override {
    return cycle;
  }
  unsigned rmid(unsigned /*cpu*/) const override { return 1; }
  model::rdt::Traffic cpu_traffic(unsigned /*cpu*/) const override { return traffic; }
  model::rdt::Traffic rmid_traffic(unsigned /*domain*/, unsigned /*rmid*/) const override {
    return traffic;
  }
  std::uint64_t occupancy(unsigned /*domain*/, unsigned /*rmid*/) const override {
    return traffic.filled;
  }

  // Adds the scenario's next event to the table, and opens it.
  EventIndex open(bool is_enabled = true, model::Signal signal = {}) {
    const auto index = static_cast<EventIndex>(events.size());
    statuses.emplace_back();
    odometers.push_back(0);
    events.add(index, {.selector = model::Selector{.signal = signal, .user = true}});
    oracle.event_added(index);
    const call::Ended ended = oracle.call_began(0, call::Open{index});
    events.create(index, event(index).leader.value_or(index), 0x1000 + index);
    oracle.event_created(index);
    events[index].count = 0;
    events[index].file.fd = index;
    events[index].is_enabled = is_enabled;
    ended(index);
    return index;
  }

  // Returns what ends the call.
  std::function<void()> begin_switching(const EventIndex& index, bool enables) {
    const call::EnableOrDisable change{{&index, 1}, index, enables};
    return [this, index, enables, ended = oracle.call_began(0, change)] {
      events[index].is_enabled = enables;
      ended(0);
    };
  }

  model::Observation observation(EventIndex index, model::Observation::Kind kind) const {
    return {.kind = kind,
            .counter = {.index = static_cast<std::uint8_t>(index)},
            .cycle = cycle,
            .odometer = odometers[index]};
  }
  void start_counter(EventIndex index) {
    const model::Observation seen = observation(index, model::Observation::Kind::counter_started);
    events[index].counter = seen.counter;
    events[index].is_running = true;
    oracle.counter_started({index, true}, seen, {});
  }
  void stop_counter(EventIndex index) {
    events[index].is_running = false;
    oracle.counter_stopped(index, odometers[index]);
  }
  void access_counter(EventIndex index, model::Observation::Kind kind, record::Activation by) {
    oracle.observed(observation(index, kind), index, {by, record::Entry::system_call});
  }
  void store_count(EventIndex index, std::uint64_t value) {
    oracle.count_will_be_stored(index);
    oracle.stored({index,
                   WatchedStore::Field::count,
                   *std::exchange(events[index].count, value),
                   value,
                   {cycle, 0},
                   {1, record::Entry::system_call}});
  }

  Bounds truth(EventIndex index) const { return bounds(oracle.ledger().truth(index)); }

  template <typename Record>
  std::vector<Record> all() const {
    std::vector<Record> found;
    for (const record::Record& each : records_) {
      if (const auto* wanted = std::get_if<Record>(&each)) {
        found.push_back(*wanted);
      }
    }
    return found;
  }

  Oracle oracle{*this};
  model::Cycle cycle = 1;
  unsigned pmis = 0;
  bool allows_rdpmc = false;
  std::vector<pmusim_event_status> statuses;
  std::vector<std::uint64_t> odometers;
  model::TopdownSlots slots;
  model::rdt::Traffic traffic;

 private:
  void take(const record::Stamp& /*stamp*/, const record::Record& record) override {
    records_.push_back(record);
  }

  std::vector<record::Record> records_;
};

// A fake machine for these entries of a scenario's `events`.
struct Bench {
  explicit Bench(const std::string& events, const std::string& cpu = "sapphirerapids")
      : setup(parse_scenario(
                  "{cpu: " + cpu +
                      ", cpus: 2, tasks: [t, u], hardware: {frequency: 1000000000}, events: {" +
                      events + "}, steps: []}",
                  "test.yaml")
                  .scenario) {}

  pmusim::Setup setup;
  FakeMachine machine{setup};
};

}  // namespace pmusim
