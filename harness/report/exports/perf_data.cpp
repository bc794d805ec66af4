#include "harness/report/exports/perf_data.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "harness/machine/events/rings.h"
#include "harness/machine/placement.h"
#include "harness/report/exports/perf_stream.h"
#include "harness/support/strings.h"

namespace pmusim::exports {
namespace {

constexpr std::size_t kMostRingRecords = 1'000'000;

// The kernel counts its ids from 1, so these are never among them.
std::uint64_t added_id(EventIndex event) {
  return (std::uint64_t{1} << 32) + event;
}

bool is_sample(const std::vector<std::uint64_t>& words) {
  return std::bit_cast<perf_event_header>(words.front()).type == PERF_RECORD_SAMPLE;
}

}  // namespace

void PerfData::take(const record::Stamp& /*stamp*/, const record::Record& record) {
  if (const auto* head = std::get_if<record::HeadStored>(&record)) {
    run_.machine.rings().peek_records(
        head->event, head->after, [&](std::span<const std::uint64_t> words) {
          if (published_.size() == kMostRingRecords) {
            ++left_out_;
            return;
          }
          streams_[head->event].has_records = true;
          published_.push_back({head->event, {words.begin(), words.end()}});
        });
  } else if (const auto* sample = std::get_if<record::Sampled>(&record)) {
    while (next_sample_ < published_.size() && !is_sample(published_[next_sample_].words)) {
      ++next_sample_;
    }
    if (next_sample_ < published_.size()) {
      learn_ids(sample->event, std::span(published_[next_sample_++].words).subspan(1), *sample);
    }
  }
}

// Asking the driver for an event's id would change the run, so the samples have to tell.
void PerfData::learn_ids(EventIndex event, std::span<const std::uint64_t> body,
                         const record::Sampled& sample) {
  const SampleIds ids = sample_ids(Words(body), run_.machine.attributes_of(event).attr);
  if (ids.own) {
    streams_[event].ids.insert(*ids.own);
  }
  for (std::size_t index = 0; index < std::min(ids.read.size(), sample.values.size()); ++index) {
    Stream& member = streams_[sample.values[index].event];
    member.ids.insert(ids.read[index]);
    member.read_by = event;
  }
}

std::vector<EventIndex> PerfData::listed_events() const {
  std::vector<EventIndex> events;
  for (std::size_t event = 0; event < streams_.size(); ++event) {
    const Stream& stream = streams_[event];
    if (run_.setup.facts[event].is_sampling || stream.has_records || stream.read_by) {
      events.push_back(event);
    }
  }
  return events;
}

// perf prints a counting member's values in the layout of the sample that read them.
EventAttributes PerfData::attributes_of(EventIndex event) const {
  const Stream& stream = streams_[event];
  EventAttributes attributes = run_.machine.attributes_of(event);
  if (stream.read_by && !stream.has_records) {
    const perf_event_attr& reader = run_.machine.attributes_of(*stream.read_by).attr;
    attributes.attr.sample_type = reader.sample_type;
    attributes.attr.read_format = reader.read_format;
    attributes.attr.sample_id_all = reader.sample_id_all;
  }
  return attributes;
}

std::string PerfData::contents(std::string_view /*report*/) {
  std::vector<PerfStream::Source> sources;
  std::vector<std::size_t> source_of(streams_.size());
  for (const EventIndex event : listed_events()) {
    source_of[event] = sources.size();
    sources.push_back({printable(run_.setup.facts[event].name),
                       attributes_of(event),
                       added_id(event),
                       {streams_[event].ids.begin(), streams_[event].ids.end()}});
  }
  PerfStream stream(std::move(sources));
  const Scenario& scenario = run_.setup.scenario;
  const Placement placement(scenario);
  for (std::size_t task = 0; task < scenario.tasks.size(); ++task) {
    stream.add_task(Placement::pid(task), printable(scenario.tasks[task]));
  }
  for (unsigned cpu = 0; cpu < scenario.cpu_count; ++cpu) {
    stream.add_task(Placement::pid(placement.own_task(cpu)), fmt::format("cpu{}", cpu));
  }
  for (const Published& published : published_) {
    stream.add_record(source_of[published.event], published.words);
  }
  return std::move(stream).bytes();
}

std::string PerfData::omission() const {
  return left_out_ == 0 ? ""
                        : fmt::format("the {} records after the first {} are left out", left_out_,
                                      kMostRingRecords);
}

}  // namespace pmusim::exports
