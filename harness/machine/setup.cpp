#include "harness/machine/setup.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "harness/machine/events/facts.h"
#include "harness/machine/events/optional_pmus.h"
#include "harness/machine/placement.h"
#include "harness/scenario/limits.h"
#include "harness/scenario/profile/profile_loader.h"
#include "model/platform/msr_names.h"

namespace pmusim {
namespace {

using Wide = __uint128_t;
constexpr std::uint64_t kNanosecondsPerSecond = 1'000'000'000;
constexpr std::string_view kFrequencyChoice = "frequency";

constexpr auto kKernelFeatures = std::to_array<KernelFeature>({
    {"pebs-counter-snapshots", "PEBS records carry a group's counter values (Linux 6.15)"},
    {"auto-counter-reload", "One counter's overflow can reload others"},
    {"arch-pebs", "Architectural PEBS, as on Panther Lake"},
    {"mediated-pmu", "A guest can be given the whole PMU (Linux 7.0)"},
});

Wide nanoseconds_wide(model::Cycle cycles, const model::Choices& choices) {
  return Wide{cycles} * kNanosecondsPerSecond / choices.frequency_hz;
}

model::Choices pinned_choices(std::vector<Setting> settings) {
  // Durations become cycles at the scenario's own frequency, wherever that is written.
  std::stable_partition(settings.begin(), settings.end(), [](const Setting& setting) {
    return setting.name.text == kFrequencyChoice;
  });
  model::Choices choices;
  for (const Setting& setting : settings) {
    set_choice(choices, setting);
  }
  return choices;
}

unsigned index_among(const Text& word, std::string_view what,
                     const std::vector<std::string>& names) {
  const auto found = std::ranges::find(names, word.text);
  if (found == names.end()) {
    throw InputError(word.place, unknown_word(what, word.text, names));
  }
  return found - names.begin();
}

template <typename Items>
std::vector<std::string> names_of(const Items& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const auto& item : items) {
    names.emplace_back(item.name);
  }
  return names;
}

model::Profile profile_of(const Scenario& scenario) {
  model::Profile profile = load_profile(scenario.cpu, scenario.file.parent_path());
  if (scenario.packages * scenario.dies_per_package > 1 && profile.core_types.size() > 1) {
    throw InputError(scenario.cpu.place,
                     profile.name + " is hybrid, and so has one package with one die");
  }
  if (scenario.dies_per_package > 1 && profile.vendor != model::Vendor::intel) {
    throw InputError(scenario.cpu.place, "only Intel's packages can have several dies");
  }
  model::spread_over(profile, scenario.cpu_count, scenario.packages, scenario.dies_per_package);
  return profile;
}

std::vector<unsigned> core_types_of(const Scenario& scenario, const model::Profile& profile) {
  if (scenario.cpu_count > profile.max_cpus) {
    throw InputError(scenario.cpu.place, fmt::format("{} has at most {} CPUs, not {}", profile.name,
                                                     profile.max_cpus, scenario.cpu_count));
  }
  std::vector<unsigned> types;
  for (const Text& type : scenario.core_types) {
    types.push_back(index_among(type, "core type", names_of(profile.core_types)));
  }
  types.resize(scenario.cpu_count);
  return types;
}

void check_software_count(const Event& event, std::uint64_t occurrences, const Place& place) {
  // Each page fault is a call into the driver.
  constexpr std::uint64_t kMostPageFaults = 100'000'000;
  const std::uint64_t config = event.attributes.attr.config;
  if (!is_breakpoint(event) && config != PERF_COUNT_SW_PAGE_FAULTS &&
      config != PERF_COUNT_SW_PAGE_FAULTS_MIN && config != PERF_COUNT_SW_PAGE_FAULTS_MAJ) {
    throw InputError(place,
                     fmt::format("`count` can cause page faults, but not {}; use `run` or `switch`",
                                 event.spelling.text));
  }
  if (occurrences > kMostPageFaults) {
    throw InputError(place, fmt::format("`count` can cause at most {} {}", kMostPageFaults,
                                        is_breakpoint(event) ? "accesses" : "page faults"));
  }
}

void check_driver_keys(const Scenario& scenario) {
  if (scenario.driver.text == "linux" && !scenario.options.empty()) {
    throw InputError(scenario.options.front().name.place, "the linux driver has no options");
  }
  for (const Event& event : scenario.events) {
    if (event.cgroup && !scenario.uses_kernel()) {
      throw InputError(event.spelling.place, "only Linux has cgroups");
    }
  }
  if (scenario.uses_kernel() && !scenario.cflags.empty()) {
    throw InputError(scenario.cflags.front().place,
                     "a kernel is compiled with its own flags; 'cflags' is for a driver in C");
  }
  if (!scenario.uses_kernel() && (scenario.kernel || !scenario.patches.empty())) {
    throw InputError((scenario.kernel ? *scenario.kernel : scenario.patches.front()).place,
                     fmt::format("the driver {} is built from no kernel", scenario.driver.text));
  }
}

}  // namespace

