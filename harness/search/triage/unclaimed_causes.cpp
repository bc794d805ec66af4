// Follows an NMI that nobody claimed back to the overflow or record that raised it.
#include <algorithm>
#include <set>

#include "harness/search/triage/failed_run.h"

namespace pmusim::causes {
namespace {

using Happening = model::Observation::Kind;

struct UnclaimedNmi {
  unsigned cpu;
  std::size_t entry;
  std::optional<std::size_t> source;  // of the last PMI before it
  bool is_raised_by_armed_pebs = false;
};

bool is_on_cpu(const Item& item, unsigned cpu) {
  return item.as<record::Happened>()->counter.instance == cpu;
}

UnclaimedNmi trace_nmi(const FailedRun& run) {
  const std::size_t call = run.item(run.at).call;
  UnclaimedNmi nmi{run.timeline.calls()[call].cpu, 0};
  std::optional<std::size_t> latest;
  std::size_t asker = 0;  // what has asked for a PMI that is yet to be raised, or 0
  const bool holds_masked_pmis = run.setup.choices.masked_pmi == model::Choices::MaskedPmi::held;
  bool is_latest_here = false;
  bool is_armed = false;
  for (; nmi.entry < run.at && run.item(nmi.entry).call != call; ++nmi.entry) {
    const Item& item = run.item(nmi.entry);
    if (item.is(Happening::overflow) || item.is(Happening::pebs_record) ||
        item.is(Happening::pebs_skipped)) {
      is_latest_here = is_on_cpu(item, nmi.cpu);
      const bool arms = item.is(Happening::overflow) && item.as<record::Happened>()->value != 0;
      is_armed |= is_latest_here && arms;
      latest = is_latest_here && !arms ? nmi.entry : latest;
    } else if (const auto* ended = item.as<record::PeriodEnded>()) {
      asker = is_latest_here && !ended->is_record ? latest.value_or(0) : asker;
    } else if (item.is(Happening::pebs_threshold)) {
      asker = 0;
    } else if (item.is(Happening::pmi_dropped) && holds_masked_pmis && is_latest_here) {
      asker = asker != 0 ? asker : latest.value_or(0);
    } else if (item.is(Happening::pmi_raised) &&
               (item.call != 0 ? run.call_of(item).cpu == nmi.cpu : is_latest_here)) {
      // A record that is skipped or below the threshold asks for none.
      nmi.source = asker != 0 ? std::optional(asker) : latest;
      asker = 0;
      nmi.is_raised_by_armed_pebs = is_armed;
    } else if (is_a<record::Entered>(item) && run.call_of(item).cpu == nmi.cpu &&
               run.call_of(item).entry == record::Entry::nmi) {
      is_armed = false;
    }
  }
  return nmi;
}

// While one is open, on any CPU, perf_event_nmi_handler() calls the vendor's handler.
bool has_core_event(const FailedRun& run, std::size_t index) {
  std::set<record::Event> open;
  for (const Item& item : run.between(0, index)) {
    if (is_a<record::Opened>(item)) {
      open.insert(*item.event);
    } else if (is_a<record::Closing>(item)) {
      open.erase(*item.event);
    }
  }
  return std::ranges::any_of(open, [&](record::Event event) {
    const record::EventFacts& facts = run.setup.facts[event];
    return facts.source == record::EventFacts::Source::counter && !facts.is_rdt &&
           !run.setup.scenario.events[event].pmu.text.starts_with("amd_");
  });
}

// What came between a PMI's source and its NMI.
struct Interlude {
  bool has_other_nmi = false;
  bool is_served = false;
  bool is_stopped = false;
  bool is_taken_for_pebs = false;  // the counter, by another event
};

Interlude interlude_of(const FailedRun& run, const UnclaimedNmi& nmi) {
  const std::optional<record::Event> event = run.item(*nmi.source).event;
  const model::CounterId counter = run.item(*nmi.source).as<record::Happened>()->counter;
  const bool has_pebs_event =
      run.setup.profile.vendor == model::Vendor::intel &&
      std::ranges::any_of(run.setup.facts, [](const auto& each) { return each.precise_level > 0; });
  Interlude interlude;
  for (const Item& item : run.between(*nmi.source, nmi.entry)) {
    const Call& call = run.call_of(item);
    interlude.has_other_nmi |=
        is_a<record::Left>(item) && call.entry == record::Entry::nmi && call.cpu == nmi.cpu;
    if (const auto* assigned = item.as<record::Assigned>();
        assigned != nullptr && assigned->counter == counter) {
      interlude.is_taken_for_pebs =
          item.event != event && run.setup.facts[assigned->event].precise_level > 0;
    }
    if (item.event == event) {
      interlude.is_served |=
          is_counter_read(item) || is_a<record::Sampled>(item) || is_a<record::LossReported>(item);
      // A new owner is on record only once it starts, which the interrupted call has yet to do.
      interlude.is_taken_for_pebs |= has_pebs_event && is_a<record::Withdrawn>(item) &&
                                     item.call != 0 &&
                                     item.call == run.call_of(run.item(run.at)).interrupted;
      interlude.is_stopped |= is_a<record::Withdrawn>(item) || is_a<record::Settled>(item);
    }
  }
  // An overflow that has no owner needs no more than the clearing of its status.
  interlude.is_served |= !event;
  return interlude;
}

bool has_held_pmis(const FailedRun& run) {
  return std::ranges::any_of(run.between(0, run.at), [](const Item& item) {
    return item.step != nullptr && item.step->is_any_of<step::Pmi>();
  });
}

// A handler that found something to do should have said so, however late it came.
bool has_found_work(const FailedRun& run, const UnclaimedNmi& nmi) {
  return std::ranges::any_of(run.between(nmi.entry, run.at), [&](const Item& item) {
    const auto* armed = item.as<record::Armed>();
    return item.call == run.item(run.at).call &&
           ((armed != nullptr && armed->in_nmi) || is_a<record::Sampled>(item));
  });
}

// Under other rules for masking there are other PMIs, and the choice is what tells them apart.
const char* late_pmi_on_intel(const model::Choices& choices) {
  const model::Choices usual;
  return choices.masked_pmi != usual.masked_pmi     ? "a PMI that came with the unmasking"
         : choices.lvtpc_masks != usual.lvtpc_masks ? "a PMI that passed the mask on arrival"
                                                    : "a PMI that outlived its overflow";
}

const char* circumstance_of(const FailedRun& run, const UnclaimedNmi& nmi) {
  if (has_found_work(run, nmi)) {
    return "a handler that had work to do";
  }
  if (nmi.source && !has_core_event(run, run.at)) {
    return "a PMI that outlived the last event";
  }
  if (nmi.is_raised_by_armed_pebs &&
      run.setup.choices.masked_pmi == model::Choices::MaskedPmi::reraised) {
    return "a PMI for the status of an armed PEBS counter";
  }
  if (!nmi.source) {
    return "no PMI";
  }
  const Interlude interlude = interlude_of(run, nmi);
  const bool is_cleared = interlude.has_other_nmi && (interlude.is_served || interlude.is_stopped);
  if (is_cleared && run.setup.profile.vendor == model::Vendor::intel) {
    return late_pmi_on_intel(run.setup.choices);
  }
  if (interlude.is_taken_for_pebs) {
    return "an overflow whose counter has gone to a PEBS event";
  }
  // AMD's driver waits for a PMI at a stop, and claims any for a while after one that it served.
  if (run.setup.profile.vendor == model::Vendor::amd &&
      (interlude.is_served || interlude.is_stopped) && has_held_pmis(run)) {
    return "a PMI that was held for longer than the driver allows";
  }
  return is_cleared             ? "an overflow that an earlier NMI served"
         : interlude.is_stopped ? "a stop with its PMI in flight"
                                : "an overflow that is still unserved";
}

}  // namespace

Cause cause_of_unknown_nmi(const FailedRun& run) {
  return {"does not claim an NMI", "", {circumstance_of(run, trace_nmi(run))}};
}

}  // namespace pmusim::causes
