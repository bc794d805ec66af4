#include "harness/oracle/checks/monotonic.h"

#include <fmt/format.h>

#include <algorithm>

namespace pmusim::checks {

void Monotonic::on(Witness& /*witness*/, const record::Opened& opened) {
  histories_[opened.event] = {};
}

void Monotonic::on(Witness& witness, const record::Reading& reading) {
  // A value waits in a register for a few readings, or in the PEBS buffer for as many as that
  // holds.
  constexpr std::size_t kKeptForRegisters = 16;
  constexpr std::size_t kKeptForRecords = 4096;
  History& history = histories_[reading.event];
  history.has_snapshots = history.has_snapshots || reading.in_record_of.has_value();
  const std::size_t kept = history.has_snapshots ? kKeptForRecords : kKeptForRegisters;
  std::vector<Seen>& readings = history.readings;
  if (readings.size() == 2 * kept) {
    readings.erase(readings.begin(), readings.begin() + kept);
  }
  readings.push_back({reading, witness.now});
}

void Monotonic::on(Witness& /*witness*/, const record::BaselineStored& store) {
  History& history = histories_[store.event];
  std::erase_if(history.stale,
                [&](const StaleBaseline& stale) { return stale.activation == store.activation; });
  const auto is_stored = [&](const Seen& seen) { return seen.reading.value == store.value; };
  const auto fresh = std::ranges::partition_point(history.readings, [&](const Seen& seen) {
    return history.applied && seen.reading.age < history.applied->reading.age;
  });
  // Reloads make values repeat. The driver gets the benefit of the doubt: the oldest that is fresh.
  if (const auto match = std::find_if(fresh, history.readings.end(), is_stored);
      match != history.readings.end()) {
    history.applied = *match;
    return;
  }
  // A value that re-arms the counter is sign-extended, so it equals no reading.
  if (store.value >> 63 == 0) {
    const auto stale =
        std::find_if(std::make_reverse_iterator(fresh), history.readings.rend(), is_stored);
    if (stale != history.readings.rend()) {
      history.stale.push_back({store.activation, *stale, *history.applied});
    }
  }
}

Side Monotonic::describe(const Witness& witness, const Seen& seen, std::string_view verdict) {
  const record::Reading& reading = seen.reading;
  const std::string source = reading.in_record_of ? fmt::format("a PEBS record of {} took",
                                                                witness.name(*reading.in_record_of))
                                                  : "the driver read";
  return {seen.moment, reading.site,
          fmt::format("{} {}'s counter when the truth was {}; {}", source,
                      witness.name(reading.event), count_text(reading.truth), verdict)};
}

void Monotonic::on(Witness& witness, const record::CountStored& store) {
  const std::vector<StaleBaseline>& suspects = histories_[store.event].stale;
  const auto stale = std::ranges::find(suspects, store.activation, &StaleBaseline::activation);
  const bool fell = store.after < store.before;
  if (store.is_reset || witness.facts[store.event].is_level || (!fell && stale == suspects.end())) {
    return;
  }
  Violation violation{Check::monotonic, store.event, "", store.after, store.truth.high, store.site};
  const std::string change =
      fmt::format("from {} to {}", count_text(store.before), count_text(store.after));
  if (stale == suspects.end()) {
    violation.message = fmt::format("{} fell {}", witness.name(store.event), change);
  } else {
    violation.message = fmt::format("{} went {} on a counter value older than one already applied",
                                    witness.name(store.event), change);
    violation.sides = {describe(witness, stale->stale, "that value is applied only now"),
                       describe(witness, stale->applied, "that value was applied first")};
  }
  witness.report(std::move(violation));
}

void Monotonic::on(Witness& /*witness*/, const record::WasReset& reset) {
  histories_[reset.event].returned.clear();
}

// A bandwidth's truth is a range, so its reads can fall and still pass `exact`.
void Monotonic::on(Witness& witness, const record::ValueRead& read) {
  const record::EventFacts& facts = witness.facts[read.event];
  if (!facts.is_rdt || facts.is_level || !read.value) {
    return;
  }
  std::vector<Returned>& returned = histories_[read.event].returned;
  // Reads that overlap may end in either order.
  const auto earlier = std::find_if(returned.rbegin(), returned.rend(),
                                    [&](const Returned& each) { return each.cycle <= read.since; });
  if (earlier != returned.rend() && *read.value < earlier->value) {
    witness.report({Check::monotonic, read.event,
                    fmt::format("{} was read as {}, and later as {}", witness.name(read.event),
                                count_text(earlier->value), count_text(*read.value)),
                    *read.value, read.truth.high});
  }
  if (returned.empty() || *read.value > returned.back().value) {
    returned.push_back({*read.value, witness.now.stamp.cycle});
  }
}

}  // namespace pmusim::checks