Setup::Setup(Scenario written)
    : scenario(std::move(written)),
      profile(profile_of(scenario)),
      choices(pinned_choices(scenario.hardware)),
      core_types(core_types_of(scenario, profile)),
      facts(facts_of(scenario.events, profile)),
      optional_drivers(scenario, profile),
      strict(allowances_named(scenario.strict) | strict_everywhere()) {
  check_driver_keys(scenario);
  choices.pebs_has_made_up_values = scenario.uses_kernel();
  std::uint64_t ring_pages = 0;
  for (Event& event : scenario.events) {
    choose_buffers(event, facts[&event - scenario.events.data()]);
    ring_pages += ring_data_pages(event) + event.aux_pages.value_or(0);
    kAllRingPagesLimit.enforce(ring_pages, event.spelling.place);
    event.start = scenario.has_driver() ? event.start : Event::Start::closed;
  }
  for (const Text& need : scenario.needs) {
    index_among(need, "feature", names_of(kKernelFeatures));
  }
  for_each_step(scenario.steps, [this](const Step& step) { check(step); });
  add_watchdogs();
  add_copies();
  std::ranges::sort(injections, {}, &Injection::id);
  std::ranges::copy_if(injections, std::back_inserter(anywheres), [](const Injection* injection) {
    return injection->at.kind == Anchor::Kind::anywhere;
  });
  if (scenario.schedule && scenario.schedule->schedule.points.size() != anywheres.size()) {
    throw InputError(scenario.schedule->image.place,
                     fmt::format("the schedule needs one point for each `anywhere`: {}, not {}",
                                 anywheres.size(), scenario.schedule->schedule.points.size()));
  }
}

Event Setup::inherited(EventIndex event, TaskIndex task, std::optional<EventIndex> leader) const {
  Event copy = scenario.events[event];
  copy.name += '@' + (task < scenario.tasks.size() ? scenario.tasks[task]
                                                   : std::to_string(Placement::pid(task)));
  copy.task = task;
  copy.parent = event;
  copy.leader = leader;
  copy.start = Event::Start::closed;
  return copy;
}

// By Documentation/admin-guide/lockup-watchdogs.rst, it overflows after watchdog_thresh seconds.
void Setup::add_watchdogs() {
  constexpr std::uint64_t kSecondsOfWatchdog = 10;
  if (!scenario.watchdog) {
    return;
  }
  first_watchdog_ = scenario.events.size();
  kEventLimit.enforce(first_watchdog_ + scenario.cpu_count, *scenario.watchdog);
  for (unsigned cpu = 0; cpu < scenario.cpu_count; ++cpu) {
    Event& event = scenario.events.emplace_back(Event{.name = fmt::format("watchdog/{}", cpu),
                                                      .spelling = {"cycles:D", *scenario.watchdog},
                                                      .cpu = cpu,
                                                      .start = Event::Start::closed,
                                                      .ring_pages = 0,
                                                      .is_watchdog = true});
    perf_event_attr& attr = event.attributes.attr;
    attr.type = PERF_TYPE_HARDWARE;
    attr.config = PERF_COUNT_HW_CPU_CYCLES;
    attr.pinned = 1;
    attr.sample_period = kSecondsOfWatchdog * choices.frequency_hz;
  }
  facts = facts_of(scenario.events, profile);
}

