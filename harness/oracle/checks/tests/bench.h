#pragma once

#include <gmock/gmock.h>

#include <initializer_list>
#include <string>
#include <vector>

#include "harness/oracle/checks/checker.h"

namespace pmusim::testing_checks {

inline constexpr record::Event kSampled = 0;  // a plain counter with period 1000
inline constexpr record::Event kCounting = 1;
inline constexpr record::Event kPebs = 2;
inline constexpr record::Event kSnapshotted = 3;
inline constexpr record::Event kFrequency = 4;
inline constexpr record::Event kFaults = 5;
inline constexpr record::Event kClock = 6;
inline constexpr std::uint32_t kPid = 1000;

// Feeds made-up records to all the checks, a cycle or more apart.
class CheckTest : public ::testing::Test {
 protected:
  CheckTest() { start({}); }

  // Forgets all that has been fed.
  void start(std::initializer_list<Allowance> strict) {
    AllowanceSet set;
    for (const Allowance allowance : strict) {
      set.set(static_cast<std::size_t>(allowance));
    }
    checker_ = Checker(facts_, 2, set);
    for (std::size_t event = 0; event < facts_.size(); ++event) {
      feed(record::Opened{static_cast<record::Event>(event)});
    }
  }

  void feed(const record::Record& record, record::Cycle after = 10) {
    now_ += after;
    checker_.take({now_, cpu_}, record);
  }

  void move_to(unsigned cpu) { cpu_ = cpu; }
  void overflow(record::Event event, std::uint64_t total) {
    feed(record::PeriodEnded{event, false, 0, total, kPid, kPid});
  }
  void write_record(record::Event event, std::uint64_t ip) {
    feed(record::PeriodEnded{event, true, ip, 0, kPid, kPid});
  }
  void nmi(record::Cycle after = 10, std::uint32_t pid = kPid) {
    feed(record::Entered{record::Entry::nmi, pid, pid}, after);
  }
  void end_step() { feed(record::StepEnded{0, true}); }
  void settle(record::Event event, std::uint64_t count) {
    feed(record::Settled{event, count, {count, count}, count, false, count});
  }

  std::vector<std::string> failed() const {
    std::vector<std::string> names;
    for (const Violation& violation : checker_.violations()) {
      names.emplace_back(check_name(violation.check));
    }
    return names;
  }
  const Violation& first() const { return checker_.violations().at(0); }
  std::uint64_t uses_of(Allowance allowance) const {
    return checker_.allowances().uses()[static_cast<std::size_t>(allowance)];
  }
  record::Cycle now() const { return now_; }

 private:
  std::vector<record::EventFacts> facts_ = {
      {.name = "sampled", .is_sampling = true, .period = 1000},
      {.name = "counting"},
      {.name = "pebs", .is_sampling = true, .period = 1000, .precise_level = 2},
      {.name = "snapshotted",
       .is_sampling = true,
       .period = 1000,
       .precise_level = 2,
       .in_snapshot_group = true},
      {.name = "frequency", .is_sampling = true, .frequency = 1000},
      {.name = "faults",
       .source = record::EventFacts::Source::software,
       .is_sampling = true,
       .period = 10},
      {.name = "clock",
       .source = record::EventFacts::Source::clock,
       .is_sampling = true,
       .period = 500'000}};
  Checker checker_{facts_, 2};
  record::Cycle now_ = 0;
  unsigned cpu_ = 0;
};

}  // namespace pmusim::testing_checks
