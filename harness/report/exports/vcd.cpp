#include "harness/report/exports/vcd.h"

#include <fmt/format.h>

#include <cctype>
#include <utility>

#include "harness/support/strings.h"

namespace pmusim::exports {
namespace {

constexpr unsigned kWordBits = 64;

// White space ends a name, `$` starts a keyword, and viewers split names at dots and brackets.
std::string vcd_name(std::string_view name) {
  std::string escaped;
  for (const char character : printable(name)) {
    const auto byte = static_cast<unsigned char>(character);
    const bool is_plain = byte >= 0x80 || std::isalnum(byte) != 0 || byte == '_' || byte == '-';
    escaped += is_plain ? std::string(1, character) : fmt::format("%{:02X}", byte);
  }
  return escaped;
}

std::string vcd_comment(std::string_view text) {
  std::string escaped;
  for (const char character : printable(text)) {
    escaped += character == '$' ? "%24" : std::string(1, character);
  }
  return fmt::format("$comment {} $end\n", escaped);
}

class Dump {
 public:
  explicit Dump(const Timeline& timeline) : timeline_(timeline) {}

  void enter(std::string_view scope) {
    definitions_ += fmt::format("$scope module {} $end\n", vcd_name(scope));
  }
  void leave() { definitions_ += "$upscope $end\n"; }

  // Leaves out a wave that has no points.
  void add(std::string_view name, unsigned bits, const Wave& wave) {
    if (wave.points.empty()) {
      return;
    }
    const auto variable = static_cast<unsigned>(variables_.size());
    variables_.push_back({code_of(variable), bits});
    definitions_ += fmt::format("$var {} {} {} {} $end\n", bits == 1 ? "wire" : "reg", bits,
                                variables_.back().code, vcd_name(name));
    const std::size_t first = changes_.size();
    for (const Wave::Point& point : wave.points) {
      Change change{timeline_.cycles[point.at], variable, point.value};
      if (changes_.size() == first) {
        changes_.push_back(change);
      } else if (Change& last = changes_.back(); bits > 1 && last.cycle == change.cycle) {
        last = change;
      } else if (last.value != change.value) {
        // A pulse within one cycle would not show.
        change.cycle = std::max(change.cycle, last.cycle + 1);
        changes_.push_back(change);
      }
    }
  }

  std::string text() {
    std::ranges::stable_sort(changes_, {}, &Change::cycle);
    std::string text = definitions_ + "$enddefinitions $end\n";
    const auto out = std::back_inserter(text);
    std::optional<model::Cycle> now;
    for (const Change& change : changes_) {
      if (std::exchange(now, change.cycle) != change.cycle) {
        fmt::format_to(out, "#{}\n", change.cycle);
      }
      const Variable& variable = variables_[change.variable];
      if (variable.bits == 1) {
        fmt::format_to(out, "{}{}\n", change.value, variable.code);
      } else {
        fmt::format_to(out, "b{:b} {}\n", change.value, variable.code);
      }
    }
    return text + fmt::format("#{}\n", std::max(now.value_or(0), timeline_.cycles.back()) + 1);
  }

 private:
  struct Variable {
    std::string code;
    unsigned bits;
  };

  struct Change {
    model::Cycle cycle;
    unsigned variable;
    std::uint64_t value;
  };

  static std::string code_of(unsigned variable) {
    constexpr char kFirst = '%';  // the first after `$`
    constexpr unsigned kDigits = '~' - kFirst + 1;
    const std::string last(1, static_cast<char>(kFirst + variable % kDigits));
    return variable < kDigits ? last : code_of(variable / kDigits - 1) + last;
  }

  const Timeline& timeline_;
  std::string definitions_;
  std::vector<Variable> variables_;
  std::vector<Change> changes_;
};

void dump_counters(Dump& dump, const Timeline& timeline, std::optional<unsigned> cpu) {
  for (const auto& [counter, wave] : timeline.counters) {
    if (counter.unit == model::Unit::core ? cpu == counter.instance : !cpu) {
      std::string name = record::counter_name(counter);
      std::ranges::replace_if(
          name, [](char character) { return character == '.' || character == '/'; }, '_');
      dump.add(name, counter.unit == model::Unit::box ? 64 : model::kCounterBits, wave);
    }
  }
}

void dump_cpu(Dump& dump, const Timeline& timeline, unsigned cpu) {
  const Lane& lane = timeline.lanes[cpu];
  dump.enter(fmt::format("cpu{}", cpu));
  dump.add("pmi", 1, lane.pmi);
  dump.add("nmi_latched", 1, lane.nmi_latched);
  dump.add("nmi", 1, lane.in_nmi);
  dump.add("in_driver", 1, lane.in_driver);
  dump.add("global_status", kWordBits, lane.global_status);
  dump.add("global_ctrl", kWordBits, lane.global_control);
  if (!lane.pebs_threshold_bytes.is_always_zero() || !lane.pebs_bytes.is_always_zero()) {
    dump.add("pebs_records", kWordBits, lane.pebs_records);
    dump.add("pebs_bytes", kWordBits, lane.pebs_bytes);
  }
  dump_counters(dump, timeline, cpu);
  dump.leave();
}

Wave failures_so_far(const Run& run, const Timeline& timeline) {
  Wave wave{{{0, 0}}};
  for (std::size_t index = 0; index < run.outcome.own_violations; ++index) {
    if (const auto at = timeline.instant_of(run.outcome.violations[index].moment)) {
      wave.step_to(*at, index + 1);
    }
  }
  return wave;
}

}  // namespace

std::string vcd_text(const Run& run, const Timeline& timeline) {
  Dump dump(timeline);
  dump.enter("pmusim");
  dump.add("step", kWordBits, timeline.step);
  dump.add("violations", kWordBits, failures_so_far(run, timeline));
  dump_counters(dump, timeline, std::nullopt);
  for (unsigned cpu = 0; cpu < timeline.lanes.size(); ++cpu) {
    dump_cpu(dump, timeline, cpu);
  }
  dump.enter("events");
  for (std::size_t event = 0; event < timeline.tracks.size(); ++event) {
    const Track& track = timeline.tracks[event];
    dump.enter(run.setup.facts[event].name);
    dump.add("count", kWordBits, track.count);
    dump.add("truth", kWordBits, track.truth);
    dump.add("samples", kWordBits, track.samples);
    dump.leave();
  }
  dump.leave();
  dump.leave();
  return "$version pmusim $end\n" + vcd_comment(run.provenance.label) +
         vcd_comment("1 ns stands for one cycle") +
         (timeline.omission.empty() ? "" : vcd_comment(timeline.omission)) +
         "$timescale 1 ns $end\n" + dump.text();
}

}  // namespace pmusim::exports
