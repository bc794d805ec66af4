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
std::vector<Applied> values_applied(const Inquiry& inquiry) {
  std::vector<Applied> applied;
  std::map<std::uint64_t, std::vector<std::size_t>> snapshots;  // by value
  std::map<std::size_t, std::size_t> unapplied_reads;           // by call
  std::size_t newest = 0;
  for (std::size_t index = 0; index <= inquiry.at; ++index) {
    const Item& item = inquiry.item(index);
    const auto* store = item.as<record::BaselineStored>();
    if (!inquiry.is_victims(item)) {
      continue;
    }
    if (is_counter_read(item)) {
      unapplied_reads[item.call] = index;
    } else if (const auto* snapshot = item.as<record::Reading>()) {
      snapshots[snapshot->value].push_back(index);
    } else if (store != nullptr) {
      const auto read = unapplied_reads.extract(item.call);
      if (read && inquiry.item(read.mapped()).as<record::Reading>()->value == store->value) {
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
bool is_snapshot_overtaken(const Inquiry& inquiry, const std::vector<Applied>& applied) {
  if (applied.empty() || is_counter_read(inquiry.item(applied.back().reading))) {
    return false;
  }
  return std::ranges::any_of(applied, [&](const Applied& earlier) {
    return earlier.reading > applied.back().reading &&
           is_counter_read(inquiry.item(earlier.reading));
  });
}

// The last item at which the count is known to have been, or to have been made, right.
std::size_t last_right(const Inquiry& inquiry, const std::vector<Applied>& applied) {
  const bool has_counter =
      inquiry.setup.facts[*inquiry.victim].source == record::EventFacts::Source::counter;
  const auto truth_at = [&](std::size_t index) {
    return inquiry.item(index).as<record::Reading>()->truth;
  };
  std::set<std::size_t> right = {0};
  std::uint64_t count = 0;
  auto next = applied.begin();
  for (std::size_t index = 0; index <= inquiry.at; ++index) {
    const Item& item = inquiry.item(index);
    const auto* store = item.as<record::CountStored>();
    if (!inquiry.is_victims(item)) {
      continue;
    }
    next =
        std::find_if(next, applied.end(), [&](const Applied& each) { return each.store > index; });
    count = store != nullptr ? store->after : is_a<record::Opened>(item) ? 0 : count;
    if (is_a<record::Opened>(item) || (is_counter_read(item) && truth_at(index) == count) ||
        (store != nullptr && !has_counter && index < inquiry.at)) {
      right.insert(index);
    } else if (store != nullptr && !store->is_reset && next != applied.begin()) {
      const std::size_t reading = next[-1].reading;
      if (truth_at(reading) == count && index < inquiry.at) {
        right.insert(reading);
      } else if (inquiry.item(next[-1].store).call == item.call) {
        right.erase(reading);
      }
    }
  }
  return *right.rbegin();
}

// The system call that gave or reset the count without a look at the counter.
std::optional<std::size_t> call_without_update(const Inquiry& inquiry, std::size_t since) {
  const auto reset = inquiry.last_before(inquiry.at, is_a<record::WasReset>);
  const bool is_read = is_a<record::ValueRead>(inquiry.item(inquiry.at));
  const std::size_t end = reset && *reset > since ? *reset : inquiry.at;
  if (inquiry.setup.facts[*inquiry.victim].source != record::EventFacts::Source::counter ||
      (end == inquiry.at && !is_read)) {
    return std::nullopt;
  }
  std::size_t begin = end;
  while (begin > 0 && !is_a<record::StepBegan>(inquiry.item(begin))) {
    --begin;
  }
  const auto update = inquiry.last_before(end, [&](const Item& each) {
    return is_counter_read(each) && inquiry.call_of(each).entry != record::Entry::user_code;
  });
  // A stopped counter needs no look, so its count was wrong before.
  const bool is_stopped = inquiry.last_before(end, is_a<record::Settled>) >
                          inquiry.last_before(end, is_a<record::Armed>);
  if ((update && *update > begin) || is_stopped) {
    return std::nullopt;
  }
  // A step may run user code before its system call.
  while (begin < end && inquiry.call_of(inquiry.item(begin)).entry != record::Entry::system_call) {
    ++begin;
  }
  return begin;
}

bool was_rearmed_unread(const Inquiry& inquiry, std::size_t since) {
  const auto armed = inquiry.last_before(inquiry.at, [](const Item& each) {
    return is_a<record::Armed>(each) && each.as<record::Armed>()->in_nmi;
  });
  return armed && *armed > since && !inquiry.has_read_counter(inquiry.item(*armed).call, *armed);
}

Cause cause_of_wrong_clock(const Inquiry& inquiry, const record::CountStored& store,
                           std::size_t since) {
  const std::string& function = inquiry.function_at(store.site);
  if (static_cast<std::int64_t>(store.after - store.before) > 0) {
    const bool samples =
        std::ranges::any_of(inquiry.setup.scenario.events, [&](const Event& event) {
          return event.is_sampling() &&
                 inquiry.is_in_victims_group(&event - inquiry.setup.scenario.events.data());
        });
    return {"counts time that has not passed",
            function,
            {samples ? "a group that samples" : "a group that only counts"}};
  }
  const std::set<std::string> races = races_since(inquiry, since);
  return {"takes a clock back", function,
          races.empty() ? circumstances_since(inquiry, since) : races};
}

// The count was right at `since`, and this says what it has been through.
std::set<std::string> history_of_count(const Inquiry& inquiry, std::size_t since) {
  std::set<std::string> circumstances = circumstances_since(inquiry, since);
  // Whether the handler also throttled makes no difference to the update that it spoiled.
  if (circumstances.contains("an NMI inside an update")) {
    circumstances.erase("throttling");
  }
  if (was_rearmed_unread(inquiry, since)) {
    circumstances.emplace("re-arming without a reading");
  }
  return circumstances;
}

}  // namespace

Cause cause_of_miscount(const Inquiry& inquiry) {
  const std::vector<Applied> applied = values_applied(inquiry);
  const std::size_t right = last_right(inquiry, applied);
  const Item& shown = inquiry.item(inquiry.at);
  Cause cause{"miscounts"};
  if (const auto* store = shown.as<record::CountStored>()) {
    if (inquiry.setup.facts[store->event].source == record::EventFacts::Source::clock) {
      return cause_of_wrong_clock(inquiry, *store, right);
    }
    cause.function = inquiry.function_at(store->site);
  }
  if (is_snapshot_overtaken(inquiry, applied)) {
    cause.circumstances.emplace("a snapshot older than a reading");
  } else if (const auto call = call_without_update(inquiry, right)) {
    cause = {"leaves a count stale"};
    if (inquiry.setup.facts[*inquiry.victim].in_snapshot_group) {
      cause.circumstances.emplace("no record since");
    } else if (has_waiting_record(inquiry, *call,
                                  [&](record::Event event) { return event != inquiry.victim; })) {
      cause.circumstances.emplace("another event's waiting record");
    } else if (has_waiting_record(inquiry, *call,
                                  [&](record::Event event) { return event == inquiry.victim; })) {
      cause.circumstances.emplace("a waiting record of its own");
    }
  } else if (is_a<record::Sampled>(shown) && is_counter_read(inquiry.item(right))) {
    cause = {"puts a wrong count in a sample"};
    if (inquiry.call_of(shown).interrupted != 0) {
      cause.circumstances.emplace("an NMI inside a call");
    }
  } else {
    cause.circumstances = history_of_count(inquiry, right);
  }
  return cause;
}

Cause cause_of_bad_page(const Inquiry& inquiry) {
  const record::ValueRead& read = *inquiry.item(inquiry.at).as<record::ValueRead>();
  if (!read.value) {
    return {"lets RDPMC fault"};
  }
  const std::uint64_t shifted = *read.value + model::kCounterMask + 1;
  if (!read.truth.holds(shifted)) {
    return {"publishes a wrong offset", "",
            circumstances_since(inquiry,
                                inquiry.last_before(inquiry.at, is_a<record::Armed>).value_or(0))};
  }
  // What re-arms a counter stores its baseline with a sign, and what reads it stores none.
  const auto baseline = inquiry.last_before(
      inquiry.at, [](const Item& each) { return is_a<record::BaselineStored>(each); });
  const bool is_signed =
      baseline && inquiry.item(*baseline).as<record::BaselineStored>()->value > model::kCounterMask;
  return {"publishes an offset one wrap too low",
          "",
          {is_signed ? "a baseline from arming" : "a baseline from a reading"}};
}

}  // namespace pmusim::causes
