// x86_perf_event_update() reads the counter, swaps the baseline, adds to the count and lowers the
// period that is left. An NMI can land in each gap, and each gap is one cause.
#include "harness/search/triage/mechanisms/mechanisms.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace pmusim::causes {
namespace {

// How far one call has come with its update of the victim.
struct Update {
  enum class Stage : std::uint8_t { none, has_read, has_swapped, has_added };

  Stage stage = Stage::none;
  std::uint64_t value = 0;     // that it read
  std::uint64_t baseline = 0;  // that it expects to replace
  bool is_overtaken = false;   // an NMI has stored a baseline since the reading
  // It may expect one of these instead, if it loaded the baseline before an earlier NMI.
  std::set<std::uint64_t> older_baselines;

  std::uint64_t difference() const { return (value - baseline) & model::kCounterMask; }
};

// The latest item at which each harm was done.
struct Harms {
  std::optional<std::size_t> stale_swap;
  std::optional<std::size_t> stale_period;
  std::optional<std::size_t> stale_count;  // the NMI's first dealing with the victim
};

class UpdateFollower {
 public:
  explicit UpdateFollower(const FailedRun& inquiry) : inquiry_(inquiry) {}

  Harms follow() {
    for (std::size_t index = 0; index <= inquiry_.at; ++index) {
      const Item& item = inquiry_.item(index);
      if (is_a<record::Left>(item)) {
        updates_.erase(item.call);
      } else if (inquiry_.is_victims(item) && is_a<record::Opened>(item)) {
        harms_ = {};
      } else if (inquiry_.is_victims(item) && item.call != 0) {
        meet_interrupted_update(index);
        advance(index);
      }
    }
    return harms_;
  }

 private:
  using Stage = Update::Stage;

  void advance(std::size_t index) {
    const Item& item = inquiry_.item(index);
    Update& update = updates_[item.call];
    if (is_counter_read(item)) {
      update = {Stage::has_read, item.as<record::Reading>()->value, baseline_, false,
                std::exchange(replaced_[item.call], {})};
    } else if (const auto* store = item.as<record::BaselineStored>()) {
      const bool is_swap = update.stage == Stage::has_read && store->value == update.value;
      const bool has_difference = ((store->value - baseline_) & model::kCounterMask) != 0;
      const bool is_restored =
          baseline_ == update.baseline || update.older_baselines.contains(baseline_);
      if (is_swap && has_difference && update.is_overtaken && is_restored) {
        harms_.stale_swap = index;
      }
      update.stage = is_swap && has_difference ? Stage::has_swapped : Stage::none;
      if (const Call& call = inquiry_.call_of(item);
          call.entry == record::Entry::nmi && call.interrupted != 0) {
        replaced_[call.interrupted].insert(baseline_);
      }
      baseline_ = store->value;
    } else if (is_a<record::CountStored>(item)) {
      update.stage = update.stage == Stage::has_swapped ? Stage::has_added : Stage::none;
    } else if (const auto* armed = item.as<record::Armed>()) {
      update.stage = Stage::none;
      due_ = armed->total + armed->distance;
    }
  }

  void meet_interrupted_update(std::size_t index) {
    const Item& item = inquiry_.item(index);
    const Call& call = inquiry_.call_of(item);
    const auto outer = updates_.find(call.interrupted);
    if (call.entry != record::Entry::nmi || outer == updates_.end()) {
      return;
    }
    Update& update = outer->second;
    if (update.stage == Stage::has_swapped && is_counter_read(item)) {
      harms_.stale_count = index;
    }
    // A counter that the NMI throttles is not on record as armed until it starts again.
    update.is_overtaken |= is_a<record::BaselineStored>(item);
    if (const auto* armed = item.as<record::Armed>()) {
      // Nothing records the store to the period, so after the count's only the handler can tell.
      if (update.stage == Stage::has_swapped ||
          (update.stage == Stage::has_added &&
           (takes_no_sample(index) || is_late_by(*armed, update.difference())))) {
        harms_.stale_period = index;
      }
    }
  }

  // After a long skid the handler does take a sample, but puts off the next.
  bool is_late_by(const record::Armed& armed, std::uint64_t difference) const {
    const std::uint64_t period = inquiry_.setup.facts[*inquiry_.victim].period;
    return period != 0 && armed.total + armed.distance == due_ + period + difference;
  }

  bool takes_no_sample(std::size_t armed) const {
    const std::size_t nmi = inquiry_.item(armed).call;
    const auto sampled_there = [&](const Item& each) {
      return each.call == nmi && inquiry_.is_victims(each) && is_a<record::Sampled>(each);
    };
    std::size_t first = armed;
    std::size_t last = armed;
    while (!is_a<record::Entered>(inquiry_.item(first)) || inquiry_.item(first).call != nmi) {
      --first;
    }
    while (last < inquiry_.at &&
           (!is_a<record::Left>(inquiry_.item(last)) || inquiry_.item(last).call != nmi)) {
      ++last;
    }
    return std::ranges::none_of(inquiry_.between(first, last), sampled_there);
  }

  const FailedRun& inquiry_;
  std::map<std::size_t, Update> updates_;                    // by call
  std::map<std::size_t, std::set<std::uint64_t>> replaced_;  // by NMIs, inside each call
  std::uint64_t baseline_ = 0;
  std::uint64_t due_ = 0;  // the total at which the counter was last armed to overflow
  Harms harms_;
};

bool is_about_periods(const FailedRun& inquiry) {
  const Violation& violation = inquiry.violation;
  return violation.check == Check::no_lost ||
         (violation.check == Check::sample_fields &&
          violation.message.find(" gives its period ") != std::string::npos);
}

// A stopped event has nothing to add, unless the counter that it names is not the one that it left.
bool is_updated_while_moving(const FailedRun& inquiry) {
  const Item& shown = inquiry.item(inquiry.at);
  const Call& call = inquiry.call_of(shown);
  const CountingState standing = inquiry.timeline.state_history().at(*inquiry.victim, inquiry.at);
  return is_a<record::CountStored>(shown) && call.entry == record::Entry::nmi &&
         call.interrupted != 0 && standing.is_stopped && !standing.is_marked &&
         inquiry.function_at(inquiry.violation.site) == "x86_perf_event_update";
}

}  // namespace

std::optional<Cause> cause_in_interrupt(const FailedRun& inquiry) {
  if (!inquiry.victim ||
      inquiry.setup.facts[*inquiry.victim].source != record::EventFacts::Source::counter) {
    return std::nullopt;
  }
  const Harms harms = UpdateFollower(inquiry).follow();
  const Check check = inquiry.violation.check;
  if (harms.stale_swap && (inquiry.is_about_count || is_about_periods(inquiry) ||
                           check == Check::user_read || check == Check::no_phantom)) {
    return Cause{"applies a stale reading", "", {"an NMI that restored the baseline"}};
  }
  const Item& shown = inquiry.item(inquiry.at);
  if (harms.stale_count && inquiry.is_about_count && is_a<record::Sampled>(shown) &&
      inquiry.item(*harms.stale_count).call == shown.call) {
    return Cause{"puts a wrong count in a sample", "", {"an NMI between a swap and its addition"}};
  }
  if (harms.stale_period && is_about_periods(inquiry)) {
    return Cause{"re-arms from a stale period", "", {"an NMI just after the swap of an update"}};
  }
  if (is_updated_while_moving(inquiry)) {
    return Cause{"reads another event's counter", "", {"a sample in the middle of a move"}};
  }
  return std::nullopt;
}

}  // namespace pmusim::causes
