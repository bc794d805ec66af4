#include "harness/search/triage/mechanisms/snapshot_history.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "harness/search/triage/mechanisms/pebs_drains.h"

namespace pmusim::causes {
namespace {

bool only_reads(const Step& step) {
  const auto* call = std::get_if<step::Call>(&step.action);
  const auto* ioctl = std::get_if<step::Ioctl>(&step.action);
  return (call != nullptr &&
          (call->kind == step::Call::Kind::read || call->kind == step::Call::Kind::rdpmc)) ||
         (ioctl != nullptr && ioctl->request == PERF_EVENT_IOC_RESET);
}

}  // namespace

SnapshotHistory::SnapshotHistory(const FailedRun& inquiry)
    : inquiry_(inquiry),
      victim_(inquiry.victim.value_or(0)),
      groups_(inquiry.setup),
      buffer_(inquiry) {
  for (std::size_t index = 0; index <= inquiry.at; ++index) {
    const Item& item = inquiry.item(index);
    follow_calls(item);
    follow_records(item, index);
    if (item.event == victim_) {
      follow_victim(item, index);
    }
  }
}

SnapshotHarm SnapshotHistory::suspect(bool is_too_high) const {
  if (is_too_high) {
    return was_reset_unread_ ? SnapshotHarm::reset_unread : SnapshotHarm::unknown;
  }
  // The record of another member, which was stopped, was to bring the victim up to date.
  const bool has_lost_record =
      std::ranges::any_of(buffer_.records(), [&](const WaitingRecord& each) {
        return each.members > 0 && each.snapshot != nullptr && each.asks_for_pmi &&
               !each.is_applied && each.index > last_read_ &&
               std::ranges::any_of(inquiry_.between(each.index, inquiry_.at),
                                   [&](const Item& item) {
                                     return is_a<record::Withdrawn>(item) &&
                                            std::ranges::count(each.served, *item.event) != 0;
                                   });
      });
  return loss_ == SnapshotHarm::unknown && has_lost_record ? SnapshotHarm::record_dropped : loss_;
}

// A store that changes nothing is not on record.
std::uint64_t SnapshotHistory::count_after(std::size_t index) const {
  const std::size_t call = inquiry_.item(index).call;
  bool awaits_baseline = is_a<record::Reading>(inquiry_.item(index));
  for (const Item& item : inquiry_.timeline.items().subspan(index + 1)) {
    if (item.call != call || (item.event != victim_ && !is_a<record::Left>(item))) {
      continue;
    }
    if (const auto* store = item.as<record::CountStored>(); store != nullptr && !store->is_reset) {
      return store->after;
    }
    if (!is_a<record::BaselineStored>(item) || !std::exchange(awaits_baseline, false)) {
      break;
    }
  }
  return count_;
}

void SnapshotHistory::follow_calls(const Item& item) {
  if (is_a<record::StepBegan>(item)) {
    is_step_a_read_ = item.step != nullptr && only_reads(*item.step);
  } else if (const auto* entered = item.as<record::Entered>()) {
    may_stop_[item.call] = entered->entry == record::Entry::system_call
                               ? !is_step_a_read_
                               : entered->entry != record::Entry::nmi;
  } else if (is_a<record::Left>(item)) {
    may_stop_.erase(item.call);
    reads_.erase(item.call);
  }
}

void SnapshotHistory::follow_records(const Item& item, std::size_t index) {
  const bool was_member = is_member();
  const bool was_orphan = is_orphan(victim_);
  const bool ends_bare_record = item.is(model::Observation::Kind::pebs_reload) &&
                                buffer_.unfinished() != nullptr &&
                                buffer_.unfinished()->lacks_own_snapshot();
  has_bare_record_ = has_bare_record_ || (ends_bare_record && was_member);
  groups_.follow(item);
  buffer_.follow(index, groups_);
  if (is_a<record::Closing>(item) && !was_orphan && is_orphan(victim_)) {
    for (const WaitingRecord& each : buffer_.records()) {
      recorded_as_orphan_ += each.is_own && each.snapshot != nullptr ? each.snapshot->value : 0;
    }
  }
  if (item.event != victim_ && !was_member && is_member()) {
    has_joined_late_ = last_rearming_ != 0 || last_stop_ != 0;
    // The kernel marks the group before the new member is on record.
    const bool was_drained_meanwhile =
        inquiry_
            .call_of(inquiry_.item(inquiry_.last_before(index, is_a<record::Sampled>).value_or(0)))
            .interrupted == item.call;
    if (was_drained_meanwhile ||
        std::ranges::any_of(buffer_.records(), &WaitingRecord::lacks_own_snapshot)) {
      blame(SnapshotHarm::missing);
    }
  } else if (ends_bare_record && has_joined_late_ && is_member()) {
    blame(SnapshotHarm::missing);
  }
}

void SnapshotHistory::follow_victim(const Item& item, std::size_t index) {
  if (const auto* reading = item.as<record::Reading>()) {
    take_reading(*reading, index);
  } else if (const auto* baseline = item.as<record::BaselineStored>()) {
    take_baseline(*baseline, index);
  } else if (const auto* store = item.as<record::CountStored>()) {
    count_ = store->after;
    truth_at_store_ = store->truth.low;
    doubt_ = store->is_reset ? store->truth.high - store->truth.low : doubt_;
  } else if (is_a<record::Opened>(item)) {
    count_ = 0;
    doubt_ = 0;
    recorded_as_orphan_ = 0;
    has_joined_late_ = false;
    is_running_ = true;  // a metric is never armed
    judge(0, 0, SnapshotHarm::none);
  } else if (is_a<record::WasReset>(item)) {
    // A reset clears up to the snapshot, so a skid that was lost inside it stays lost.
    const bool keeps_loss =
        inquiry_.call_of(inquiry_.item(last_rearming_)).interrupted == item.call;
    const SnapshotHarm loss = loss_;
    doubt_ = 0;
    judge(0, 0, SnapshotHarm::none);
    loss_ = keeps_loss ? loss : loss_;
    last_reset_ = index;
    was_reset_unread_ = is_member() && is_running_ && inquiry_.item(last_read_).call != item.call;
  } else if (is_a<record::Armed>(item) || is_a<record::Settled>(item)) {
    is_running_ = is_a<record::Armed>(item);
  }
}

void SnapshotHistory::take_reading(const record::Reading& reading, std::size_t index) {
  const Item& item = inquiry_.item(index);
  if (reading.in_record_of) {
    if (const WaitingRecord* written = buffer_.unfinished();
        written != nullptr && written->is_own && is_orphan(victim_)) {
      recorded_as_orphan_ += reading.value;
    }
    return;
  }
  if (inquiry_.call_of(item).entry == record::Entry::user_code) {
    return;
  }
  reads_[item.call] = reading.value;
  own_record_call_ = 0;
  last_read_ = index;
  const std::uint64_t count = count_after(index);
  if (const SnapshotHarm harm = harm_inside_drain(reading, item); harm != SnapshotHarm::none) {
    last_nested_read_ = index;
    nested_harm_ = harm;
    judge(count, reading.truth, harm);
    return;
  }
  last_stop_ = may_stop_[item.call] ? index : last_stop_;
  if (!is_member() || !buffer_.has_unapplied_record(index)) {
    judge(count, reading.truth, SnapshotHarm::none);
  } else if (last_stop_ == index && !is_right(count, reading.truth) &&
             std::ranges::any_of(buffer_.records(), &WaitingRecord::asks_for_pmi)) {
    if (count > reading.truth) {
      blame(SnapshotHarm::record_dropped);
    }
    // A low count is no harm yet, since the record may still make up for it.
    loss_ = loss_ == SnapshotHarm::unknown ? SnapshotHarm::record_dropped : loss_;
  }
}

// A drain empties the buffer first, so a handler inside it takes the way for no records.
SnapshotHarm SnapshotHistory::harm_inside_drain(const record::Reading& reading,
                                                const Item& item) const {
  const Call& call = inquiry_.call_of(item);
  if (!is_member() || buffer_.records().empty() || call.entry != record::Entry::nmi ||
      call.interrupted == 0 || buffer_.is_drained_by(item.call)) {
    return SnapshotHarm::none;
  }
  if (inquiry_.function_at(reading.site) == "intel_pmu_save_and_restart_reload") {
    return SnapshotHarm::nested_update;
  }
  // A member that overflowed is read as in any handler, so only the samples around it show a drain.
  const bool is_draining = std::ranges::any_of(inquiry_.timeline.items(), [&](const Item& each) {
    return each.call == call.interrupted && is_a<record::Sampled>(each) &&
           inquiry_.setup.facts[*each.event].precise_level > 0;
  });
  return is_draining ? SnapshotHarm::nested_overflow : SnapshotHarm::none;
}

void SnapshotHistory::take_baseline(const record::BaselineStored& store, std::size_t index) {
  const auto read = reads_.extract(inquiry_.item(index).call);
  if (store.value > model::kCounterMask) {
    take_arming(index);
  } else if (!read || read.mapped() != store.value) {
    take_snapshot(store.value, index);
  }
}

void SnapshotHistory::take_arming(std::size_t index) {
  const std::size_t call = inquiry_.item(index).call;
  if (std::exchange(own_record_call_, 0) != call) {
    last_stop_ = may_stop_[call] ? index : last_stop_;
  } else if (!is_auto_reloaded(inquiry_)) {
    last_rearming_ = index;
    loss_ = truth_at_store_ > count_ ? SnapshotHarm::skid_lost : loss_;
  }
}

// Reloads make values repeat, so the driver gets the benefit of the doubt. A snapshot that changes
// nothing leaves no store, so it may have been applied unseen.
void SnapshotHistory::take_snapshot(std::uint64_t value, std::size_t index) {
  const std::uint64_t count = count_after(index);
  const auto fitness = [&](const WaitingRecord& each) {
    const bool fits = each.snapshot != nullptr && each.snapshot->value == value;
    return std::tuple(fits, each.members > 0, fits && is_right(count, each.snapshot->truth),
                      !each.is_applied, each.index > last_applied_);
  };
  const std::span<WaitingRecord> waiting = buffer_.records();
  const auto applied = std::ranges::max_element(waiting, {}, fitness);
  if (applied == waiting.end()) {
    return;
  }
  buffer_.note_drain(index);
  if (!std::get<0>(fitness(*applied))) {
    // The counter was another's when the record was written.
    if (waiting.front().index < last_stop_) {
      blame(buffer_.goes_to_successor(index) ? SnapshotHarm::in_predecessors_record
            : is_member()                    ? SnapshotHarm::before_restart
                                             : SnapshotHarm::of_stranger);
    }
    return;
  }
  last_flaw_ =
      buffer_.goes_to_successor(index) ? SnapshotHarm::in_predecessors_record : flaw_of(*applied);
  // A later record that holds the same value may pass for one that was dropped.
  const bool keeps_loss = loss_ == SnapshotHarm::record_dropped && applied->index < last_stop_;
  judge(count, applied->snapshot->truth, last_flaw_);
  loss_ = keeps_loss ? SnapshotHarm::record_dropped : loss_;
  applied->is_applied = true;
  last_applied_ = applied->index;
  own_record_call_ = applied->is_own ? inquiry_.item(index).call : 0;
}

SnapshotHarm SnapshotHistory::flaw_of(const WaitingRecord& applied) const {
  if (!is_member()) {
    return SnapshotHarm::of_stranger;
  }
  if (applied.index < last_stop_) {
    return SnapshotHarm::before_restart;
  }
  if (applied.index < last_reset_ && was_reset_unread_) {
    return SnapshotHarm::reset_unread;
  }
  if (applied.index < last_nested_read_) {
    return nested_harm_;
  }
  // A handler or a read() should have drained first, which none of these harms is about.
  if (applied.index < last_read_) {
    return SnapshotHarm::none;
  }
  const auto any = [&](const auto& test) {
    return std::ranges::any_of(buffer_.records(), [&](const WaitingRecord& each) {
      return each.snapshot != nullptr && test(each);
    });
  };
  if (any([&](const WaitingRecord& each) {
        return each.is_applied && each.members > 1 &&
               (each.is_own || each.snapshot->value == applied.snapshot->value);
      })) {
    return SnapshotHarm::applied_twice;
  }
  // The victim's own records stand for reloads, so none can be passed over.
  if (any([&](const WaitingRecord& each) {
        const bool is_misplaced =
            each.index > applied.index ? each.is_applied : each.is_own && !each.is_applied;
        return is_misplaced && each.served != applied.served;
      })) {
    return SnapshotHarm::out_of_order;
  }
  return applied.index < last_rearming_ ? SnapshotHarm::before_rearming : SnapshotHarm::none;
}

// A reading has the upper end of the truth.
bool SnapshotHistory::is_right(std::uint64_t count, std::uint64_t truth) const {
  return count <= truth && truth - count <= doubt_;
}

void SnapshotHistory::judge(std::uint64_t count, std::uint64_t truth, SnapshotHarm flaw) {
  if (is_right(count, truth)) {
    harm_ = SnapshotHarm::none;
    loss_ = SnapshotHarm::unknown;
    was_reset_unread_ = false;
  } else {
    blame(flaw != SnapshotHarm::none ? flaw : suspect(count > truth));
  }
}

void SnapshotHistory::blame(SnapshotHarm harm) {
  harm_ = harm_ == SnapshotHarm::none ? harm : harm_;
}

}  // namespace pmusim::causes
