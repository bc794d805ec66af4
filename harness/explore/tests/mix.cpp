#include "harness/explore/tests/mix.h"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <random>
#include <string_view>

namespace pmusim::mixes {
namespace {

using Kind = MixEvent::Kind;

class Generator {
 public:
  Generator(const Processor& processor, std::uint64_t seed)
      : mix_{.seed = seed, .processor = processor} {
    const std::string key = fmt::format("{} {} {}", processor.profile, processor.core_type, seed);
    std::seed_seq sequence(key.begin(), key.end());
    engine_.seed(sequence);
  }

  Mix generate() {
    choose_machine();
    // A crowd needs more counters than any processor has.
    is_crowd_ = mix_.seed % 5 == 0;
    for (auto left = is_crowd_ ? 16 + below(6) : 1 + below(8); left > 0; --left) {
      add_event();
    }
    for (auto left = 3 + below(18); left > 0; --left) {
      add_step();
    }
    add("tick", std::nullopt, "tick: 1");
    return mix_;
  }

 private:
  // The standard fixes the engine's numbers but not those of its distributions.
  std::uint64_t below(std::uint64_t bound) { return engine_() % bound; }
  bool chance(unsigned percent) { return below(100) < percent; }
  template <typename Value>
  Value one_of(std::initializer_list<Value> values) {
    return values.begin()[below(values.size())];
  }

  void choose_machine() {
    const Processor& processor = mix_.processor;
    mix_.cpus = {processor.core_type};
    if (chance(33)) {
      mix_.cpus.push_back(processor.core_types[below(processor.core_types.size())]);
    }
    mix_.skid = chance(30) ? one_of({5, 40, 300}) : 0;
    mix_.max_sample_rate = chance(20) ? 5000 : 0;
  }

  void choose_what_to_count(MixEvent& event) {
    if (chance(12)) {
      event.kind = Kind::software;
      event.name = one_of({"page-faults", "context-switches", "cpu-clock", "task-clock"});
    } else if (mix_.processor.has_pebs && chance(30)) {
      event.kind = Kind::pebs;
      event.name = one_of({"r81d0", "r82d0", "branches", "instructions"});
      event.modifiers = event.name == "branches" ? "up" : "upp";
    } else {
      event.name = one_of({"branches", "branch-misses", "instructions", "cycles"});
      event.modifiers = chance(25) ? "uk" : "u";
    }
  }

  void choose_sampling(MixEvent& event) {
    if (event.kind != Kind::pebs && chance(45)) {
      return;
    }
    if (event.kind != Kind::software && chance(25)) {
      event.frequency = one_of({1000, 4000});
    } else if (event.is_clock() || event.modifiers == "uk") {
      // Long enough for the handler not to end the next period by itself.
      event.period = 100000;
    } else {
      event.period = one_of({1000, 2003, 50000});
    }
    // `time` keeps PEBS small unless the records hold it, and `read` asks for counter snapshots.
    event.sample =
        one_of({"ip", "ip, tid", "ip, tid, cpu, period", "ip, tid, time, read", "ip, read"});
  }

  // Any two different events fit on the counters together, and so do any three without PEBS.
  bool fits_in_group(const MixEvent& event, std::size_t leader) const {
    std::size_t size = 1;
    bool has_pebs = event.kind == Kind::pebs;
    for (const MixEvent& member : mix_.events) {
      if (member.leader == leader) {
        ++size;
        has_pebs |= member.kind == Kind::pebs;
      }
    }
    const MixEvent& first = mix_.events[leader];
    const bool competes =
        first.name == event.name && first.kind == Kind::pebs && event.kind == Kind::pebs;
    return size <= (has_pebs ? 2 : 3) && !competes;
  }

  void choose_place(MixEvent& event) {
    event.leader = mix_.events.size();
    if (!mix_.events.empty() && chance(35)) {
      const std::size_t leader = mix_.events[below(mix_.events.size())].leader;
      if (fits_in_group(event, leader)) {
        event.leader = leader;
        event.core_type = mix_.events[leader].core_type;
        return;
      }
    }
    const std::uint64_t cpu = is_crowd_ ? 0 : below(mix_.cpus.size());
    event.core_type = mix_.cpus[cpu];
    event.binding = chance(is_crowd_ ? 15 : 40) ? fmt::format("task: {}", one_of({"a", "b"}))
                                                : fmt::format("cpu: {}", cpu);
  }

