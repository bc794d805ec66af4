#include "harness/scenario/step_reader.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/scenario/action_reader.h"
#include "harness/scenario/anchor_reader.h"
#include "harness/scenario/limits.h"
#include "harness/scenario/values.h"
#include "harness/scenario/vocabulary.h"
#include "harness/scenario/word_table.h"
#include "harness/support/strings.h"

namespace pmusim {
namespace {

// What the steps around a list of steps mean for it.
struct Surroundings {
  unsigned depth = 0;
  std::uint64_t passes = 1;     // the product of the enclosing repeats
  std::optional<unsigned> cpu;  // of the enclosing repeat or lane
  bool in_lane = false;
  bool is_concurrent = false;              // somewhere inside `parallel` or `do`
  std::vector<unsigned> interrupted_cpus;  // those known to be inside an enclosing step
};

// The index of the key that says what the step does.
std::size_t find_action_key(const Node& node) {
  static const std::vector<std::string> kExtras{"cpu", "during", "returns", "cpu-field"};
  static const std::vector<std::string> kKeys = [] {
    std::vector<std::string> keys = step_names();
    keys.insert(keys.end(), kExtras.begin(), kExtras.end());
    return keys;
  }();
  node.map("a step, such as 'read: A'").allow_only(kKeys);
  std::optional<std::size_t> found;
  for (std::size_t i = 0; i < node.keys.size(); ++i) {
    const Node& key = node.keys[i];
    if (std::find(kExtras.begin(), kExtras.end(), key.text) != kExtras.end()) {
      continue;
    }
    if (found) {
      throw InputError(key.place,
                       fmt::format("this step does '{}' already; make '{}' a step of its own",
                                   node.keys[*found].text, key.text));
    }
    found = i;
  }
  if (!found) {
    throw InputError(node.place, "this step has no action, such as 'read' or 'count'");
  }
  return *found;
}

void read_returns(Step& result, const Node& returns) {
  if (!result.is_software() && !result.is_any_of<step::WriteRegisters, step::Probe>()) {
    throw InputError(returns.place, "only a software step or a register access can have 'returns'");
  }
  result.returns = parse_errno(text_of(returns, "'returns'"));
}

void read_cpu_field(Step& result, const Node& offset) {
  auto* call = std::get_if<step::Call>(&result.action);
  if (call == nullptr || call->kind != step::Call::Kind::rdpmc) {
    throw InputError(offset.place, "only 'rdpmc' can have 'cpu-field'");
  }
  call->cpu_field = find_page_field({std::to_string(number_of(offset)), offset.place}).offset;
}

class StepReader {
 public:
  StepReader(const Scenario& scenario, const References& references)
      : scenario_(scenario), references_(references) {}

  std::vector<Step> read_list(std::span<const Node> nodes, Surroundings around) {
    std::vector<Step> steps;
    steps.reserve(nodes.size());
    ++around.depth;
    for (const Node& node : nodes) {
      kStepNestingLimit.enforce(around.depth, node.place);
      steps.push_back(read_step(node, around));
    }
    return steps;
  }

 private:
  Step read_step(const Node& node, const Surroundings& around) {
    const std::size_t index = find_action_key(node);
    Step result;
    result.id = next_step_++;
    result.cpu = read_cpu(node, around);
    read_action(result, node.keys[index], node.items[index], around);
    tally(result, around);
    check_placement(result, node, around);
    if (const Node* returns = node.find("returns")) {
      read_returns(result, *returns);
    }
    if (const Node* offset = node.find("cpu-field")) {
      read_cpu_field(result, *offset);
    }
    if (const Node* during = node.find("during")) {
      read_during(result, *during, around);
    }
    return result;
  }

  std::optional<unsigned> read_cpu(const Node& node, const Surroundings& around) const {
    const Node* number = node.find("cpu");
    if (number == nullptr) {
      return around.cpu;
    }
    const unsigned cpu = references_.cpu(*number);
    if (around.in_lane && cpu != around.cpu) {
      throw InputError(number->place, "a step in 'parallel' runs on the CPU of its list");
    }
    return cpu;
  }

  void read_action(Step& result, const Node& key, const Node& value, Surroundings around) {
    around.cpu = result.cpu;
    result.spelling = {key.text, key.place};
    if (key.text == "repeat") {
      result.action = read_repeat(value, around);
      result.spelling.text += fmt::format(": {{times: {}}}", value.require("times").text);
    } else if (key.text == "parallel") {
      result.action = read_parallel(key, value, around);
    } else {
      result.action =
          require_word(action_readers(), result.spelling, "step").read(value, references_);
      result.spelling.text += ": " + one_line(value);
    }
  }

