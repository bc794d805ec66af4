// A PEBS assist reloads its counter, and the driver learns of that only from the record. This finds
// the update at which the count left the truth, and says what kept the two apart.
#include "harness/search/triage/mechanisms/mechanisms.h"

#include <algorithm>

#include "harness/search/triage/circumstances.h"
#include "harness/search/triage/mechanisms/auto_reload.h"
#include "harness/search/triage/mechanisms/pebs_drains.h"
#include "harness/search/triage/mechanisms/updates.h"

namespace pmusim::causes {
namespace {

using Hardware = model::Observation::Kind;
using Flaw = std::string_view;  // empty if the run shows none that would do it

constexpr Flaw kUpdateInsideDrain = "an update inside the drain of its records";
constexpr Flaw kReadingOfFullBuffer = "a reading while its record did not fit";
constexpr Flaw kCollidedRecord = "a collision";
constexpr Flaw kLongPeriod = "a period longer than the counter is loaded with";
constexpr Flaw kRecordsOfOldPeriod = "records from before a new period";

Items items_within(const FailedRun& inquiry, std::size_t first, std::size_t last) {
  return first <= last ? inquiry.between(first, last) : Items{};
}

bool victim_had(const FailedRun& inquiry, const Update& update, const FailedRun::Test& test) {
  return std::ranges::any_of(
      items_within(inquiry, update.since, update.reading),
      [&](const Item& each) { return inquiry.is_victims(each) && test(each); });
}

FailedRun::Test is_hardware(Hardware kind) {
  return [kind](const Item& item) { return item.is(kind); };
}

// Whether the call of that item ends with the event, or else any, throttled.
bool throttles(const FailedRun& inquiry, std::size_t index, std::optional<record::Event> event) {
  return std::ranges::any_of(inquiry.timeline.items().subspan(index), [&](const Item& each) {
    const auto* withdrawn = each.as<record::Withdrawn>();
    return withdrawn != nullptr && withdrawn->is_throttled &&
           each.call == inquiry.item(index).call && (!event || each.event == event);
  });
}

// The driver's other update, for a stop, knows nothing of reloads.
bool allows_for_reloads(const FailedRun& inquiry, const Update& update) {
  return inquiry.function_at(inquiry.item(update.reading).as<record::Reading>()->site) ==
         "intel_pmu_save_and_restart_reload";
}

// Whether the slip is the periods of some of the reloads since the update before.
bool misses_reloads(const FailedRun& inquiry, const Update& update) {
  auto rest = static_cast<std::uint64_t>(update.slip);
  return victim_had(inquiry, update, [&](const Item& each) {
    if (!each.is(Hardware::pebs_reload) || each.as<record::Happened>()->value == 0) {
      return false;
    }
    rest -= each.as<record::Happened>()->value;
    return (rest & model::kCounterMask) == 0;
  });
}

// The update before took what the counter had run past its overflow, and a reload then undid that.
Flaw flaw_of_overwritten_reading(const FailedRun& inquiry, const Update& update) {
  // An update that this one interrupts may have stored its reading already.
  const auto stored = inquiry.last_before(update.reading, is_a<record::BaselineStored>);
  const std::size_t since =
      std::max(update.since, inquiry.last_before(stored.value_or(0), is_counter_read).value_or(0));
  const auto* before = inquiry.item(since).as<record::Reading>();
  const auto overflow = inquiry.last_before(since, is_hardware(Hardware::overflow));
  if (before == nullptr || before->value == 0 || before->value > model::kCounterMask / 2 ||
      !overflow) {
    return {};
  }
  Flaw flaw = "a reading between its overflow and its trigger";
  bool is_skipped = false;
  for (std::size_t index = *overflow; index < update.reading; ++index) {
    const Item& item = inquiry.item(index);
    if (!inquiry.is_victims(item)) {
      continue;
    }
    if (is_a<record::Armed>(item)) {
      break;
    }
    if (item.is(Hardware::pebs_reload) && index > since) {
      return is_skipped ? kReadingOfFullBuffer : flaw;
    }
    is_skipped = is_skipped || item.is(Hardware::pebs_skipped);
    if (item.is(Hardware::pebs_trigger) && index < since) {
      flaw = "a reading between its trigger and its reload";
    }
  }
  return {};
}

// The inner drain finds the buffer empty, and the outer one adds the periods afterwards.
Flaw flaw_of_early_update(const FailedRun& inquiry, const Update& update,
                          std::span<const Update> later) {
  const Item& reading = inquiry.item(update.reading);
  const auto is_in_call = [&](const Item& each) { return each.call == reading.call; };
  if (std::ranges::any_of(later, [&](const Update& each) {
        return is_in_call(inquiry.item(each.reading)) && each.slip > 0;
      })) {
    const bool samples_counts =
        std::ranges::any_of(inquiry.setup.scenario.events, [](const Event& event) {
          return (event.attributes.attr.sample_type & PERF_SAMPLE_READ) != 0;
        });
    return !samples_counts && throttles(inquiry, update.reading, std::nullopt)
               ? "an update inside a drain that throttles"
               : kUpdateInsideDrain;
  }
  const bool has_sampled = victim_had(inquiry, update, [&](const Item& each) {
    return is_a<record::Sampled>(each) && is_in_call(each);
  });
  const Call& call = inquiry.call_of(reading);
  return call.entry == record::Entry::nmi && call.interrupted != 0 && !has_sampled
             ? kUpdateInsideDrain
             : "";
}

Flaw flaw_of_missed_reloads(const FailedRun& inquiry, const Update& update,
                            std::span<const Update> later) {
  if (can_collide(inquiry) && victim_had(inquiry, update, is_a<record::LossReported>)) {
    return kCollidedRecord;
  }
  if (allows_for_reloads(inquiry, update)) {
    return flaw_of_early_update(inquiry, update, later);
  }
  // A stop does drain the buffer if all PEBS is large, so a lone event must have asked for a PMI.
  const bool may_be_small = has_other_pebs(inquiry) ||
                            std::ranges::any_of(items_within(inquiry, update.since, update.reading),
                                                is_hardware(Hardware::pebs_threshold));
  return may_be_small ? "a stop that did not drain its record" : "";
}

// A throttled event is on record as such at the end of every call.
bool is_running_in(const FailedRun& inquiry, std::size_t entered) {
  const auto ran = inquiry.last_before(entered, [](const Item& each) {
    return is_a<record::Armed>(each) ||
           (is_a<record::Worked>(each) && each.as<record::Worked>()->was_running);
  });
  const auto stopped = inquiry.last_before(entered, [](const Item& each) {
    return is_a<record::Withdrawn>(each) && !each.as<record::Withdrawn>()->is_throttled;
  });
  const CountingState standing = inquiry.timeline.state_history().at(*inquiry.victim, entered);
  return (ran > stopped || (standing.is_counting && !standing.is_stopped)) &&
         !throttles(inquiry, entered, inquiry.victim);
}

// Why the call that gave or reset the count at that item did not update the victim, if it did not.
Flaw flaw_of_passing_over(const FailedRun& inquiry, std::size_t index) {
  const Item& item = inquiry.item(index);
  const std::size_t call = item.call;
  std::size_t begin = index;
  // A read's result is on record after its call.
  while (begin > 0 && !(is_a<record::Entered>(inquiry.item(begin)) &&
                        (call != 0 ? inquiry.item(begin).call == call
                                   : inquiry.call_of(inquiry.item(begin)).entry ==
                                         record::Entry::system_call))) {
    --begin;
  }
  // An NMI's update may come after the call has taken the count.
  const auto own_update = inquiry.last_before(index, [&](const Item& each) {
    return is_counter_read(each) &&
           (each.call == call || inquiry.call_of(each).entry != record::Entry::nmi);
  });
  if (!is_auto_reloaded(inquiry) || own_update > begin || !is_running_in(inquiry, begin)) {
    return {};
  }
  if (can_collide(inquiry) && inquiry.last_before(index, is_a<record::LossReported>) > begin) {
    return kCollidedRecord;
  }
  const auto is_other = [&](record::Event event) { return event != inquiry.victim; };
  if (has_waiting_record(inquiry, begin, is_other) ||
      std::ranges::any_of(inquiry.between(begin, index), [&](const Item& each) {
        return each.is(Hardware::pebs_record) && !inquiry.is_victims(each);
      })) {
    return "a drain of other events' records only";
  }
  return has_architectural_pebs(inquiry) ? "a drain of an empty architectural buffer" : "";
}

Flaw flaw_of_update(const FailedRun& inquiry, const Update& update, std::span<const Update> later) {
  if (update.slip != 0 && allows_for_reloads(inquiry, update) &&
      has_record_of_long_period(inquiry, update.since, update.reading)) {
    return kLongPeriod;
  }
  if (misses_reloads(inquiry, update)) {
    if (const Flaw flaw = flaw_of_missed_reloads(inquiry, update, later); !flaw.empty()) {
      return flaw;
    }
  }
  if (const Flaw flaw = flaw_of_overwritten_reading(inquiry, update); !flaw.empty()) {
    return flaw;
  }
  if (update.follows_reset && update.slip != 0) {
    const std::size_t reset = inquiry.last_before(update.end, is_a<record::WasReset>).value_or(0);
    if (const Flaw flaw = flaw_of_passing_over(inquiry, reset); !flaw.empty()) {
      return flaw;
    }
  }
  if (!allows_for_reloads(inquiry, update) || update.slip == 0) {
    return {};
  }
  // Half a wrap past its overflow, the counter passes for one that is short of it.
  if (inquiry.item(update.reading).as<record::Reading>()->value > model::kCounterMask / 2 &&
      inquiry.last_before(update.reading, is_hardware(Hardware::pebs_skipped)) >
          inquiry.last_before(update.reading, is_hardware(Hardware::pebs_reload)) &&
      (static_cast<std::uint64_t>(update.slip) & model::kCounterMask) == 0) {
    return kReadingOfFullBuffer;
  }
  if (changes_period_over_records(inquiry, update.since, update.reading)) {
    return kRecordsOfOldPeriod;
  }
  const Call& before = inquiry.call_of(inquiry.item(update.since));
  const std::size_t call = inquiry.item(update.reading).call;
  // A handler that found records has drained them a second time, which is another matter.
  const bool has_sampled = inquiry
                               .last_before(update.since,
                                            [&](const Item& each) {
                                              return is_a<record::Sampled>(each) &&
                                                     each.call == inquiry.item(update.since).call;
                                            })
                               .has_value();
  return before.entry == record::Entry::nmi && before.interrupted == call && !has_sampled
             ? "an NMI inside the update after a drain"
             : "";
}

// What the count still suffers from at the violation. One slip without a reason spoils all.
Flaw flaw_of_count(const FailedRun& inquiry) {
  const std::vector<Update> updates = updates_of_victim(inquiry);
  std::vector<Flaw> flaws;
  std::size_t last = 0;
  for (auto update = updates.begin(); update != updates.end() && update->end <= inquiry.at;
       ++update) {
    last = update->end;
    if (update->error == 0 || update->follows_reset) {
      flaws.clear();
    }
    // An outer drain adds what the inner one left out, though not what was lost for good.
    const bool makes_up = !flaws.empty() && update->slip > 0 && update->error < 0;
    if (makes_up && flaws.size() > 1 && flaws.back() == kUpdateInsideDrain) {
      flaws.pop_back();
    } else if ((update->slip != 0 && update->error != 0) || update->lowers_count) {
      const Flaw flaw = flaw_of_update(inquiry, *update, {update + 1, updates.end()});
      if (!flaw.empty() || !makes_up) {
        flaws.push_back(flaw);
      }
    }
  }
  const bool is_wiped = inquiry.last_before(inquiry.at, is_a<record::WasReset>) > last;
  if (flaws.empty() || is_wiped) {
    const Item& shown = inquiry.item(inquiry.at);
    const bool gives_count = is_a<record::ValueRead>(shown) ||
                             (is_a<record::Sampled>(shown) && !inquiry.is_victims(shown));
    return gives_count && inquiry.is_about_count ? flaw_of_passing_over(inquiry, inquiry.at) : "";
  }
  return std::ranges::any_of(flaws, &Flaw::empty) ? "" : flaws.back();
}

Flaw flaw_of_reloads(const FailedRun& inquiry) {
  if (!inquiry.setup.facts[*inquiry.victim].in_snapshot_group) {
    return flaw_of_count(inquiry);
  }
  // Snapshots, not readings, update it.
  if (has_record_of_long_period(inquiry, 0, inquiry.at)) {
    return kLongPeriod;
  }
  return is_auto_reloaded(inquiry) && changes_period_over_records(inquiry, 0, inquiry.at)
             ? kRecordsOfOldPeriod
             : "";
}

}  // namespace

std::optional<Cause> cause_in_reload(const FailedRun& inquiry) {
  if (!inquiry.has_pebs_victim() ||
      !(inquiry.is_about_count || inquiry.violation.check == Check::user_read)) {
    return std::nullopt;
  }
  const Flaw flaw = flaw_of_reloads(inquiry);
  if (flaw == kCollidedRecord) {
    return Cause{"miscounts", "", {std::string(flaw)}};  // as where the record itself is followed
  }
  return flaw.empty() ? std::nullopt
                      : std::optional(Cause{"miscounts a PEBS event", "", {std::string(flaw)}});
}

}  // namespace pmusim::causes
