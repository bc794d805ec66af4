#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "harness/records/excess.h"
#include "harness/records/records.h"

namespace pmusim::checks {

// What several checks need to know of an event's samples. It hears of each record after them.
class SampleLog {
 public:
  void grow(std::size_t events) { events_.resize(events); }

  bool are_followed(record::Event event) const { return events_[event].is_followed; }
  // Whether the next sample must be that of its latest PEBS record. A loss can show before samples
  // that wait behind another record, and does not say which records it is for.
  bool is_at_last_record(record::Event event) const {
    return events_[event].unsampled <= 1 && !events_[event].has_lost;
  }
  // The most that a count can lack until those are applied, with the period that is under way.
  std::uint64_t backlog(record::Event event) const {
    const Entry& own = events_[event];
    const std::uint64_t periods = own.in_a_row + 1;
    return own.longest_period > ~0ULL / periods ? ~0ULL : periods * own.longest_period;
  }

  void on(const record::Opened& opened) { events_[opened.event] = {}; }
  void on(const record::Unfollowed& unfollowed) { events_[unfollowed.event].is_followed = false; }
  void on(const record::Armed& armed) { lengthen(armed.event, armed.distance); }
  void on(const record::PeriodChanged& change) {
    lengthen(change.event, change.period.value_or(0));
  }
  void on(const record::Sampled& sample) { serve(sample.event, 1); }
  void on(const record::LossReported& loss) {
    serve(loss.event, loss.samples);
    events_[loss.event].has_lost = true;
  }
  void on(const record::PeriodEnded& ended) {
    if (Entry& own = events_[ended.event]; ended.is_record) {
      own.has_lost &= own.unsampled > 0;
      own.in_a_row = own.unsampled++ == 0 ? 1 : own.in_a_row + 1;
    }
  }

 private:
  struct Entry {
    bool is_followed = true;
    bool has_lost = false;        // any of those in a row
    std::uint64_t unsampled = 0;  // PEBS records with neither a sample nor a reported loss
    std::uint64_t in_a_row = 0;   // records since there were last none
    std::uint64_t longest_period = 0;
  };

  void lengthen(record::Event event, std::uint64_t period) {
    events_[event].longest_period = std::max(events_[event].longest_period, period);
  }
  void serve(record::Event event, std::uint64_t records) {
    events_[event].unsampled = excess(events_[event].unsampled, records);
  }

  std::vector<Entry> events_;
};

}  // namespace pmusim::checks