  step::Repeat read_repeat(const Node& value, Surroundings around) {
    value.map("'repeat'").allow_only({"times", "steps"});
    const std::uint64_t times = number_of(value.require("times"));
    kStepLimit.enforce(static_cast<unsigned __int128>(around.passes) * times,
                       value.require("times").place);
    around.passes *= times;
    return {times, read_list(value.require("steps").list("'steps'").items, around)};
  }

  step::Parallel read_parallel(const Node& key, const Node& value, Surroundings around) {
    if (around.is_concurrent) {
      throw InputError(key.place, "'parallel' cannot stand inside 'parallel' or 'do'");
    }
    if (around.cpu) {
      throw InputError(key.place, "'parallel' names its own CPUs, so no 'cpu' can apply to it");
    }
    around.is_concurrent = around.in_lane = true;
    step::Parallel parallel;
    for (const auto& [number, steps] : some_entries_of(value, "'parallel'")) {
      const unsigned cpu = references_.cpu(number);
      if (std::ranges::count(parallel.lanes, cpu, &step::Parallel::Lane::cpu) != 0) {
        throw InputError(number.place, fmt::format("CPU {} has two lists of steps", cpu));
      }
      around.cpu = cpu;
      parallel.lanes.push_back({cpu, read_list(steps.list("a CPU's steps").items, around)});
    }
    return parallel;
  }

  void read_during(Step& result, const Node& during, Surroundings around) {
    if (result.is_any_of<step::Expect, step::Repeat, step::Parallel>()) {
      throw InputError(during.place, "only a software or hardware step can have 'during'");
    }
    around.cpu.reset();
    around.in_lane = false;
    around.is_concurrent = true;
    if (const auto cpu = certain_cpu(result)) {
      around.interrupted_cpus.push_back(*cpu);
    }
    for (const Node& node : one_or_list(during)) {
      node.map("an entry of 'during'").allow_only({"at", "do"});
      Injection injection{read_anchor(node.require("at")), {}, next_injection_++};
      injection.steps = read_list(one_or_list(node.require("do")), around);
      result.during.push_back(std::move(injection));
    }
  }

  // Unset where it depends on the run: on where a task is, or which CPUs are online.
  std::optional<unsigned> certain_cpu(const Step& subject) const {
    if (subject.cpu || scenario_.cpu_count == 1) {
      return subject.cpu.value_or(0);
    }
    const auto event =
        subject.is_any_of<step::Count, step::Run>() ? std::nullopt : subject_of(subject);
    return event && !scenario_.events[*event].task ? scenario_.events[*event].cpu : std::nullopt;
  }

  void check_placement(const Step& subject, const Node& node, const Surroundings& around) const {
    const std::string& driver = scenario_.driver.text;
    if (subject.is_any_of<step::RecycleRmid>() && driver != "cqm" && !driver.ends_with(".c")) {
      throw InputError(subject.spelling.place, "'recycle-rmid' needs 'driver: cqm'");
    }
    const auto cpu = certain_cpu(subject);
    const auto& busy = around.interrupted_cpus;
    if (cpu && subject.is_software() && !subject.is_any_of<step::Tick, step::Switch>() &&
        std::find(busy.begin(), busy.end(), *cpu) != busy.end()) {
      const Node* said = node.find("cpu");
      throw InputError(said != nullptr ? said->place : subject.spelling.place,
                       fmt::format("CPU {} is inside the enclosing step; a software step in 'do' "
                                   "needs another 'cpu', unless it is 'tick' or 'switch'",
                                   *cpu));
    }
  }

  void tally(const Step& subject, const Surroundings& around) {
    unsigned __int128 passes = around.passes;
    if (const auto* tick = std::get_if<step::Tick>(&subject.action)) {
      kTickLimit.enforce(ticks_ += passes * tick->times, subject.spelling.place);
    }
    if (const auto* repeat = std::get_if<step::Repeat>(&subject.action)) {
      passes *= repeat->steps.empty() ? repeat->times : 0;  // its steps count for themselves
    }
    kStepLimit.enforce(steps_ += passes, subject.spelling.place);
  }

  const Scenario& scenario_;
  const References& references_;
  unsigned next_step_ = 0;
  unsigned next_injection_ = 0;
  unsigned __int128 steps_ = 0;
  unsigned __int128 ticks_ = 0;
};

}  // namespace

std::vector<Step> read_steps(const Node& node, const Scenario& scenario,
                             const References& references) {
  return StepReader(scenario, references).read_list(node.list("'steps'").items, {});
}

std::vector<std::string> step_names() {
  std::vector<std::string> names = words_of(action_readers());
  names.insert(names.end(), {"repeat", "parallel"});
  return names;
}

}  // namespace pmusim
