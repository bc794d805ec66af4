#include "harness/report/exports/timeline_recorder.h"

#include <fmt/format.h>

#include "harness/records/excess.h"
#include "harness/report/exports/marks.h"
#include "harness/support/overloaded.h"
#include "harness/support/strings.h"
#include "model/core/bits.h"

namespace pmusim::exports {
namespace {

template <typename... Kinds>
bool is_any_of(const record::Record& record) {
  return (std::holds_alternative<Kinds>(record) || ...);
}

bool has_happened(const record::Record& record, model::Observation::Kind what) {
  const auto* happened = std::get_if<record::Happened>(&record);
  return happened != nullptr && happened->what == what;
}

}  // namespace

TimelineRecorder::TimelineRecorder(const Run& run, Settings settings)
    : run_(run),
      settings_(settings),
      probe_(run),
      words_(run.setup),
      cpus_(run.setup.scenario.cpu_count),
      event_cpus_(run.setup.facts.size()) {
  const std::uint64_t divergence =
      run.outcome.own_violations > 0 ? in_report_order(run.outcome).front()->moment.record : 0;
  first_record_ = 1 + excess(divergence, settings.most_records / 4 * 3);
  last_record_ = first_record_ + settings.most_records - 1;
  timeline_.lanes.resize(cpus_.size());
  timeline_.tracks.resize(event_cpus_.size());
}

void TimelineRecorder::add_instant(model::Cycle cycle) {
  std::vector<model::Cycle>& cycles = timeline_.cycles;
  cycles.push_back(std::max(cycle, cycles.empty() ? 0 : cycles.back()));
  timeline_.records.push_back(records_);
}

void TimelineRecorder::end_span(unsigned cpu, std::vector<Span>& open, unsigned depth) {
  const auto span =
      std::find_if(open.rbegin(), open.rend(), [&](const Span& own) { return own.depth == depth; });
  if (span == open.rend()) {
    return;
  }
  if (is_recording()) {
    span->end = now();
    timeline_.lanes[cpu].spans.push_back(std::move(*span));
  }
  open.erase(std::next(span).base());
}

void TimelineRecorder::follow(unsigned cpu, const record::Record& record) {
  using Seen = model::Observation::Kind;
  Cpu& own = cpus_[cpu];
  const auto depth = static_cast<unsigned>(own.entries.size());
  std::visit(
      Overloaded{[&](const record::StepBegan& step) {
                   step_ = step.number;
                   own.steps.push_back({{}, step_, step.depth, printable(step.text), now()});
                 },
                 [&](const record::StepEnded& step) {
                   end_span(cpu, own.steps, step.depth);
                   has_booted_ = true;
                 },
                 [&](const record::Entered& entered) {
                   own.is_nmi_latched = own.is_nmi_latched && entered.entry != record::Entry::nmi;
                   own.entries.push_back({entered.entry, step_, depth,
                                          std::string(entry_name(entered.entry)), now()});
                 },
                 [&](const record::Left&) { end_span(cpu, own.entries, depth - 1); },
                 [&](const record::Happened& happened) {
                   own.is_nmi_latched = own.is_nmi_latched || happened.what == Seen::nmi_latched;
                   if (happened.what == Seen::pebs_record) {
                     own.pebs_records = happened.value;
                   }
                 },
                 [&](const record::Assigned& assigned) {
                   event_cpus_[assigned.event] = cpu;
                   if (settings_.has_registers && assigned.counter.unit != model::Unit::core) {
                     timeline_.counters.try_emplace(assigned.counter);
                   }
                 },
                 [](const auto&) {}},
      record);
}

void TimelineRecorder::note_values(const record::Record& record) {
  if (const auto* store = std::get_if<record::CountStored>(&record)) {
    Track& track = timeline_.tracks[store->event];
    const bool is_too_high =
        store->after > store->truth.high && !run_.setup.facts[store->event].is_level;
    track.count.step_to(now(), store->after);
    track.is_too_high.step_to(now(), is_too_high ? 1 : 0);
  } else if (const auto* sample = std::get_if<record::Sampled>(&record)) {
    timeline_.tracks[sample->event].samples.step_to(now(),
                                                    run_.machine.totals_of(sample->event).samples);
  } else if (const auto* read = std::get_if<record::ValueRead>(&record);
             read != nullptr && read->value) {
    timeline_.tracks[read->event].reads.points.push_back({now(), *read->value});
  }
}

void TimelineRecorder::look_at_cpu(unsigned cpu, bool is_pmi_raised) {
  const Cpu& own = cpus_[cpu];
  Lane& lane = timeline_.lanes[cpu];
  // Without skid, a PMI has arrived by the time that its record says it was raised.
  lane.pmi.step_to(now(), is_pmi_raised || run_.machine.platform().pmis_in_flight(cpu) > 0 ? 1 : 0);
  lane.nmi_latched.step_to(now(), own.is_nmi_latched ? 1 : 0);
  lane.in_nmi.step_to(now(), std::ranges::count(own.entries, record::Entry::nmi, &Span::entry));
  lane.in_driver.step_to(now(), own.entries.empty() ? 0 : 1);
  const PebsFill fill = probe_.pebs_fill(cpu);
  lane.pebs_records.step_to(now(), fill.bytes == 0 ? 0 : own.pebs_records);
  lane.pebs_bytes.step_to(now(), fill.bytes);
  lane.pebs_threshold_bytes.step_to(now(), fill.threshold_bytes);
  if (settings_.has_registers) {
    look_at_registers(cpu);
  }
}

void TimelineRecorder::look_at_registers(unsigned cpu) {
  if (probe_.has_global_registers()) {
    timeline_.lanes[cpu].global_status.step_to(now(), probe_.global_status(cpu));
    timeline_.lanes[cpu].global_control.step_to(now(), probe_.global_control(cpu));
  }
  const model::CoreType& type = run_.setup.profile.core_types[run_.setup.core_types[cpu]];
  for (const unsigned index : model::SetBits(type.counters)) {
    const model::CounterId counter{model::Unit::core, static_cast<std::uint8_t>(index),
                                   static_cast<std::uint16_t>(cpu)};
    timeline_.counters[counter].step_to(now(), run_.machine.platform().counter(counter).value);
  }
  for (auto shared = timeline_.counters.lower_bound({model::Unit::l3});
       shared != timeline_.counters.end(); ++shared) {
    shared->second.step_to(now(), run_.machine.platform().counter(shared->first).value);
  }
}

void TimelineRecorder::look_at_events(std::optional<unsigned> only_on_cpu) {
  for (std::size_t event = 0; event < event_cpus_.size(); ++event) {
    if (!only_on_cpu || event_cpus_[event] == only_on_cpu) {
      const EventTotals totals = run_.machine.totals_of(event);
      Track& track = timeline_.tracks[event];
      track.count.step_to(now(), totals.count);
      track.truth.ramp_to(now(), totals.truth);
      track.samples.step_to(now(), totals.samples);
    }
  }
}

void TimelineRecorder::take(const record::Stamp& stamp, const record::Record& record) {
  // A program's events come as it opens them.
  event_cpus_.resize(run_.setup.facts.size());
  timeline_.tracks.resize(event_cpus_.size());
  if (++records_ > last_record_) {
    return;
  }
  const bool is_banner = !has_booted_ && is_any_of<record::Logged>(record);
  std::optional<Mark> mark =
      is_recording() && !is_banner ? mark_for(record, run_.driver.debug_info()) : std::nullopt;
  const bool is_edge = records_ == first_record_ || records_ == last_record_;
  const bool is_step = is_any_of<record::StepBegan, record::StepEnded>(record);
  const bool is_kept =
      is_recording() && (is_edge || is_step || mark ||
                         is_any_of<record::Entered, record::Left, record::ValueRead>(record) ||
                         has_happened(record, model::Observation::Kind::nmi_latched));
  if (is_kept) {
    add_instant(stamp.cycle);
    timeline_.lanes[stamp.cpu].is_active = has_booted_;
  }
  follow(stamp.cpu, record);
  if (!is_kept) {
    return;
  }
  timeline_.step.step_to(now(), step_);
  note_values(record);
  for (unsigned cpu = 0; is_edge && cpu < cpus_.size(); ++cpu) {
    look_at_cpu(cpu, false);
  }
  look_at_cpu(stamp.cpu, mark && mark->kind == Mark::Kind::pmi);
  // In the middle of an assist, the truth still holds what the reload is about to overwrite.
  if (is_edge || !(is_any_of<record::RegisterAccess, record::Sampled>(record) ||
                   has_happened(record, model::Observation::Kind::pebs_record))) {
    look_at_events(is_edge || is_step ? std::nullopt : std::optional(stamp.cpu));
  }
  if (mark) {
    mark->at = now();
    mark->text = words_.of(record);
    timeline_.lanes[stamp.cpu].marks.push_back(std::move(*mark));
  }
}

const Timeline& TimelineRecorder::finish() {
  // A violation in one of the very last records needs an instant too.
  if (records_ < last_record_) {
    add_instant(run_.machine.platform().now());
  }
  for (unsigned cpu = 0; cpu < cpus_.size(); ++cpu) {
    for (std::vector<Span>* open : {&cpus_[cpu].entries, &cpus_[cpu].steps}) {
      while (!open->empty()) {
        end_span(cpu, *open, open->back().depth);
      }
    }
    std::ranges::stable_sort(timeline_.lanes[cpu].spans, {},
                             [](const Span& span) { return std::pair(span.begin, span.depth); });
  }
  if (first_record_ > 1 || records_ > last_record_) {
    timeline_.omission = fmt::format(
        "only cycles {} to {} of {} are shown: the {} records {}", timeline_.cycles.front(),
        timeline_.cycles.back(), run_.machine.platform().now(),
        std::min(records_, last_record_) - first_record_ + 1,
        run_.outcome.own_violations > 0 ? "around the first divergence" : "at the start");
  }
  return timeline_;
}

}  // namespace pmusim::exports
