#include "harness/machine/steps/workload.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/records/excess.h"
#include "model/core/selector.h"

namespace pmusim {
namespace {

constexpr std::uint64_t kKernelWorkIp = 0xffffffff82000000;
// Far more than any PEBS buffer holds.
constexpr unsigned kMostAssistsToFill = 100'000;
// Handlers whose own cycles overflow a counter keep a PMI in flight until they are throttled.
constexpr unsigned kMostPmiWaits = 100'000;
// Half of the time for which AMD's driver claims late NMIs.
constexpr std::uint64_t kMostTicksInOne = 50;
// SystemC has 64 bits of time, and driver code needs some too.
constexpr model::Cycle kLastCycle = model::Cycle{1} << 62;

// AMD's handler measures its window for late NMIs in jiffies. Those that were left out cannot all
// pass while some CPU has its interrupts off, or within the skid of its PMI.
void refuse_leap_of_jiffies(const Rig& rig, const Cpus& cpus, unsigned ticking) {
  model::Cycle due = 0;
  bool is_one_held_up = false;
  for (unsigned cpu = 0; cpu < cpus.state.cpus.size(); ++cpu) {
    due = std::max(due, cpus.state.cpus[cpu].next_tick);
    const bool awaits_pmi = rig.platform.pmis_in_flight(cpu) > 0 && !rig.platform.pmis_held(cpu);
    is_one_held_up |= cpu != ticking && (!cpus.interrupts_enabled(cpu) || awaits_pmi);
  }
  const std::uint64_t left_out = rig.setup.nanoseconds(excess(rig.now(), due)) / kTickNanoseconds;
  if (rig.setup.profile.vendor == model::Vendor::amd && is_one_held_up &&
      left_out > kMostTicksInOne) {
    throw Inconclusive{
        fmt::format("a tick would make up for {} others while another CPU awaits a PMI or has its "
                    "interrupts off",
                    left_out)};
  }
}

}  // namespace

Workload::Workload(const Rig& rig, Books& books, Cpus& cpus)
    : rig_(rig), books_(books), cpus_(cpus) {}

const model::Selector& Workload::selector_of(EventIndex event) const {
  const std::optional<model::Selector>& selector = books_.ledger.account(event).asked;
  if (!selector && books_.omissions.is_left_out(event)) {
    static constexpr model::Selector kNothing;
    return kNothing;
  }
  if (!selector) {
    throw InputError(
        rig_.event(event).spelling.place,
        fmt::format("only the driver knows what {} selects on this CPU; open it before "
                    "any step makes it count",
                    rig_.facts(event).name));
  }
  return *selector;
}

model::Work Workload::work_for(EventIndex event) const {
  const model::Selector& selector = selector_of(event);
  const perf_event_attr& attr = rig_.event(event).attributes.attr;
  const bool is_kernel_only = !selector.user && attr.exclude_user != 0 && attr.exclude_kernel == 0;
  model::Work work{.ring = is_kernel_only ? model::Ring::kernel : model::Ring::user,
                   .rate_count = 1};
  work.rates[0] = {selector.signal};
  return work;
}

// Work that makes the counter itself add at least that much, whatever its count mask and edge.
model::Work Workload::increments_of(EventIndex event, std::uint64_t increments) const {
  const model::Selector& selector = selector_of(event);
  const std::uint64_t threshold = std::max<std::uint64_t>(selector.count_mask, 1);
  model::Work work = work_for(event);
  work.cycles = increments;
  if (selector.edge) {
    work.rates[0] = {selector.signal, 2 * threshold - 1, 2};
    work.cycles = 2 * increments + 2;
  } else if (selector.count_mask != 0) {
    work.rates[0].numerator = selector.invert ? 0 : threshold;
  }
  return work;
}

model::Cycle Workload::next_tick_boundary() const {
  const std::uint64_t ticks = rig_.setup.nanoseconds(rig_.now()) / kTickNanoseconds;
  return rig_.setup.first_cycle_at((ticks + 1) * kTickNanoseconds);
}

void Workload::fire_timers(unsigned cpu) {
  for (const unsigned due : cpus_.state.timers.due_for(cpu, rig_.now())) {
    if (cpus_.interrupts_enabled(due)) {
      cpus_.interrupt(due, record::Entry::timer, rig_.driver.entries().timer);
      cpus_.take_interrupts(due);
      // Time has passed for this CPU too, and may have brought its NMI.
      cpus_.take_interrupts(cpu);
    }
  }
}

void Workload::fire_tick(unsigned cpu) {
  // A tick makes up for all that were left out, and that much time cannot fit in a PMI's skid.
  const model::Cycle overdue = excess(rig_.now(), cpus_.state.cpus[cpu].next_tick);
  if (rig_.setup.nanoseconds(overdue) > kMostTicksInOne * kTickNanoseconds) {
    wait_for_pmis({.cpu = cpu});
  }
  refuse_leap_of_jiffies(rig_, cpus_, cpu);
  cpus_.state.cpus[cpu].next_tick = next_tick_boundary();
  cpus_.interrupt(cpu, record::Entry::tick, rig_.driver.entries().tick);
  cpus_.take_interrupts(cpu);
}

void Workload::perform(Venue venue, model::Work work, Clock clock,
                       const std::function<bool()>& is_done) {
  const unsigned cpu = venue.cpu;
  const model::Cycle length = work.cycles;
  if (length > excess(kLastCycle, rig_.now())) {
    throw Inconclusive{"a run cannot last longer than 2^62 cycles"};
  }
  const bool has_user_ip = work.ring == model::Ring::user;
  work.pauses_on_event = true;
  work.passes_ring_filter = venue.is_injected;
  if (venue.is_injected && cpus_.is_in_driver(cpu)) {
    work.ring = model::Ring::kernel;
  }
  while (work.phase < length && !(is_done && is_done())) {
    if (!venue.is_injected) {
      cpus_.take_interrupts_elsewhere();
      cpus_.wait_until_free(cpu);
      cpus_.take_interrupts(cpu);
    }
    Cpus::Cpu& own = cpus_.state.cpus[cpu];
    work.cycles = length - work.phase;
    if (clock == Clock::interrupts) {
      fire_timers(cpu);
      if (own.next_tick <= rig_.now()) {
        fire_tick(cpu);
      }
      const model::Cycle next =
          std::min(own.next_tick, cpus_.state.timers.next_for(cpu, rig_.now()));
      work.cycles = std::min(work.cycles, std::max(next, rig_.now() + 1) - rig_.now());
    }
    if ((is_done && is_done()) || (!venue.is_injected && cpus_.is_in_driver(cpu))) {
      continue;
    }
    work.ip = has_user_ip ? own.user_ip : kKernelWorkIp + own.user_ip % (1U << 24);
    work.phase += cpus_.work(cpu, work, venue.is_injected);
  }
  cpus_.take_interrupts(cpu);
}

void Workload::count(Venue venue, EventIndex event, std::uint64_t occurrences) {
  model::Work work = work_for(event);
  const model::Profile& profile = rig_.setup.profile;
  // Slots come a core's width at a time.
  const std::uint64_t stride = std::max(
      1U, model::occurrences_per_cycle(
              profile, profile.core_types[rig_.setup.core_types[venue.cpu]], work.rates[0].signal));
  work.cycles = occurrences / stride + (occurrences % stride != 0 ? 1 : 0);
  perform(venue, work, Clock::ignored, {});
}

void Workload::run(Venue venue, const step::Run& run) {
  model::Work work{.cycles = run.length.cycles(rig_.setup.choices.frequency_hz)};
  for (const step::Run::Rate& rate : run.rates) {
    const model::Signal signal = selector_of(rate.event).signal;
    const auto same = std::ranges::find(work.rates.begin(), work.rates.begin() + work.rate_count,
                                        signal, &model::Rate::signal);
    work.rate_count += same == work.rates.begin() + work.rate_count ? 1 : 0;
    *same = {signal, rate.per_cycle.numerator, rate.per_cycle.denominator};
  }
  if (venue.is_injected) {
    perform(venue, work, Clock::ignored, {});
    return;
  }
  model::Cycle& next_tick = cpus_.state.cpus[venue.cpu].next_tick;
  next_tick = next_tick != 0 ? next_tick : rig_.setup.first_cycle_at(kTickNanoseconds);
  cpus_.state.timers.attend(venue.cpu);
  perform(venue, work, Clock::interrupts, {});
  cpus_.state.timers.leave(venue.cpu);
}

void Workload::tick(Venue venue) {
  const unsigned cpu = venue.cpu;
  cpus_.wait_for_window(cpu, false);
  const model::Cycle boundary = next_tick_boundary();
  cpus_.state.timers.attend(cpu);
  fire_timers(cpu);
  while (rig_.now() < boundary) {
    cpus_.idle(cpu, std::min(boundary, cpus_.state.timers.next_for(cpu, rig_.now())),
               venue.is_injected);
    cpus_.take_interrupts(cpu);
    cpus_.take_interrupts_elsewhere();
    // Another lane's IPI may stand still here, and does not go on while this one lets time pass.
    cpus_.wait_for_window(cpu, false);
    fire_timers(cpu);
  }
  cpus_.state.timers.leave(cpu);
  cpus_.wait_for_window(cpu, false);
  fire_tick(cpu);
}

Workload::Obstacle Workload::obstacle_to(Venue venue, EventIndex event, Aim aim) const {
  const Ledger::Account& account = books_.ledger.account(event);
  if (!account.is_running ||
      (account.counter->unit == model::Unit::core && account.counter->instance != venue.cpu)) {
    return Obstacle::stopped;
  }
  if (aim == Aim::fill_pebs) {
    return Obstacle::none;
  }
  const model::CounterView counter = rig_.platform.counter(*account.counter);
  if (aim == Aim::assist && (!counter.pebs_enabled || counter.pebs_armed)) {
    return counter.pebs_enabled ? Obstacle::none : Obstacle::pebs_off;
  }
  // A counter that has wrapped is a whole range from wrapping again, which no instant can hold, and
  // no PMI is that late.
  const bool has_wrapped = counter.until_wrap > model::kCounterMask / 2 + 1;
  return has_wrapped && (venue.is_injected ||
                         (rig_.facts(event).is_sampling && rig_.platform.pmis_held(venue.cpu)))
             ? Obstacle::wrapped
             : Obstacle::none;
}

std::string_view Workload::note_for(EventIndex event, Aim aim, Obstacle obstacle) {
  constexpr std::string_view kSteps[] = {"overflow", "assist", "fill-pebs"};
  constexpr std::string_view kReasons[] = {"", "its counter is stopped",
                                           "PEBS is off for its counter",
                                           "its counter has wrapped and is not re-armed yet"};
  std::string& note = notes_[{event, aim, obstacle}];
  if (note.empty()) {
    note = fmt::format("`{}: {}` was left out: {}", kSteps[static_cast<std::size_t>(aim)],
                       rig_.facts(event).name, kReasons[static_cast<std::size_t>(obstacle)]);
  }
  return note;
}

std::string_view Workload::note_if_left_out(Venue venue, const Step& step) {
  if (!step.is_any_of<step::Overflow, step::Assist>()) {
    return {};
  }
  const Aim aim = step.is_any_of<step::Overflow>() ? Aim::overflow : Aim::assist;
  const EventIndex event = *subject_of(step);
  const Obstacle obstacle = obstacle_to(venue, event, aim);
  return obstacle == Obstacle::none ? "" : note_for(event, aim, obstacle);
}

std::optional<model::CounterView> Workload::counter_for(Venue venue, EventIndex event, Aim aim) {
  if (!venue.is_injected) {
    // Another lane's IPI may have the counters stopped.
    cpus_.wait_until_free(venue.cpu);
  }
  const Obstacle obstacle = obstacle_to(venue, event, aim);
  if (obstacle == Obstacle::none) {
    return rig_.platform.counter(*books_.ledger.account(event).counter);
  }
  rig_.emit(venue.cpu, record::Note{note_for(event, aim, obstacle)});
  if (obstacle == Obstacle::stopped && !venue.is_injected) {
    books_.auditor.note_missed_step(event, venue.cpu);
  }
  return std::nullopt;
}

// An injected `overflow` stands for a counter that was about to wrap. It cannot where its length
// shows: in the rate that frequency mode works out, or in a counter that no NMI re-arms meanwhile.
void Workload::refuse_long_instant(unsigned cpu, EventIndex event, const model::Work& work) const {
  constexpr model::Cycle kLongestAtAFrequency = model::Cycle{1} << 32;
  constexpr std::uint64_t kFurthestPastWrap = std::uint64_t{1} << 46;
  bool shows = rig_.event(event).attributes.attr.freq != 0 && work.cycles > kLongestAtAFrequency;
  for (std::size_t other = 0; work.cycles >= kFurthestPastWrap && other < rig_.setup.facts.size();
       ++other) {
    const Ledger::Account& account = books_.ledger.account(other);
    if (other == event || !account.is_running || account.metric ||
        account.counter->unit != model::Unit::core || account.counter->instance != cpu) {
      continue;
    }
    const model::CounterView counter = rig_.platform.counter(*account.counter);
    const std::uint64_t room =
        counter.until_wrap > model::kCounterMask / 2 + 1 ? 0 : counter.until_wrap;
    shows |= excess(model::increments(rig_.setup.profile, counter.selector, work, work.cycles,
                                      rig_.setup.core_types[cpu]),
                    room) >= kFurthestPastWrap;
  }
  if (shows) {
    throw Inconclusive{fmt::format("`overflow: {}` would keep the driver standing for {} cycles",
                                   rig_.facts(event).name, work.cycles)};
  }
}

void Workload::overflow(Venue venue, EventIndex event) {
  if (const std::optional<model::CounterView> counter = counter_for(venue, event, Aim::overflow)) {
    const Ledger::Account& account = books_.ledger.account(event);
    const std::uint64_t before = account.overflows;
    model::Work work = increments_of(event, counter->until_wrap);
    if (venue.is_injected) {
      work.passes_ring_filter = true;
      refuse_long_instant(venue.cpu, event, work);
    }
    perform(venue, work, Clock::ignored,
            [&account, before] { return account.overflows != before; });
  }
}

bool Workload::assist(Venue venue, EventIndex event) {
  const std::optional<model::CounterView> counter = counter_for(venue, event, Aim::assist);
  if (!counter) {
    return false;
  }
  const Ledger::Account& account = books_.ledger.account(event);
  const model::CounterId id = *account.counter;
  const std::uint64_t before = account.triggers;
  if (!counter->assist_pending) {
    perform(venue, increments_of(event, counter->pebs_armed ? 1 : counter->until_wrap + 1),
            Clock::ignored, [&account, before] { return account.triggers != before; });
  }
  while (rig_.platform.counter(id).assist_pending && rig_.platform.next_event() != model::kNever) {
    cpus_.idle(venue.cpu, rig_.platform.next_event(), venue.is_injected);
  }
  cpus_.take_interrupts(venue.cpu);
  return counter->assist_pending || account.triggers != before;
}

void Workload::fill_pebs(Venue venue, const step::FillPebs& fill) {
  const Ledger::Account& account = books_.ledger.account(fill.event);
  for (unsigned assists = 0; counter_for(venue, fill.event, Aim::fill_pebs); ++assists) {
    const std::uint64_t room = rig_.platform.records_until_threshold(*account.counter).value_or(0);
    if (room == fill.room) {
      return;
    }
    if (room < fill.room) {
      throw Inconclusive{fmt::format(
          "fill-pebs cannot leave room for {} records: the buffer interrupts after {}. It holds "
          "more than one only if every PEBS event has a fixed period and a simple sample",
          fill.room, room)};
    }
    if (assists == kMostAssistsToFill || !assist(venue, fill.event)) {
      throw Inconclusive{"fill-pebs could not fill the buffer"};
    }
  }
}

void Workload::deliver_pmis(unsigned cpu) {
  rig_.platform.deliver_pmis(cpu);
  cpus_.catch_up();
  cpus_.take_interrupts(cpu);
}

void Workload::raise_other_nmi(unsigned cpu) {
  cpus_.state.cpus[cpu].has_other_nmi = true;
  rig_.platform.raise_other_nmi(cpu);
  cpus_.catch_up();
  cpus_.take_interrupts(cpu);
}

void Workload::wait_for_pmis(Venue venue) {
  for (unsigned waits = 0;
       waits < kMostPmiWaits && !rig_.platform.pmis_held(venue.cpu) &&
       rig_.platform.pmis_in_flight(venue.cpu) > 0 && rig_.platform.next_event() != model::kNever;
       ++waits) {
    cpus_.idle(venue.cpu, rig_.platform.next_event(), true);
    cpus_.take_interrupts(venue.cpu);
  }
}

}  // namespace pmusim