  void add_event() {
    MixEvent event;
    if (is_crowd_ && chance(60)) {
      event.name = "branches";
      event.modifiers = "u";
    } else {
      choose_what_to_count(event);
      choose_sampling(event);
    }
    choose_place(event);
    mix_.events.push_back(event);
  }

  void add(std::string_view action, std::optional<std::size_t> event, std::string text) {
    mix_.steps.push_back({std::string(action), event, std::move(text)});
  }

  void add_work(std::string_view action, std::size_t index) {
    const MixEvent& event = mix_.events[index];
    if (action == "run" && event.kind != Kind::software) {
      const int cycles = one_of({10000, 400000, 3500000});
      const char* rate = one_of({"0.01", "0.1", "1"});
      add(action, index,
          fmt::format("run: {{cycles: {}, rates: {{E{}: {}}}}}", cycles, index, rate));
    } else if (event.kind != Kind::software || event.name == "page-faults") {
      const std::uint64_t times = chance(33) ? 1000 : 1 + below(one_of({3000, 20000}));
      add("count", index, fmt::format("count: {{E{}: {}}}", index, times));
    }
  }

  void add_step() {
    const std::size_t index = below(mix_.events.size());
    const std::uint64_t cpu = below(mix_.cpus.size());
    const std::string_view action =
        one_of({"count", "count", "count", "count", "run", "run", "read", "read", "read", "switch",
                "switch", "tick", "disable", "enable", "enable", "reset", "period", "pmi"});
    if (action == "count" || action == "run") {
      add_work(action, index);
    } else if (action == "switch") {
      add(action, std::nullopt, fmt::format("{{switch: {}, cpu: {}}}", one_of({"a", "b"}), cpu));
    } else if (action == "tick") {
      add(action, std::nullopt, fmt::format("{{tick: {}, cpu: {}}}", 1 + below(3), cpu));
    } else if (action == "period") {
      if (const std::uint64_t period = mix_.events[index].period; period != 0) {
        add(action, index,
            fmt::format("period: {{E{}: {}}}", index, chance(50) ? period * 2 : period / 2));
      }
    } else if (action == "pmi") {
      add(action, std::nullopt, "pmi: hold");
      add_work("count", index);
      add(action, std::nullopt, "pmi: deliver");
    } else {
      add(action, index, fmt::format("{}: E{}", action, index));
    }
  }

  std::mt19937_64 engine_;
  Mix mix_;
  bool is_crowd_ = false;
};

std::string spelling(const MixEvent& event) {
  if (event.kind == Kind::software) {
    return event.name;
  }
  return event.core_type.empty()
             ? fmt::format("{}:{}", event.name, event.modifiers)
             : fmt::format("cpu_{}/{}/{}", event.core_type, event.name, event.modifiers);
}

std::string event_line(const MixEvent& event, std::size_t index) {
  std::string keys = fmt::format("event: \"{}\"", spelling(event));
  if (event.is_sampling()) {
    keys += fmt::format(", {}: {}, sample: [{}]", event.period != 0 ? "period" : "freq",
                        std::max(event.period, event.frequency), event.sample);
  }
  const std::string place =
      event.leader == index ? event.binding : fmt::format("group: E{}", event.leader);
  return fmt::format("  E{}: {{{}, {}}}\n", index, keys, place);
}

}  // namespace

Mix make_mix(const Processor& processor, std::uint64_t seed) {
  return Generator(processor, seed).generate();
}

std::string scenario_text(const Mix& mix) {
  std::string text = fmt::format("cpu: {}\ntasks: [a, b]\n", mix.processor.profile);
  text += mix.processor.core_type.empty() ? fmt::format("cpus: {}\n", mix.cpus.size())
                                          : fmt::format("cpus: [{}]\n", fmt::join(mix.cpus, ", "));
  if (mix.skid != 0) {
    text += fmt::format("hardware: {{pmi-skid: {}}}\n", mix.skid);
  }
  if (mix.max_sample_rate != 0) {
    text += fmt::format("sysctl: {{perf_event_max_sample_rate: {}}}\n", mix.max_sample_rate);
  }
  text += "events:\n";
  for (std::size_t index = 0; index < mix.events.size(); ++index) {
    text += event_line(mix.events[index], index);
  }
  text += "steps:\n";
  for (const MixStep& step : mix.steps) {
    text += fmt::format("  - {}\n", step.text);
  }
  return text;
}

}  // namespace pmusim::mixes