std::optional<EventIndex> Setup::watchdog_of(unsigned cpu) const {
  return scenario.watchdog ? std::optional<EventIndex>(first_watchdog_ + cpu) : std::nullopt;
}

void Setup::add_copies() {
  std::vector<Event>& events = scenario.events;
  const std::size_t written = events.size();
  for (const TaskIndex task : forked_tasks) {
    for (std::size_t index = 0; index < written; ++index) {
      const std::optional<EventIndex> leader = events[index].leader;
      if (events[index].task) {
        kEventLimit.enforce(events.size() + 1, events[index].spelling.place);
        copies[{index, task}] = events.size();
        const auto own_leader = leader ? copies.find({*leader, task}) : copies.end();
        events.push_back(inherited(
            index, task,
            own_leader != copies.end() ? std::optional(own_leader->second) : std::nullopt));
      }
    }
  }
  if (!copies.empty()) {
    facts = facts_of(events, profile);
  }
}

void Setup::check_process_step(const Step& step) {
  const auto* call = std::get_if<step::Call>(&step.action);
  if (!scenario.uses_kernel() &&
      (step.is_any_of<step::Process, step::Cgroups, step::Prctl, step::Vm>() ||
       (call != nullptr && call->kind >= step::Call::Kind::munmap))) {
    throw InputError(step.spelling.place, fmt::format("this step needs Linux, and the driver is {}",
                                                      scenario.driver.text));
  }
  if (const auto* process = std::get_if<step::Process>(&step.action);
      process != nullptr && process->makes_task()) {
    forked_tasks.insert(process->task);
  } else if (const auto* change = std::get_if<step::Cgroups>(&step.action);
             change != nullptr && change->kind == step::Cgroups::Kind::mkdir) {
    made_cgroups.insert(change->cgroup);
  }
}

unsigned Setup::anywhere_index(const Injection& injection) const {
  return std::ranges::lower_bound(anywheres, injection.id, {}, &Injection::id) - anywheres.begin();
}

void Setup::check(const Step& step) {
  check_step(step);
  check_process_step(step);
  check_probes(step);
}

void Setup::check_step(const Step& step) {
  const auto require_source = [&](EventIndex event, bool is_met, std::string_view need) {
    if (!is_met) {
      throw InputError(step.spelling.place, fmt::format("{} is not {}", facts[event].name, need));
    }
  };
  const auto require_counter = [&](EventIndex event) {
    require_source(event, facts[event].is_hardware(), "a hardware event");
  };
  const auto require_precise = [&](EventIndex event) {
    require_source(event, !facts[event].is_ibs(),
                   "a PEBS event: " + profile.name + " has no PEBS, and gives it to IBS");
    require_source(event, facts[event].precise_level > 0 && facts[event].is_sampling,
                   "a PEBS event; give it a period and a p modifier");
  };

  for (const Injection& injection : step.during) {
    injections.push_back(&injection);
    if (injection.at.kind == Anchor::Kind::rdmsr || injection.at.kind == Anchor::Kind::wrmsr) {
      look_up_register(injection.at.operand);
    }
  }
  if (const auto* write = std::get_if<step::WriteRegisters>(&step.action)) {
    for (const auto& entry : write->entries) {
      look_up_register(entry.name);
    }
  } else if (const auto* expect = std::get_if<step::Expect>(&step.action)) {
    for (const auto& entry : expect->entries) {
      if (entry.subject == step::Expect::Subject::msr) {
        look_up_register(entry.detail);
      }
    }
  } else if (const auto* set = std::get_if<step::Set>(&step.action)) {
    for (const auto& entry : set->entries) {
      model::Choices changed = choices;
      if (entry.space == step::Set::Space::hardware) {
        set_choice(changed, entry.setting);
      }
      if (changed.frequency_hz != choices.frequency_hz) {
        throw InputError(entry.setting.name.place, "the frequency cannot change during a run");
      }
      if (changed.has_fred != choices.has_fred) {
        throw InputError(entry.setting.name.place, "the kernel chooses this once, at its boot");
      }
    }
  } else if (const auto* count = std::get_if<step::Count>(&step.action)) {
    for (const auto& entry : count->entries) {
      require_source(
          entry.event, facts[entry.event].source != record::EventFacts::Source::free_running,
          "an event that `count` can cause; it follows the time that `run` and `tick` let pass");
      if (!facts[entry.event].counts_work()) {
        check_software_count(scenario.events[entry.event],
                             entry.occurrences.cycles(choices.frequency_hz), step.spelling.place);
      }
    }
  } else if (const auto* run = std::get_if<step::Run>(&step.action)) {
    kTickLimit.enforce(
        nanoseconds_wide(run->length.cycles(choices.frequency_hz), choices) / kTickNanoseconds,
        step.spelling.place);
    for (const auto& rate : run->rates) {
      require_source(rate.event, facts[rate.event].counts_work(), "a hardware event");
    }
  } else if (const auto* overflow = std::get_if<step::Overflow>(&step.action)) {
    require_counter(overflow->event);
    require_source(overflow->event, !facts[overflow->event].is_rdt,
                   "on a counter that overflows; use `count`");
  } else if (const auto* assist = std::get_if<step::Assist>(&step.action)) {
    require_precise(assist->event);
  } else if (const auto* fill = std::get_if<step::FillPebs>(&step.action)) {
    require_precise(fill->event);
  } else if (step.is_any_of<step::RecycleRmid>() && scenario.uses_kernel()) {
    throw InputError(step.spelling.place,
                     fmt::format("the {} driver does not recycle RMIDs", scenario.driver.text));
  }
}

