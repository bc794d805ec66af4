#include "harness/search/hunt/situation.h"

#include <algorithm>

namespace pmusim::hunt {
namespace {

constexpr std::uint64_t kKernelSampleRate = 100'000;

// No processor stands still inside the driver, or keeps a PMI back, for so long.
constexpr std::uint64_t kMostCycles = 1U << 24;
constexpr std::uint64_t kLowestQuickFrequency = 200;  // of an event that occurs in every cycle

bool is_long_period(const TestEvent& event, std::uint64_t rate) {
  return event.is_frequency ? rate < kLowestQuickFrequency : rate == 0 || rate > kMostCycles;
}

bool takes_long(const TestStep& step, const std::set<Letter>& with_long_periods) {
  if (step.verb == Verb::overflow || step.verb == Verb::assist || step.verb == Verb::fill_pebs) {
    return with_long_periods.contains(step.event);
  }
  return (step.verb == Verb::count || step.verb == Verb::run) && step.amount > kMostCycles;
}

Placement first_placement(const TestCase& test) {
  Scenario shape;
  shape.cpu_count = test.cpus();
  shape.tasks.resize(kTaskNames.size());
  shape.cgroups.resize(kCgroupNames.size());
  Placement placement(shape);
  for (std::size_t task = test.tasks; task < kTaskNames.size(); ++task) {
    placement[task].life = Placement::Life::unborn;
  }
  placement.set_cgroup(kMadeCgroup, false);
  return placement;
}

}  // namespace

Situation::Situation(const TestCase& test, const Catalog& catalog)
    : test_(test),
      catalog_(catalog),
      placement_(first_placement(test)),
      max_sample_rate_(test.max_sample_rate != 0 ? test.max_sample_rate : kKernelSampleRate) {
  for (const TestEvent& event : test.events) {
    if (event.start != Event::Start::closed) {
      open(event, home_of(event));
    }
    if (event.start == Event::Start::disabled) {
      enabled_.erase(event.name);
    }
  }
}

Situation::Situation(const TestCase& test, const Catalog& catalog, std::size_t steps_done)
    : Situation(test, catalog) {
  const auto follow_all = [this](const std::vector<TestStep>& steps, bool are_injected) {
    for (const TestStep& step : steps) {
      follow(step, are_injected);
    }
  };
  for (const TestStep& step : std::span(test.steps).first(steps_done)) {
    follow(step);
    follow_all(step.steps, false);
    for (const TestInjection& injection : step.during) {
      follow_all(injection.steps, true);
    }
  }
}

unsigned Situation::home_of(const TestEvent& event) const {
  const unsigned cpu =
      event.binding == TestEvent::Binding::cpu ? event.cpu : placement_.last_cpu(event.task);
  return placement_.is_online(cpu) ? cpu : placement_.lowest_online().value_or(0);
}

unsigned Situation::cpu_of(const TestStep& step, std::optional<unsigned> stopped) const {
  if (step.verb == Verb::offline &&
      step.cpu.value_or(placement_.lowest_online().value_or(0)) == step.amount) {
    return placement_.lowest_online(step.amount).value_or(0);
  }
  if (step.cpu) {
    return *step.cpu;
  }
  if (is_about_event(step.verb)) {
    return home_of(*test_.find(step.event));
  }
  if ((step.verb == Verb::switch_task || (step.verb >= Verb::exec && step.verb <= Verb::setuid)) &&
      placement_.is_online(placement_.last_cpu(step.amount))) {
    return placement_.last_cpu(step.amount);
  }
  if (!step.rates.empty()) {
    return home_of(*test_.find(step.rates.begin()->first));
  }
  return stopped.value_or(placement_.lowest_online().value_or(0));
}

std::vector<unsigned> Situation::online_cpus() const {
  std::vector<unsigned> cpus;
  for (unsigned cpu = 0; cpu < test_.cpus(); ++cpu) {
    if (placement_.is_online(cpu)) {
      cpus.push_back(cpu);
    }
  }
  return cpus;
}

bool Situation::has_mapped(const TestStep& step) const {
  const auto found = mapped_by_.find(step.event);
  return found != mapped_by_.end() && found->second.contains(placement_.process_on(cpu_of(step)));
}

std::vector<unsigned> Situation::living_tasks() const {
  std::vector<unsigned> tasks;
  for (unsigned task = 0; task < kTaskNames.size(); ++task) {
    if (placement_.is_alive(task)) {
      tasks.push_back(task);
    }
  }
  return tasks;
}

// With perf_event_paranoid at its default of 2.
bool Situation::is_forbidden(const TestStep& open) const {
  const TestEvent& event = *test_.find(open.event);
  return !placement_[placement_.task_on(cpu_of(open))].is_privileged &&
         (event.binding == TestEvent::Binding::cpu || event.rings != "u" ||
          event.source->has_aux_area() ||
          (event.is(Source::Kind::breakpoint) && event.source->name.starts_with("mem:0xffff")) ||
          placement_[event.task].is_privileged);
}

// A member must be of its leader's context, which a swap may have given to another task.
bool Situation::may_open(const TestEvent& event) const {
  const bool has_place =
      event.binding == TestEvent::Binding::cpu
          ? placement_.has_cgroup(event.cgroup.value_or(0))
          : placement_.is_alive(event.task) && !(event.leader && may_have_swapped_);
  const TestEvent* leader = event.leader ? test_.find(*event.leader) : nullptr;
  const bool may_lack_leader = leader != nullptr && (without_descriptor_.contains(leader->name) ||
                                                     removed_.contains(leader->name));
  return has_place && !may_lack_leader && !open_.contains(event.name) &&
         (!event.leader || open_.contains(*event.leader)) &&
         (event.binding == TestEvent::Binding::task || placement_.is_online(event.cpu)) &&
         (!event.is_frequency || event.rate <= max_sample_rate_);
}

// The kernel redirects only an event that has no ring of its own, to one with the same place and
// clock.
bool Situation::may_redirect(const TestEvent& event, Letter target) const {
  const TestEvent* other = test_.find(target);
  const bool fits = other != nullptr && other->is_sampling() && !other->is(Source::Kind::trace) &&
                    mapped_by_.contains(target) && !without_descriptor_.contains(target) &&
                    other->binding == event.binding && other->cpu == event.cpu &&
                    other->task == event.task && !other->attributes.contains("clockid") &&
                    !event.attributes.contains("clockid");
  return !mapped_by_.contains(event.name) && !event.source->is_shared() && (target == 0 || fits);
}

bool Situation::allows_ioctl(const TestStep& step, const TestEvent& event) const {
  if (step.key == "REFRESH") {
    return (event.is_sampling() && !event.has("inherit")) == step.returns.empty();
  }
  if (step.key == "MODIFY_ATTRIBUTES" && event.is(Source::Kind::breakpoint)) {
    // The kernel wants all else to be as it was, and has changed a period or an enable_on_exec.
    return step.returns.empty() && !event.is_sampling() &&
           event.attributes.size() == (event.has("inherit") ? 1U : 0U) &&
           !event.source->name.starts_with("mem:0xffff");
  }
  if (step.key == "PERIOD" && step.value != "0" && step.value != "2^63") {
    return event.is(Source::Kind::ibs) && !event.is_frequency;
  }
  return step.key == "MODIFY_ATTRIBUTES"
             ? !step.returns.empty()
             : (event.is_sampling() && mapped_by_.contains(event.name)) ||
                   step.key != "PAUSE_OUTPUT";
}

// The kernel ignores an NMI while the guest has the PMU, so no PMI may be late.
bool Situation::allows_mediated_guest() const {
  const auto fits = [this](const TestEvent& event) {
    const bool is_on_core = event.source->is_on_core();
    return is_on_core == event.has("exclude_guest") && !event.is(Source::Kind::trace) &&
           !event.is(Source::Kind::ibs) &&
           (!event.leader || test_.find(*event.leader)->source->is_on_core() == is_on_core);
  };
  return catalog_.can_mediate() && !test_.has(Trait::watchdog) && !test_.has(Trait::holds) &&
         !test_.has(Trait::settings) && !test_.hardware.contains("pmi-skid") &&
         std::ranges::all_of(test_.events, fits);
}

bool Situation::allows_for(const TestStep& step, const TestEvent& event) const {
  if (step.verb == Verb::count && event.flaw == nullptr) {
    constexpr std::uint64_t kMostFaults = 300;
    constexpr std::uint64_t kMostUnpolled = std::uint64_t{1} << 32;
    constexpr std::uint64_t kMostTraced = 20'000;
    return event.is(Source::Kind::faults) || event.is(Source::Kind::breakpoint)
               ? step.amount <= kMostFaults
           : event.is(Source::Kind::trace)  ? step.amount <= kMostTraced
           : event.is(Source::Kind::uncore) ? step.amount <= kMostUnpolled
                                            : event.source->is_hardware();
  }
  if (step.verb == Verb::open || !open_.contains(event.name)) {
    return step.verb == Verb::open && may_open(event) &&
           (event.flaw == nullptr || placement_[placement_.task_on(cpu_of(step))].is_privileged);
  }
  if (without_descriptor_.contains(event.name) && is_system_call(step.verb) &&
      step.verb != Verb::munmap) {
    return false;
  }
  if (event.is(Source::Kind::trace) &&
      (step.verb == Verb::period || step.verb == Verb::redirect || step.verb == Verb::munmap ||
       step.verb == Verb::close_fd || step.verb == Verb::madvise || step.key == "REFRESH")) {
    return false;
  }
  switch (step.verb) {
    case Verb::overflow:
      return (event.source->is_on_core() && !event.is(Source::Kind::metric)) ||
             event.is(Source::Kind::ibs);
    case Verb::assist:
    case Verb::fill_pebs:
      return event.precise > 0;
    case Verb::period:
      if (event.is(Source::Kind::ibs) && !event.is_frequency) {
        return step.amount % kIbsStep == 0 && step.amount >= kShortestIbsPeriod;
      }
      return event.is_sampling() && (!event.is_frequency || step.amount <= max_sample_rate_);
    case Verb::ioctl:
      return allows_ioctl(step, event);
    case Verb::redirect:
      return may_redirect(event, static_cast<Letter>(step.amount));
    case Verb::mmap:
      return !redirected_.contains(event.name) &&
             !(event.has("inherit") && event.binding == TestEvent::Binding::task);
    case Verb::munmap:
    case Verb::madvise:
      return has_mapped(step);
    case Verb::rdpmc:
      // The documented loop is for an event's own CPU and task, and knows nothing of topdown
      // metrics.
      return has_mapped(step) && cpu_of(step) == home_of(event) && event.is(Source::Kind::core) &&
             !event.has("inherit") && !event.cgroup &&
             (event.binding == TestEvent::Binding::cpu ||
              placement_.task_on(cpu_of(step)) == event.task);
    case Verb::drain:
      return event.pages != 0 && mapped_by_.contains(event.name);
    default:
      return true;
  }
}

// AMD's driver waits 50 microseconds for an overflow's NMI whenever it
// stops a counter, and no driver can be blamed for an NMI that comes after its events or its CPU
// are gone.
bool Situation::allows_while_held(const TestStep& step) const {
  if (catalog_.profile.vendor == model::Vendor::amd) {
    return step.verb <= Verb::read || step.verb == Verb::deliver || step.verb == Verb::other_nmi;
  }
  return step.verb != Verb::offline;
}

bool Situation::allows_for_tasks(const TestStep& step, std::optional<unsigned> stopped) const {
  switch (step.verb) {
    case Verb::fork:
    case Verb::thread:
      return step.amount >= kFirstChild && placement_[step.amount].life == Placement::Life::unborn;
    case Verb::exec:
    case Verb::exit:
    case Verb::rename:
    case Verb::map:
    case Verb::setuid:
      return placement_.is_alive(step.amount) &&
             (!stopped || placement_.task_on(*stopped) != step.amount) &&
             !(step.verb == Verb::exec && placement_.has_other_threads(step.amount));
    case Verb::move:
      return placement_.is_alive(step.amount) && placement_.has_cgroup(step.cgroup);
    case Verb::mkdir:
      return step.cgroup == kMadeCgroup && !placement_.has_cgroup(step.cgroup);
    case Verb::rmdir: {
      bool is_busy = are_cgroups_unsure_ || (step.cgroup == 1 && placement_.has_cgroup(2));
      for (unsigned task = 0; task < kTaskNames.size(); ++task) {
        is_busy |= placement_[task].cgroup == step.cgroup &&
                   placement_[task].life != Placement::Life::exited;
      }
      return step.cgroup != 0 && placement_.has_cgroup(step.cgroup) && !is_busy;
    }
    default:
      return true;
  }
}

bool Situation::allows(const TestStep& step, std::optional<unsigned> stopped) const {
  const auto is_online = [&](std::uint64_t cpu) {
    return cpu < test_.cpus() && placement_.is_online(cpu);
  };
  const TestEvent* event = test_.find(step.event);
  if ((step.cpu && !is_online(*step.cpu)) || (is_about_event(step.verb) && event == nullptr) ||
      (is_about_task(step.verb) && step.amount >= kTaskNames.size()) ||
      (!holding_.empty() && !allows_while_held(step))) {
    return false;
  }
  const unsigned cpu = cpu_of(step, stopped);
  if ((stopped && is_system_call(step.verb) && cpu == *stopped) ||
      ((stopped || !holding_.empty()) && takes_long(step, with_long_periods_))) {
    return false;
  }
  switch (step.verb) {
    case Verb::switch_task:
      // In `do`, the task that is inside the enclosing step cannot leave its CPU.
      return placement_.is_alive(step.amount) && placement_.task_on(cpu) != step.amount &&
             (!stopped || placement_.task_on(*stopped) != step.amount);
    case Verb::offline:
      return is_online(step.amount) && online_cpus().size() > 1 && step.amount != stopped;
    case Verb::online:
      return step.amount < test_.cpus() && !is_online(step.amount);
    case Verb::vm:
      return step.key != "mediated" || allows_mediated_guest();
    case Verb::hold:
    case Verb::deliver:
      return holding_.contains(cpu) == (step.verb == Verb::deliver);
    default:
      return is_about_event(step.verb) ? allows_for(step, *event) : allows_for_tasks(step, stopped);
  }
}

void Situation::open(const TestEvent& event, unsigned cpu) {
  if (event.flaw != nullptr) {
    return;
  }
  removed_.erase(event.name);
  open_.insert(event.name);
  enabled_.insert(event.name);
  if (is_long_period(event, event.rate)) {
    with_long_periods_.insert(event.name);
  }
  if (event.is_sampling()) {
    mapped_by_[event.name] = {placement_.process_on(cpu)};
  }
}

void Situation::switch_to(unsigned cpu, unsigned task) {
  if (const unsigned old = placement_.last_cpu(task); old != cpu && placement_.is_running(task)) {
    placement_.begin_switch(old, placement_.own_task(old));
  }
  may_have_swapped_ |= has_forked_;
  placement_.begin_switch(cpu, task);
}

void Situation::unmap(Letter event, TaskIndex process, bool is_all) {
  std::multiset<TaskIndex>& processes = mapped_by_[event];
  if (is_all) {
    processes.erase(process);
  } else {
    processes.extract(process);
  }
  if (processes.empty()) {
    mapped_by_.erase(event);
    if (without_descriptor_.contains(event)) {
      // A child may still have a mapping, so it can be neither used nor opened again.
      enabled_.erase(event);
    }
  }
}

void Situation::follow_for_tasks(const TestStep& step, bool is_injected) {
  using Life = Placement::Life;
  const unsigned cpu = cpu_of(step);
  const auto task = static_cast<TaskIndex>(step.amount);
  if (step.verb >= Verb::exec && step.verb <= Verb::setuid && placement_.task_on(cpu) != task) {
    switch_to(cpu, task);
  }
  if (step.verb == Verb::exec || (step.verb == Verb::exit && !placement_.has_other_threads(task)) ||
      (step.verb == Verb::exit && is_injected)) {
    for (const TestEvent& event : test_.events) {
      unmap(event.name, placement_[task].process, true);
      if (step.verb == Verb::exec && event.has("remove_on_exec")) {
        removed_.insert(event.name);
      } else if (step.verb == Verb::exec && event.has("enable_on_exec")) {
        enabled_.insert(event.name);
      }
    }
  }
  switch (step.verb) {
    case Verb::fork:
    case Verb::thread:
      placement_[task] = placement_[placement_.task_on(cpu)];
      placement_[task].process = step.verb == Verb::thread ? placement_[task].process : task;
      placement_[task].life = is_injected ? Life::forking : Life::alive;
      has_forked_ = true;
      break;
    case Verb::exit:
      placement_[task].life = is_injected ? Life::exiting : Life::exited;
      placement_.begin_switch(cpu, placement_.own_task(cpu));
      break;
    case Verb::setuid:
      placement_[task].is_privileged = false;
      break;
    case Verb::move:
      placement_[task].cgroup = step.cgroup;
      are_cgroups_unsure_ |= is_injected;
      break;
    case Verb::mkdir:
    case Verb::rmdir:
      placement_.set_cgroup(step.cgroup, step.verb == Verb::mkdir);
      are_cgroups_unsure_ |= is_injected;
      break;
    default:
      break;
  }
}

void Situation::follow(const TestStep& step, bool is_injected) {
  const unsigned cpu = cpu_of(step);
  switch (step.verb) {
    case Verb::open:
      if (!is_forbidden(step)) {
        open(*test_.find(step.event), cpu);
      }
      break;
    case Verb::munmap:
      return unmap(step.event, placement_.process_on(cpu), false);
    case Verb::dup:
      ++duplicates_[step.event];
      break;
    case Verb::close_fd:
      if (duplicates_[step.event] > 0) {
        --duplicates_[step.event];
      } else {
        without_descriptor_.insert(step.event);
      }
      break;
    case Verb::close:
      open_.erase(step.event);
      duplicates_.erase(step.event);
      mapped_by_.erase(step.event);
      redirected_.erase(step.event);
      [[fallthrough]];
    case Verb::disable:
      enabled_.erase(step.event);
      break;
    case Verb::enable:
      enabled_.insert(step.event);
      break;
    case Verb::period:
      if (is_long_period(*test_.find(step.event), step.amount)) {
        with_long_periods_.insert(step.event);
      }
      break;
    case Verb::redirect:
      redirected_.insert(step.event);
      break;
    case Verb::mmap:
      mapped_by_[step.event].insert(placement_.process_on(cpu));
      break;
    case Verb::switch_task:
      return switch_to(cpu, step.amount);
    case Verb::offline:
    case Verb::online:
      switch_to(step.amount, placement_.own_task(step.amount));
      return placement_.set_online(step.amount, step.verb == Verb::online);
    case Verb::hold:
      holding_.insert(cpu);
      break;
    case Verb::deliver:
      holding_.erase(cpu);
      break;
    case Verb::set:
      max_sample_rate_ = step.amount != 0 ? step.amount : max_sample_rate_;
      break;
    default:
      follow_for_tasks(step, is_injected);
  }
}

}  // namespace pmusim::hunt
