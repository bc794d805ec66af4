// Finds the drain that gave the victim more or fewer samples than it had records, and says why.
#include <algorithm>

#include "harness/search/triage/circumstances.h"
#include "harness/search/triage/mechanisms/mechanisms.h"
#include "harness/search/triage/mechanisms/pebs_drains.h"

namespace pmusim::causes {
namespace {

Cause stranded_record() {
  return {"leaves large-PEBS records in the buffer", "", {"a small-PEBS event that joins"}};
}

Cause record_without_status(const FailedRun& inquiry) {
  return {"cannot tell whose a PEBS record is",
          "",
          {inquiry.setup.choices.record_status == model::Choices::RecordStatus::empty
               ? "record-status: empty"
               : "an NMI between its overflow and its record"}};
}

bool lacks_own_status(const FailedRun& inquiry, const BufferedRecord& record) {
  return records_copy_status(inquiry) &&
         (record.is_acknowledged ||
          inquiry.setup.choices.record_status == model::Choices::RecordStatus::empty);
}

// Such an event has two bits in PEBS_ENABLE, so the driver never takes it for the only one.
bool samples_load_latency(const FailedRun& inquiry) {
  constexpr std::uint32_t kLoadLatency = 0x01cd;
  const auto assigned = inquiry.last_before(inquiry.at, is_a<record::Assigned>);
  return assigned &&
         inquiry.item(*assigned).as<record::Assigned>()->programmed.signal.code == kLoadLatency;
}

bool has_taken_over(const FailedRun& inquiry, model::CounterId counter, const PebsDrain& drain) {
  const auto assigned = inquiry.last_before(drain.began, is_a<record::Assigned>);
  return assigned && inquiry.item(*assigned).as<record::Assigned>()->counter == counter;
}

bool is_victims_counter(const FailedRun& inquiry, model::CounterId counter,
                        const PebsDrain& drain) {
  if (has_taken_over(inquiry, counter, drain)) {
    return true;
  }
  // In the middle of a call it may have moved there, and not yet be on record.
  const Call& call = inquiry.call_of(inquiry.item(drain.began));
  return (call.entry != record::Entry::nmi || call.interrupted != 0) &&
         (!records_copy_status(inquiry) ||
          !inquiry.last_before(drain.began, is_a<record::Assigned>));
}

// `close` unmaps the ring first, so a record that it then takes shows only in the count.
bool is_overcounted_in_close(const FailedRun& inquiry, const PebsDrain& drain) {
  const auto* stored = inquiry.item(inquiry.at).as<record::CountStored>();
  return stored != nullptr && stored->after > stored->truth.high &&
         inquiry.last_before(drain.began, is_a<record::Closing>) >
             inquiry.last_before(inquiry.at, is_a<record::Opened>);
}

// The samples of one record come from an NMI and from the call that it interrupted.
bool is_drained_twice(const FailedRun& inquiry, const PebsDrain& drain) {
  const auto is_answered_in = [&](std::size_t call) {
    return std::ranges::any_of(drain.answers, [&](std::size_t index) {
      return inquiry.item(index).call == call && inquiry.is_victims(inquiry.item(index));
    });
  };
  const std::size_t first = inquiry.item(drain.began).call;
  const Call& call = inquiry.timeline.calls()[first];
  const auto is_reloaded = [&](const BufferedRecord& record) {
    return record.event == inquiry.victim && record.is_reloaded;
  };
  const Item& shown = inquiry.item(inquiry.at);
  const bool is_counted_again =
      is_overcounted_in_close(inquiry, drain) && shown.call == call.interrupted &&
      std::ranges::any_of(drain.records, is_reloaded) &&
      inquiry.function_at(inquiry.violation.site) == "intel_pmu_save_and_restart_reload";
  return call.entry == record::Entry::nmi &&
         (is_counted_again || (is_answered_in(first) && is_answered_in(call.interrupted)));
}

// A stop is on record only when its call ends, which is after a drain in that call.
bool may_be_stopping(const FailedRun& inquiry, const BufferedRecord& record,
                     const PebsDrain& drain) {
  const Item& began = inquiry.item(drain.began);
  const auto is_its_stop = [&](const Item& item) {
    return item.call == began.call && item.event == record.event && is_a<record::Withdrawn>(item);
  };
  return inquiry.call_of(began).interrupted != 0 ||
         (std::ranges::any_of(drain.records, &BufferedRecord::raised_pmi) &&
          std::ranges::any_of(inquiry.timeline.items().subspan(drain.began), is_its_stop));
}

std::optional<Cause> cause_of_surplus(const FailedRun& inquiry, const PebsDrain& drain) {
  if (is_drained_twice(inquiry, drain)) {
    return Cause{"samples a PEBS record twice", "", {"an NMI inside a drain"}};
  }
  for (const BufferedRecord& record : drain.records) {
    if (record.is_of(*inquiry.victim)) {
      continue;
    }
    // Its own event may have been given a third one's in turn.
    if (record.event != inquiry.victim && balance_of(inquiry, drain, record.event) >= 0 &&
        !(is_left_behind(record, drain) && has_taken_over(inquiry, record.counter, drain))) {
      continue;
    }
    const bool is_inherited = is_victims_counter(inquiry, record.counter, drain);
    if ((is_inherited || records_copy_status(inquiry)) && record.is_stranded) {
      return stranded_record();
    }
    if (is_inherited && is_left_behind(record, drain)) {
      return Cause{"gives a record to another event", "", {"a counter that changed hands"}};
    }
    if (lacks_own_status(inquiry, record) && !is_left_behind(record, drain)) {
      return record_without_status(inquiry);
    }
    if (records_copy_status(inquiry) &&
        (may_be_stopping(inquiry, record, drain) || is_left_behind(record, drain))) {
      return Cause{"gives a record to another event", "", {"records that name no counter"}};
    }
  }
  return std::nullopt;
}

Cause undrained_buffer() {
  return {"does not drain the PEBS buffer", "", {"a dropped PMI that is not repeated"}};
}

bool interrupts_once(const FailedRun& inquiry) {
  return inquiry.setup.choices.threshold_pmi != model::Choices::ThresholdPmi::every_record;
}

bool has_no_pmi_to_come(const FailedRun& inquiry, const BufferedRecord& record) {
  return interrupts_once(inquiry) && record.follows_dropped_pmi && !record.raised_pmi;
}

// The buffer then filled up, and the victim's counter ran on with no reload.
bool has_run_past_full_buffer(const FailedRun& inquiry, const PebsDrain& drain) {
  const auto is_skipped = [](const Item& item) {
    return item.is(model::Observation::Kind::pebs_skipped);
  };
  return inquiry.is_about_count && has_no_pmi_to_come(inquiry, drain.records.back()) &&
         inquiry.last_before(std::min(drain.began, inquiry.at), is_skipped) >
             drain.records.back().written;
}

std::optional<Cause> cause_of_shortfall(const FailedRun& inquiry, const BufferedRecord& record,
                                        const PebsDrain& drain) {
  if (has_no_pmi_to_come(inquiry, record)) {
    return undrained_buffer();
  }
  // A stop's update of the count comes before the stop is on record.
  const bool is_stop_seen = inquiry.is_about_count || record.was_stopped;
  // A threshold that is lowered to below the waiting records is never crossed.
  const auto blocks = [&](const BufferedRecord& each) {
    return (&each == &record ? is_stop_seen : interrupts_once(inquiry) && !record.raised_pmi) &&
           each.is_stranded;
  };
  if (std::ranges::any_of(drain.records, blocks)) {
    return stranded_record();
  }
  const auto is_precise = [](const record::EventFacts& facts) { return facts.precise_level > 0; };
  if (!lacks_own_status(inquiry, record) || is_left_behind(record, drain)) {
    return std::nullopt;
  }
  if (std::ranges::count_if(inquiry.setup.facts, is_precise) > 1) {
    return record_without_status(inquiry);
  }
  if (samples_load_latency(inquiry)) {
    return Cause{"cannot tell whose a PEBS record is", "", {"a lone load-latency event"}};
  }
  return std::nullopt;
}

bool has_collided(const FailedRun& inquiry, const BufferedRecord& record, const PebsDrain& drain) {
  return records_copy_status(inquiry) && record.has_other_status &&
         std::ranges::any_of(drain.answers, [&](std::size_t index) {
           return is_a<record::LossReported>(inquiry.item(index)) &&
                  inquiry.item(index).event == record.event;
         });
}

// What the violation can be the result of.
enum class RecordHarm : std::uint8_t { none, count, arming, sample };

RecordHarm harm_by(const FailedRun& inquiry, const BufferedRecord& record) {
  const Violation& violation = inquiry.violation;
  if (record.event != inquiry.victim || record.written > inquiry.at) {
    return RecordHarm::none;
  }
  if (inquiry.is_about_count) {
    return record.is_reloaded ? RecordHarm::count : RecordHarm::none;
  }
  if (violation.check == Check::no_lost && !violation.sides.empty()) {
    // Samples without their own IP are matched in order, so a later record may get the blame.
    return record.written <= inquiry.timeline.index_of(violation.sides.front().moment)
               ? RecordHarm::sample
               : RecordHarm::none;
  }
  const bool is_unarmed = violation.check == Check::no_lost ||
                          (violation.check == Check::no_stuck &&
                           violation.message.find("not re-armed") != std::string::npos &&
                           inquiry.last_before(inquiry.at, is_a<record::Armed>) < record.written);
  return is_unarmed && !record.is_reloaded ? RecordHarm::arming : RecordHarm::none;
}

std::optional<Cause> cause_in_own_record(const FailedRun& inquiry, const PebsDrain& drain) {
  const bool is_short = balance_of(inquiry, drain, *inquiry.victim) < 0;
  std::size_t collided = 0;
  for (const BufferedRecord& record : drain.records) {
    const RecordHarm harm = harm_by(inquiry, record);
    if (harm != RecordHarm::none && is_short) {
      if (std::optional<Cause> cause = cause_of_shortfall(inquiry, record, drain)) {
        return cause;
      }
    }
    if (record.event != inquiry.victim || !has_collided(inquiry, record, drain)) {
      continue;
    }
    if (harm == RecordHarm::count || harm == RecordHarm::arming) {
      return Cause{harm == RecordHarm::count ? "miscounts" : "does not re-arm a counter",
                   "",
                   {"a collision"}};
    }
    if (++collided > 1 && is_short && inquiry.violation.check == Check::no_lost) {
      return Cause{"reports too small a loss", "", {"collisions that the ring has no room for"}};
    }
  }
  return std::nullopt;
}

// A record that waits across a switch is sampled for the wrong task.
bool is_sampled_late(const FailedRun& inquiry, const PebsDrain& drain) {
  const Violation& violation = inquiry.violation;
  if (violation.check != Check::sample_fields || inquiry.is_about_count ||
      violation.sides.empty()) {
    return false;
  }
  const std::size_t written = inquiry.timeline.index_of(violation.sides.front().moment);
  return std::ranges::any_of(drain.records, [&](const BufferedRecord& record) {
    return record.written == written && record.is_stranded;
  });
}

// Drains before this item have left no harm.
std::size_t last_in_order(const FailedRun& inquiry) {
  const auto is_right = [&](const Item& item) {
    const auto* stored = item.as<record::CountStored>();
    return is_a<record::Opened>(item) ||
           (inquiry.is_about_count && stored != nullptr && stored->truth.holds(stored->after));
  };
  return inquiry.last_before(inquiry.at, is_right).value_or(0);
}

}  // namespace

std::optional<Cause> cause_in_record(const FailedRun& inquiry) {
  if (!inquiry.has_pebs_victim()) {
    return std::nullopt;
  }
  const Check check = inquiry.violation.check;
  const bool may_be_surplus =
      inquiry.is_about_count || check == Check::no_phantom || check == Check::sample_fields;
  const std::size_t in_order = last_in_order(inquiry);
  for (const PebsDrain& drain : pebs_drains(inquiry)) {
    if ((drain.answers.empty() ? drain.began : drain.answers.back()) < in_order) {
      continue;
    }
    if (is_sampled_late(inquiry, drain)) {
      return stranded_record();
    }
    if (has_run_past_full_buffer(inquiry, drain)) {
      return undrained_buffer();
    }
    std::optional<Cause> cause;
    // A sample that fits none of its records shows a surplus even if one of those was dropped.
    const std::int64_t least_surplus = check == Check::no_phantom ? 0 : 1;
    if ((may_be_surplus && balance_of(inquiry, drain, *inquiry.victim) >= least_surplus) ||
        is_overcounted_in_close(inquiry, drain)) {
      cause = cause_of_surplus(inquiry, drain);
    }
    cause = cause ? cause : cause_in_own_record(inquiry, drain);
    if (cause) {
      return cause;
    }
  }
  return std::nullopt;
}

}  // namespace pmusim::causes
