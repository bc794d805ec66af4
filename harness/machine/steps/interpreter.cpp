#include "harness/machine/steps/interpreter.h"

#include <fmt/format.h>

#include <algorithm>

namespace pmusim {
namespace {

bool is_hardware_setting(const Step& step) {
  const auto* set = std::get_if<step::Set>(&step.action);
  return set != nullptr && std::ranges::all_of(set->entries, [](const step::Set::Entry& entry) {
           return entry.space == step::Set::Space::hardware;
         });
}

// In `do`, such a step runs beside the code that was stopped, on a CPU of its own.
bool runs_beside(const Step& step) {
  const auto* call = std::get_if<step::Call>(&step.action);
  return step.is_software() && !step.is_any_of<step::Tick, step::Switch>() &&
         !is_hardware_setting(step) && !(call != nullptr && call->kind == step::Call::Kind::drain);
}

}  // namespace

Interpreter::Interpreter(const Rig& rig, Books& books, Cpus& cpus, Injector& injector)
    : rig_(rig),
      books_(books),
      cpus_(cpus),
      injector_(injector),
      settings_(rig, cpus),
      calls_(rig, books, cpus),
      scheduler_(rig, books, cpus),
      workload_(rig, books, cpus),
      expectations_(rig, books, cpus, calls_, settings_),
      choices_(rig.setup.choices) {
  injector.is_idle = std::bind_front(&Interpreter::is_idle, this);
}

void Interpreter::restore(const State& saved) {
  calls_.state = saved.calls;
  settings_.state = saved.settings;
  choices_ = saved.choices;
}

unsigned Interpreter::cpu_of(std::optional<EventIndex> event, const Scope& scope) const {
  const Placement& placement = books_.demand.state.placement;
  std::optional<unsigned> cpu = scope.stopped_cpu;
  if (event) {
    const Event& written = rig_.event(*event);
    cpu = written.task ? placement.last_cpu(*written.task) : written.cpu.value_or(0);
  }
  return cpu && placement.is_online(*cpu) ? *cpu : placement.lowest_online().value_or(0);
}

unsigned Interpreter::cpu_for(const Step& step, const Scope& scope) const {
  const Placement& placement = books_.demand.state.placement;
  if (step.cpu) {
    if (!placement.is_online(*step.cpu) &&
        !step.is_any_of<step::Expect, step::Repeat, step::Hotplug>()) {
      throw InputError(step.spelling.place, fmt::format("CPU {} is offline", *step.cpu));
    }
    return *step.cpu;
  }
  if (const auto* to = std::get_if<step::Switch>(&step.action);
      to != nullptr && placement.is_online(placement.last_cpu(to->task))) {
    return placement.last_cpu(to->task);
  }
  return cpu_of(subject_of(step), scope);
}

bool Interpreter::enters_driver(const Step& step) const {
  if (const auto* count = std::get_if<step::Count>(&step.action)) {
    return std::ranges::any_of(count->entries, [&](const step::Count::Entry& entry) {
      return rig_.facts(entry.event).source != record::EventFacts::Source::counter;
    });
  }
  if (const auto* expect = std::get_if<step::Expect>(&step.action)) {
    return std::ranges::any_of(expect->entries, [](const step::Expect::Entry& entry) {
      return entry.subject >= step::Expect::Subject::sysfs;
    });
  }
  return step.is_software() || step.is_any_of<step::Repeat, step::Parallel>();
}

void Interpreter::check_result(unsigned cpu, std::string_view text, int announced,
                               std::int64_t result, std::optional<EventIndex> event) const {
  const int error = result < 0 ? static_cast<int>(-result) : 0;
  if (error != announced) {
    const auto outcome = [](int number) { return number == 0 ? "success" : errno_name(number); };
    rig_.emit(cpu, record::Unexpected{event, fmt::format("`{}` returned {}, expected {}", text,
                                                         outcome(error), outcome(announced))});
  }
}

void Interpreter::start_strand(unsigned& unfinished, std::function<void()> body) {
  ++unfinished;
  cpus_.strands().start([&unfinished, run_body = std::move(body)] {
    run_body();
    --unfinished;
  });
}

void Interpreter::inject(const Injection& injection, const Scope& scope) {
  // An interrupt on another CPU may need a lock that the stopped code holds.
  const auto may_wait = [&](const Step& step) {
    return enters_driver(step) || cpu_for(step, scope) != scope.stopped_cpu;
  };
  if (std::ranges::none_of(injection.steps, may_wait)) {
    run_list(injection.steps, scope);
    return;
  }
  start_strand(*scope.unfinished, [this, &injection, scope] {
    std::map<unsigned, TaskIndex> preempted;
    Scope own = scope;
    own.preempted = &preempted;
    run_list(injection.steps, own);
    // A system call that was preempted can end only in its own task.
    for (const auto& [cpu, task] : preempted) {
      if (books_.placement().task_on(cpu) != task) {
        rig_.emit(cpu, record::Note{"the preempted task was switched back in to finish its step"});
        scheduler_.switch_to(cpu, task);
      }
    }
  });
}

bool Interpreter::is_idle(const Injection& injection, unsigned cpu,
                          std::vector<std::string_view>& notes) {
  return std::ranges::all_of(injection.steps, [&](const Step& step) {
    if (!step.during.empty() || step.returns != 0 ||
        (step.cpu && !books_.placement().is_online(*step.cpu))) {
      return false;
    }
    const Venue venue{cpu_for(step, {.stopped_cpu = cpu}), true};
    return !notes.emplace_back(workload_.note_if_left_out(venue, step)).empty();
  });
}

// Work is done whether or not it is counted. So on a counter that runs before or after the step,
// a `count` also tests the points at which the driver has it stopped.
void Interpreter::credit_counts(const std::vector<Injection>& injections) {
  for (const Injection& injection : injections) {
    injector_.note_effect(injection, {effects_.would_count(injection.steps)});
  }
}

void Interpreter::run_list(const std::vector<Step>& steps, const Scope& scope) {
  for (const Step& step : steps) {
    run(step, scope);
  }
}

void Interpreter::run(const Step& step, const Scope& scope) {
  if (!scope.stopped_cpu && !step.is_any_of<step::Repeat>()) {
    cpus_.lanes().visit_step();
  }
  const unsigned cpu = cpu_for(step, scope);
  if (!scope.stopped_cpu || !runs_beside(step)) {
    run_turn({step, scope, cpu});
  } else if (cpu == scope.stopped_cpu) {
    throw InputError(
        step.spelling.place,
        fmt::format("CPU {} is stopped at the anchor; give this step another `cpu`", cpu));
  } else {
    start_strand(*scope.unfinished, [this, &step, scope, cpu] { run_turn({step, scope, cpu}); });
  }
}

void Interpreter::run_turn(const Turn& turn) {
  const Step& step = turn.step;
  rig_.emit(turn.cpu, record::StepBegan{turn.scope.number, turn.scope.depth, step.spelling.text});
  if (turn.scope.injection != nullptr) {
    injector_.note_effect(*turn.scope.injection, effects_.of(step, turn.venue()));
  }
  const auto act = [&] {
    if (step.is_any_of<step::Call, step::Ioctl, step::FillPebs>() &&
        books_.omissions.is_left_out(*subject_of(step))) {
      return;
    }
    const std::int64_t result =
        std::visit([&](const auto& action) { return perform(turn, action); }, step.action);
    if (!books_.omissions.has_left_out_events()) {
      check_result(turn.cpu, step.spelling.text, step.returns, result, subject_of(step));
    }
  };
  if (step.during.empty()) {
    act();
  } else {
    unsigned unfinished = 0;
    credit_counts(step.during);
    injector_.follow(
        step.during,
        [&](const Injection& injection, unsigned cpu) {
          inject(injection,
                 {turn.scope.number, turn.scope.depth + 1, cpu, &unfinished, &injection});
        },
        act);
    cpus_.strands().wait_until([&] { return unfinished == 0; });
    credit_counts(step.during);
  }
  end_step(turn.cpu, turn.scope.depth);
}

void Interpreter::end_step(unsigned cpu, unsigned depth) {
  if (cpus_.is_quiet()) {
    cpus_.take_interrupts_elsewhere();
  }
  if (cpus_.is_quiet()) {
    books_.auditor.find_strays(cpu);
  }
  rig_.emit(cpu, record::StepEnded{depth, cpus_.is_quiet()});
}

void Interpreter::run_step(std::size_t index) {
  run(rig_.setup.scenario.steps[index], {.number = static_cast<unsigned>(index + 1)});
}

void Interpreter::improvise(unsigned number, std::string_view text,
                            const std::function<void(const Controls&)>& act) {
  const Placement& placement = books_.placement();
  const unsigned cpu = placement.is_online(placement.last_cpu(0))
                           ? placement.last_cpu(0)
                           : placement.lowest_online().value_or(0);
  const auto run_nested = [&](const Step& step) { run(step, {.number = number, .depth = 1}); };
  rig_.emit(cpu, record::StepBegan{number, 0, text});
  act({cpu, books_, cpus_, settings_, calls_, run_nested});
  end_step(cpu, 0);
}

void Interpreter::own_step(unsigned number, const std::string& verb, EventIndex event,
                           const std::function<std::int64_t(unsigned cpu)>& call) {
  const unsigned cpu = cpu_of(event, {});
  const std::string text = verb + ": " + rig_.facts(event).name;
  rig_.emit(cpu, record::StepBegan{number, 0, text});
  const std::int64_t returned = call(cpu);
  const std::int64_t result = books_.omissions.is_left_out(event) ? 0 : returned;
  check_result(cpu, text, 0, result, event);
  end_step(cpu, 0);
  if (result < 0) {
    throw Halted{};
  }
}

void Interpreter::set_up() {
  rig_.emit(0, record::StepBegan{0, 0, "boot"});
  scheduler_.boot();
  settings_.apply_scenario();
  calls_.encode_events(settings_);
  rig_.emit(0, record::StepEnded{0, true});
  cpus_.state.totals = {};

  const std::vector<Event>& events = rig_.setup.scenario.events;
  for (std::size_t event = 0; event < events.size(); ++event) {
    const Event& written = events[event];
    if (written.start != Event::Start::closed) {
      own_step(0, "open", event, [&](unsigned cpu) {
        return calls_.open(cpu, event, written.leader && written.start == Event::Start::enabled);
      });
    }
  }
  for (std::size_t event = 0; event < events.size(); ++event) {
    if (!events[event].leader && events[event].start == Event::Start::enabled) {
      own_step(0, "enable", event, [&](unsigned cpu) {
        return calls_.ioctl(cpu, {static_cast<EventIndex>(event), PERF_EVENT_IOC_ENABLE});
      });
    }
  }
}

void Interpreter::wind_up() {
  const Scenario& scenario = rig_.setup.scenario;
  const unsigned number = scenario.steps.size() + 1;
  const auto let_pmis_arrive = [&] {
    for (unsigned cpu = 0; cpu < scenario.cpu_count; ++cpu) {
      if (rig_.platform.pmis_held(cpu)) {
        workload_.deliver_pmis(cpu);
      }
      workload_.wait_for_pmis({cpu});
    }
  };
  rig_.emit(0, record::StepBegan{number, 0, "end"});
  let_pmis_arrive();
  end_step(0, 0);
  for (std::size_t event = 0; event < scenario.events.size(); ++event) {
    if (calls_.is_open(event) && books_.demand.state.wishes[event].is_enabled) {
      own_step(number, "disable", event, [&](unsigned cpu) {
        return calls_.ioctl(cpu, {static_cast<EventIndex>(event), PERF_EVENT_IOC_DISABLE});
      });
    }
  }
  let_pmis_arrive();
  for (std::size_t event = 0; event < scenario.events.size(); ++event) {
    if (calls_.is_open(event)) {
      own_step(number, "close", event, [&](unsigned cpu) { return calls_.close(cpu, event); });
    }
  }
  for (unsigned cpu = 0; cpu < scenario.cpu_count; ++cpu) {
    books_.auditor.find_strays(cpu);
  }
}

}  // namespace pmusim
