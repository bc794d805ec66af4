#include "harness/report/exports/chart_data.h"

#include <fmt/format.h>

#include <boost/json/serialize.hpp>
#include <unordered_map>
#include <utility>

#include "harness/report/sites.h"
#include "harness/support/strings.h"

namespace pmusim::exports {
namespace {

namespace json = boost::json;

// JavaScript's numbers have 53 bits, so a large count comes with its exact text.
json::value chart_value(std::uint64_t count) {
  constexpr std::int64_t kLarge = std::int64_t{1} << 46;
  const auto value = static_cast<std::int64_t>(count);
  return -kLarge < value && value < kLarge ? json::value(value)
                                           : json::array{value, count_text(count)};
}

json::array chart_wave(const Wave& wave) {
  json::array points;
  for (const Wave::Point& point : wave.points) {
    points.emplace_back(point.at);
    points.push_back(chart_value(point.value));
  }
  return points;
}

class ChartData {
 public:
  ChartData(const Run& run, const Timeline& timeline) : run_(run), timeline_(timeline) {}

  json::object all(std::span<const Pin> pins) {
    json::object data{{"cpus", timeline_.lanes.size()},
                      {"steps", run_.setup.scenario.steps.size()},
                      {"gaps", gaps()},
                      {"lanes", lanes(pins)},
                      {"events", events()},
                      {"pins", located(pins)}};
    data["texts"] = std::move(texts_);
    return data;
  }

 private:
  std::size_t text_index(const std::string& text) {
    const auto [known, is_new] = indexes_.try_emplace(text, texts_.size());
    if (is_new) {
      texts_.emplace_back(printable(text));
    }
    return known->second;
  }

  // In cycles, before each instant.
  json::array gaps() const {
    json::array gaps;
    model::Cycle last = 0;
    for (const model::Cycle cycle : timeline_.cycles) {
      const model::Cycle gap = cycle - std::exchange(last, cycle);
      gaps.push_back(gap >> 53 == 0 ? json::value(gap) : json::value(std::to_string(gap)));
    }
    return gaps;
  }

  json::object lane_of(unsigned cpu) {
    const Lane& lane = timeline_.lanes[cpu];
    json::array spans;
    for (const Span& span : lane.spans) {
      const char* kind = !span.entry                         ? "step"
                         : span.entry == record::Entry::nmi  ? "nmi"
                         : record::is_interrupt(*span.entry) ? "interrupt"
                                                             : "call";
      spans.emplace_back(
          json::array{kind, span.begin, span.end, span.depth, span.step, text_index(span.text)});
    }
    json::array marks;
    for (const Mark& mark : lane.marks) {
      marks.emplace_back(json::array{
          kind_name(mark.kind), mark.at, mark.event ? int{*mark.event} : -1, text_index(mark.text),
          text_index(mark.frame != nullptr ? mark.frame->function : ""),
          text_index(mark.frame != nullptr ? short_location(*mark.frame) : "")});
    }
    return {{"cpu", cpu},
            {"spans", std::move(spans)},
            {"marks", std::move(marks)},
            {"pmi", chart_wave(lane.pmi)},
            {"records", chart_wave(lane.pebs_records)},
            {"bytes", chart_wave(lane.pebs_bytes)},
            {"threshold", chart_wave(lane.pebs_threshold_bytes)}};
  }

  json::array lanes(std::span<const Pin> pins) {
    json::array lanes;
    for (unsigned cpu = 0; cpu < timeline_.lanes.size(); ++cpu) {
      const auto is_here = [&](const Pin& pin) { return pin.moment.stamp.cpu == cpu; };
      if (cpu == 0 || timeline_.lanes[cpu].is_active || std::ranges::any_of(pins, is_here)) {
        lanes.emplace_back(lane_of(cpu));
      }
    }
    return lanes;
  }

  json::array events() const {
    json::array events;
    for (std::size_t event = 0; event < timeline_.tracks.size(); ++event) {
      const Track& track = timeline_.tracks[event];
      events.emplace_back(
          json::object{{"name", printable(run_.setup.facts[event].name)},
                       {"spelling", printable(run_.setup.scenario.events[event].spelling.text)},
                       {"count", chart_wave(track.count)},
                       {"truth", chart_wave(track.truth)},
                       {"tooHigh", chart_wave(track.is_too_high)},
                       {"reads", chart_wave(track.reads)}});
    }
    return events;
  }

  json::array located(std::span<const Pin> pins) const {
    constexpr std::string_view kKinds[] = {"divergence", "side", "later"};
    json::array array;
    for (std::size_t index = 0; index < pins.size(); ++index) {
      const Pin& pin = pins[index];
      if (const std::optional<Instant> at = timeline_.instant_of(pin.moment)) {
        array.emplace_back(json::object{{"index", index},
                                        {"kind", kKinds[static_cast<std::size_t>(pin.kind)]},
                                        {"at", *at},
                                        {"cpu", pin.moment.stamp.cpu},
                                        {"event", pin.event ? int{*pin.event} : -1},
                                        {"title", pin.title},
                                        {"text", printable(pin.text)},
                                        {"place", pin.place ? printable(pin.place->name) : ""}});
      }
    }
    return array;
  }

  const Run& run_;
  const Timeline& timeline_;
  json::array texts_;
  std::unordered_map<std::string, std::size_t> indexes_;
};

}  // namespace

std::string chart_data(const Run& run, const Timeline& timeline, std::span<const Pin> pins) {
  const std::string text = json::serialize(ChartData(run, timeline).all(pins));
  return fmt::format("{}", fmt::join(split(text, '<'), "\\u003c"));
}

}  // namespace pmusim::exports
