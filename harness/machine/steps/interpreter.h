#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/machine/controls.h"
#include "harness/machine/steps/expectations.h"
#include "harness/machine/steps/injector.h"
#include "harness/machine/steps/scheduler.h"
#include "harness/machine/steps/step_effects.h"
#include "harness/machine/steps/workload.h"

namespace pmusim {

// Runs a scenario's steps: picks each one's CPU, and hands it to the part that does it.
class Interpreter {
 public:
  struct State {
    SystemCalls::State calls;
    Settings::State settings;
    model::Choices choices;
  };

  Interpreter(const Rig& rig, Books& books, Cpus& cpus, Injector& injector);

  void set_up();  // boots, and opens and enables the events
  void run_step(std::size_t index);
  void improvise(unsigned number, std::string_view text,
                 const std::function<void(const Controls&)>& act);
  void wind_up();  // lets PMIs arrive, and disables and closes the events

  const SystemCalls& calls() const { return calls_; }

  State save() const { return {calls_.state, settings_.state, choices_}; }
  void restore(const State& saved);

 private:
  struct Scope {
    unsigned number = 0;
    unsigned depth = 0;
    // Inside `do`: the CPU whose driver code was stopped, and the strands that its step waits for.
    std::optional<unsigned> stopped_cpu;
    unsigned* unfinished = nullptr;
    const Injection* injection = nullptr;
    std::map<unsigned, TaskIndex>* preempted = nullptr;  // in mid-call, by CPU
  };

  // One step, with the CPU that it has been given.
  struct Turn {
    const Step& step;
    const Scope& scope;
    unsigned cpu;

    Venue venue() const { return {cpu, scope.stopped_cpu.has_value()}; }
    const Place& place() const { return step.spelling.place; }
  };

  void run_list(const std::vector<Step>& steps, const Scope& scope);
  void run(const Step& step, const Scope& scope);
  void run_turn(const Turn& turn);
  void inject(const Injection& injection, const Scope& scope);
  void credit_counts(const std::vector<Injection>& injections);
  bool is_idle(const Injection& injection, unsigned cpu, std::vector<std::string_view>& notes);
  void start_strand(unsigned& unfinished, std::function<void()> body);
  void own_step(unsigned number, const std::string& verb, EventIndex event,
                const std::function<std::int64_t(unsigned cpu)>& call);
  void end_step(unsigned cpu, unsigned depth);

  bool enters_driver(const Step& step) const;
  unsigned cpu_for(const Step& step, const Scope& scope) const;
  unsigned cpu_of(std::optional<EventIndex> event, const Scope& scope) const;
  void check_result(unsigned cpu, std::string_view text, int announced, std::int64_t result,
                    std::optional<EventIndex> event) const;

  // Each returns a negative errno, or something that is not negative.
  std::int64_t perform(const Turn& turn, const step::Call& call);
  std::int64_t perform(const Turn& turn, const step::Ioctl& ioctl);
  std::int64_t perform(const Turn& turn, const step::Switch& to);
  std::int64_t perform(const Turn& turn, const step::Tick& tick);
  std::int64_t perform(const Turn& turn, const step::Hotplug& hotplug);
  std::int64_t perform(const Turn& turn, const step::Set& set);
  std::int64_t perform(const Turn& turn, const step::RecycleRmid& recycle);
  std::int64_t perform(const Turn& turn, const step::Count& count);
  std::int64_t perform(const Turn& turn, const step::Run& run);
  std::int64_t perform(const Turn& turn, const step::Overflow& overflow);
  std::int64_t perform(const Turn& turn, const step::Assist& assist);
  std::int64_t perform(const Turn& turn, const step::FillPebs& fill);
  std::int64_t perform(const Turn& turn, const step::Pmi& pmi);
  std::int64_t perform(const Turn& turn, const step::OtherNmi& nmi);
  std::int64_t perform(const Turn& turn, const step::WriteRegisters& write);
  std::int64_t perform(const Turn& turn, const step::Probe& probe);
  std::int64_t perform(const Turn& turn, const step::Expect& expect);
  std::int64_t perform(const Turn& turn, const step::Repeat& repeat);
  std::int64_t perform(const Turn& turn, const step::Parallel& parallel);

  const Rig& rig_;
  Books& books_;
  Cpus& cpus_;
  Injector& injector_;
  Settings settings_;
  SystemCalls calls_;
  Scheduler scheduler_;
  Workload workload_;
  StepEffects effects_{rig_, books_, workload_};
  Expectations expectations_;
  model::Choices choices_;
};

}  // namespace pmusim