void Setup::check_probes(const Step& step) {
  const auto* probe = std::get_if<step::Probe>(&step.action);
  const auto* expect = std::get_if<step::Expect>(&step.action);
  if (probe != nullptr && probe->kind == step::Probe::Kind::rdmsr) {
    look_up_register(probe->entries.front().name);
  }
  const bool uses_scratch =
      (probe != nullptr && probe->kind == step::Probe::Kind::poke) ||
      (expect != nullptr && std::ranges::count(expect->entries, step::Expect::Subject::memory,
                                               &step::Expect::Entry::subject) != 0);
  if (uses_scratch && scenario.has_driver()) {
    throw InputError(step.spelling.place, "only `driver: none` has scratch memory");
  }
}

void Setup::look_up_register(const Text& name) {
  if (registers_.contains(name.text)) {
    return;
  }
  std::vector<std::uint32_t> addresses = model::msr_addresses(profile, name.text);
  if (addresses.empty()) {
    throw InputError(name.place,
                     unknown_word("register", name.text, names_of(model::all_msrs(profile))));
  }
  registers_[name.text] = std::move(addresses);
}

const std::vector<std::uint32_t>& Setup::registers(const Text& name) const {
  return registers_.at(name.text);
}

std::uint64_t Setup::nanoseconds(model::Cycle cycles) const {
  return nanoseconds_wide(cycles, choices);
}

model::Cycle Setup::first_cycle_at(std::uint64_t time_ns) const {
  if (time_ns == model::kNever) {
    return model::kNever;
  }
  const Wide cycle =
      (Wide{time_ns} * choices.frequency_hz + kNanosecondsPerSecond - 1) / kNanosecondsPerSecond;
  return std::min<Wide>(cycle, model::kNever);
}

void for_each_step(std::span<const Step> steps, const std::function<void(const Step&)>& visit) {
  for (const Step& step : steps) {
    visit(step);
    for (const Injection& injection : step.during) {
      for_each_step(injection.steps, visit);
    }
    if (const auto* repeat = std::get_if<step::Repeat>(&step.action)) {
      for_each_step(repeat->steps, visit);
    } else if (const auto* parallel = std::get_if<step::Parallel>(&step.action)) {
      for (const auto& lane : parallel->lanes) {
        for_each_step(lane.steps, visit);
      }
    }
  }
}

std::span<const KernelFeature> kernel_features() {
  return kKernelFeatures;
}

}  // namespace pmusim
