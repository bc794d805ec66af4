// Follows a wrong count back to the counter value that was applied, or to when it was last right.
#include <algorithm>
#include <map>

#include "harness/search/triage/circumstances.h"

namespace pmusim::causes {
namespace {

struct Applied {
  std::size_t reading;  // where the value came from
  std::size_t store;    // to the baseline
};

// A call applies what it has just read, or else a snapshot. Reloads make values repeat, and as in
// the `monotonic` check the driver gets the benefit of the doubt: the oldest that is fresh.
std::vector<Applied> values_applied(const FailedRun& run) {
  std::vector<Applied> applied;
  std::map<std::uint64_t, std::vector<std::size_t>> snapshots;  // by value
  std::map<std::size_t, std::size_t> unapplied_reads;           // by call
  std::size_t newest = 0;
  for (std::size_t index = 0; index <= run.at; ++index) {
    const Item& item = run.item(index);
    const auto* store = item.as<record::BaselineStored>();
    if (!run.is_victims(item)) {
      continue;
    }
    if (is_counter_read(item)) {
      unapplied_reads[item.call] = index;
    } else if (const auto* snapshot = item.as<record::Reading>()) {
      snapshots[snapshot->value].push_back(index);
    } else if (store != nullptr) {
      const auto read = unapplied_reads.extract(item.call);
      if (read && run.item(read.mapped()).as<record::Reading>()->value == store->value) {
        applied.push_back({read.mapped(), index});
      } else if (const auto equal = snapshots.find(store->value); equal != snapshots.end()) {
        const auto fresh = std::ranges::upper_bound(equal->second, newest);
        applied.push_back({fresh != equal->second.end() ? *fresh : equal->second.back(), index});
      }
      newest = applied.empty() ? 0 : std::max(newest, applied.back().reading);
    }
  }
  return applied;
}

// Whether the value that was applied last is a snapshot from before a reading that came first.
bool is_snapshot_overtaken(const FailedRun& run, const std::vector<Applied>& applied) {
  if (applied.empty() || is_counter_read(run.item(applied.back().reading))) {
    return false;
  }
  return std::ranges::any_of(applied, [&](const Applied& earlier) {
    return earlier.reading > applied.back().reading && is_counter_read(run.item(earlier.reading));
  });
}

// The last item at which the count is known to have been, or to have been made, right.
std::size_t last_right(const FailedRun& run, const std::vector<Applied>& applied) {
  const bool has_counter =
      run.setup.facts[*run.victim].source == record::EventFacts::Source::counter;
  const auto truth_at = [&](std::size_t index) {
    return run.item(index).as<record::Reading>()->truth;
  };
  std::set<std::size_t> right = {0};
  std::uint64_t count = 0;
  auto next = applied.begin();
  for (std::size_t index = 0; index <= run.at; ++index) {
    const Item& item = run.item(index);
    const auto* store = item.as<record::CountStored>();
    if (!run.is_victims(item)) {
      continue;
    }
    next =
        std::find_if(next, applied.end(), [&](const Applied& each) { return each.store > index; });
    count = store != nullptr ? store->after : is_a<record::Opened>(item) ? 0 : count;
    if (is_a<record::Opened>(item) || (is_counter_read(item) && truth_at(index) == count) ||
        (store != nullptr && !has_counter && index < run.at)) {
      right.insert(index);
    } else if (store != nullptr && !store->is_reset && next != applied.begin()) {
      const std::size_t reading = next[-1].reading;
      if (truth_at(reading) == count && index < run.at) {
        right.insert(reading);
      } else if (run.item(next[-1].store).call == item.call) {
        right.erase(reading);
      }
    }
  }
  return *right.rbegin();
}

// The system call that gave or reset the count without a look at the counter.
std::optional<std::size_t> call_without_update(const FailedRun& run, std::size_t since) {
  const auto reset = run.last_before(run.at, is_a<record::WasReset>);
  const bool is_read = is_a<record::ValueRead>(run.item(run.at));
  const std::size_t end = reset && *reset > since ? *reset : run.at;
  if (run.setup.facts[*run.victim].source != record::EventFacts::Source::counter ||
      (end == run.at && !is_read)) {
    return std::nullopt;
  }
  std::size_t begin = end;
  while (begin > 0 && !is_a<record::StepBegan>(run.item(begin))) {
    --begin;
  }
  const auto update = run.last_before(end, [&](const Item& each) {
    return is_counter_read(each) && run.call_of(each).entry != record::Entry::user_code;
  });
  // A stopped counter needs no look, so its count was wrong before.
  const bool is_stopped =
      run.last_before(end, is_a<record::Settled>) > run.last_before(end, is_a<record::Armed>);
  if ((update && *update > begin) || is_stopped) {
    return std::nullopt;
  }
  // A step may run user code before its system call.
  while (begin < end && run.call_of(run.item(begin)).entry != record::Entry::system_call) {
    ++begin;
  }
  return begin;
}

bool was_rearmed_unread(const FailedRun& run, std::size_t since) {
  const auto armed = run.last_before(run.at, [](const Item& each) {
    return is_a<record::Armed>(each) && each.as<record::Armed>()->in_nmi;
  });
  return armed && *armed > since && !run.has_read_counter(run.item(*armed).call, *armed);
}

Cause cause_of_wrong_clock(const FailedRun& run, const record::CountStored& store,
                           std::size_t since) {
  const std::string& function = run.function_at(store.site);
  if (static_cast<std::int64_t>(store.after - store.before) > 0) {
    const bool samples = std::ranges::any_of(run.setup.scenario.events, [&](const Event& event) {
      return event.is_sampling() &&
             run.is_in_victims_group(&event - run.setup.scenario.events.data());
    });
    return {"counts time that has not passed",
            function,
            {samples ? "a group that samples" : "a group that only counts"}};
  }
  const std::set<std::string> races = races_since(run, since);
  return {"takes a clock back", function, races.empty() ? circumstances_since(run, since) : races};
}

// The count was right at `since`, and this says what it has been through.
std::set<std::string> history_of_count(const FailedRun& run, std::size_t since) {
  std::set<std::string> circumstances = circumstances_since(run, since);
  // Whether the handler also throttled makes no difference to the update that it spoiled.
  if (circumstances.contains("an NMI inside an update")) {
    circumstances.erase("throttling");
  }
  if (was_rearmed_unread(run, since)) {
    circumstances.emplace("re-arming without a reading");
  }
  return circumstances;
}

}  // namespace

Cause cause_of_miscount(const FailedRun& run) {
  const std::vector<Applied> applied = values_applied(run);
  const std::size_t right = last_right(run, applied);
  const Item& shown = run.item(run.at);
  Cause cause{"miscounts"};
  if (const auto* store = shown.as<record::CountStored>()) {
    if (run.setup.facts[store->event].source == record::EventFacts::Source::clock) {
      return cause_of_wrong_clock(run, *store, right);
    }
    cause.function = run.function_at(store->site);
  }
  if (is_snapshot_overtaken(run, applied)) {
    cause.circumstances.emplace("a snapshot older than a reading");
  } else if (const auto call = call_without_update(run, right)) {
    cause = {"leaves a count stale"};
    if (run.setup.facts[*run.victim].in_snapshot_group) {
      cause.circumstances.emplace("no record since");
    } else if (has_waiting_record(run, *call,
                                  [&](record::Event event) { return event != run.victim; })) {
      cause.circumstances.emplace("another event's waiting record");
    } else if (has_waiting_record(run, *call,
                                  [&](record::Event event) { return event == run.victim; })) {
      cause.circumstances.emplace("a waiting record of its own");
    }
  } else if (is_a<record::Sampled>(shown) && is_counter_read(run.item(right))) {
    cause = {"puts a wrong count in a sample"};
    if (run.call_of(shown).interrupted != 0) {
      cause.circumstances.emplace("an NMI inside a call");
    }
  } else {
    cause.circumstances = history_of_count(run, right);
  }
  return cause;
}

Cause cause_of_bad_page(const FailedRun& run) {
  const record::ValueRead& read = *run.item(run.at).as<record::ValueRead>();
  if (!read.value) {
    return {"lets RDPMC fault"};
  }
  const std::uint64_t shifted = *read.value + model::kCounterMask + 1;
  if (!read.truth.holds(shifted)) {
    return {"publishes a wrong offset", "",
            circumstances_since(run, run.last_before(run.at, is_a<record::Armed>).value_or(0))};
  }
  // What re-arms a counter stores its baseline with a sign, and what reads it stores none.
  const auto baseline =
      run.last_before(run.at, [](const Item& each) { return is_a<record::BaselineStored>(each); });
  const bool is_signed =
      baseline && run.item(*baseline).as<record::BaselineStored>()->value > model::kCounterMask;
  return {"publishes an offset one wrap too low",
          "",
          {is_signed ? "a baseline from arming" : "a baseline from a reading"}};
}

}  // namespace pmusim::causes
