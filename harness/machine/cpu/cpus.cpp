#include "harness/machine/cpu/cpus.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "harness/machine/cpu/guests.h"
#include "harness/machine/cpu/instructions.h"
#include "harness/machine/cpu/requests.h"
#include "harness/machine/cpu/trouble.h"
#include "harness/machine/events/counter_owners.h"
#include "model/core/selector.h"

namespace pmusim {
namespace {

using record::Entry;

// Draining the fullest PEBS buffer takes a tenth of this.
constexpr std::uint64_t kMostPointsPerEntry = 5'000'000;

}  // namespace

// Keeps an activation on its CPU's stack, however it ends.
class Cpus::Scope {
 public:
  Scope(Cpus& cpus, Activation& activation) : cpus_(cpus), activation_(activation) {
    activation.interrupted = std::exchange(cpus.live_[activation.cpu].top, &activation);
    ++cpus.activation_count_;
  }
  ~Scope() {
    cpus_.live_[activation_.cpu].top = activation_.interrupted;
    --cpus_.activation_count_;
    cpus_.races.note_ended(activation_);
  }
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;

 private:
  Cpus& cpus_;
  Activation& activation_;
};

Cpus::Cpus(Machine& shared)
    : machine(shared),
      state{std::vector<Cpu>(machine.setup.scenario.cpu_count),
            Timers(machine.setup.scenario.cpu_count)},
      fibers_({[this](model::Cycle deadline) { return pass_time(deadline); },
               [this] { report_deadlock(*this); }}),
      lanes_(fibers_, machine.setup.scenario.cpu_count),
      live_(machine.setup.scenario.cpu_count) {
  const model::Profile& profile = machine.setup.profile;
  if (const auto instructions = profile.generic_events[PERF_COUNT_HW_INSTRUCTIONS]) {
    driver_work_.rates[driver_work_.rate_count++] = {
        model::decode_selector(profile, model::Unit::core, *instructions).signal};
  }
  driver_work_.cycles = kSliceCycles;
}

void Cpus::abandon() {
  fibers_.abandon();
  lanes_.abandon();
  std::ranges::fill(live_, Live{});
  observations_.clear();
  interrupts.abandon();
  races.abandon();
  leeway.reset();
}

void Cpus::observe(const model::Observation& observation) {
  observations_.push_back(observation);
}

void Cpus::forget_counter_reads() {
  std::erase_if(observations_, [](const model::Observation& seen) {
    return seen.kind == model::Observation::Kind::counter_read;
  });
}

void Cpus::catch_up() {
  using Kind = model::Observation::Kind;
  for (const model::Observation& seen : observations_) {
    const Live& live = live_[seen.cpu];
    if (live.sleeper && (seen.kind == Kind::work_ended || seen.kind == Kind::nmi_latched)) {
      fibers_.rouse(*live.sleeper);
    } else if (seen.kind == Kind::nmi_latched) {
      interrupts.signal(seen.cpu);
    } else if (seen.kind == Kind::memory_fault) {
      emit_trouble(*this, seen.cpu, record::Trouble::Kind::crash,
                   machine.events.has_traces()
                       ? "BTS or a PEBS assist found its DS area or buffer unmapped"
                       : "a PEBS assist found its DS area or buffer unmapped");
    } else if (seen.kind == Kind::pebs_trigger && machine.placement.guest(seen.cpu).is_running) {
      emit_trouble(*this, seen.cpu, record::Trouble::Kind::crash,
                   "PEBS writes to the memory of a guest that has not asked for it");
    }
    if (seen.kind != Kind::work_ended) {
      attribute_observation(machine, seen,
                            live.top != nullptr ? live.top->location : CodeLocation{});
    }
  }
  observations_.clear();
}

model::Cycle Cpus::pass_time(model::Cycle deadline) {
  machine.listener->time_will_pass();
  machine.platform.advance_to(
      std::max(machine.now(), std::min(deadline, machine.platform.next_event())));
  catch_up();
  return machine.now();
}

model::Cycle Cpus::work(unsigned cpu, const model::Work& work, bool is_injected) {
  Live& live = live_[cpu];
  model::Cycle done = 0;
  if (!is_injected) {
    machine.listener->work_began(cpu, is_quiet());
  }
  live.work = &work;
  live.cycles_worked = &done;
  live.executing_until = 0;
  if (live.top == nullptr) {
    state.cpus[cpu].ring = work.ring;
  }
  const model::Cycle end = machine.now() + work.cycles;
  machine.platform.start_work(cpu, work);
  catch_up();
  while (live.work == &work && machine.platform.is_working(cpu)) {
    if (is_injected) {
      pass_time(end);
    } else {
      live.sleeper = fibers_.current();
      fibers_.sleep_until(end);
      live.sleeper.reset();
    }
  }
  if (live.work == &work) {
    end_work(cpu);
  }
  return done;
}

void Cpus::end_work(unsigned cpu) {
  Live& live = live_[cpu];
  if (live.work != nullptr) {
    *live.cycles_worked = machine.platform.cycles_worked(cpu);
    Cpu& own = state.cpus[cpu];
    own.user_ip += *live.cycles_worked;
    // nmi.c tells back-to-back NMIs by their IP, which work inside a handler must not move.
    own.ip_lead = live.top != nullptr ? own.ip_lead + *live.cycles_worked : 0;
    if (const std::uint64_t code = live.work->branches.code; code != 0) {
      machine.placement.branches_in(code) = machine.branches(cpu).end;
    }
    machine.listener->work_ended(cpu, *live.work, *live.cycles_worked);
    live.work = nullptr;
  }
  if (live.sleeper) {
    fibers_.rouse(*live.sleeper);
  }
}

void Cpus::idle(unsigned cpu, model::Cycle deadline, bool is_injected) {
  Live& live = live_[cpu];
  if (live.executing_until != 0) {
    machine.platform.halt(cpu);
    live.executing_until = 0;
  }
  if (is_injected) {
    pass_time(deadline);
  } else {
    live.sleeper = fibers_.current();
    fibers_.sleep_until(deadline);
    live.sleeper.reset();
  }
}

bool Cpus::interrupts_enabled(unsigned cpu) const {
  return live_[cpu].top == nullptr || live_[cpu].top->context.interrupts_enabled();
}

bool Cpus::is_in_call(TaskIndex task) const {
  for (const Activation* level = top(machine.placement.last_cpu(task)); level != nullptr;
       level = level->interrupted) {
    if (level->task == task) {
      return true;
    }
  }
  return false;
}

void Cpus::wait_until_free(unsigned cpu) {
  fibers_.wait_until([&] { return !is_in_driver(cpu); });
}

void Cpus::wait_for_window(unsigned cpu, bool must_be_preemptible) {
  const auto is_preemptible = [&] {
    const Placement& placement = machine.placement;
    return placement.previous_task_on(cpu) == placement.task_on(cpu) &&
           machine.driver.ask(cpu, machine.driver.entries().preemptible) != 0;
  };
  ++live_[cpu].window_waiters;
  fibers_.wait_until([&] {
    return !is_in_driver(cpu) ||
           (interrupts_enabled(cpu) && (!must_be_preemptible || is_preemptible()));
  });
  --live_[cpu].window_waiters;
}

void Cpus::wait_for_turn(const Activation& activation) {
  fibers_.wait_until([&] { return live_[activation.cpu].top == &activation; });
}

std::int64_t Cpus::call(unsigned cpu, Address function, const Arguments& arguments, Entry entry,
                        std::optional<NewEvent> opens) {
  wait_until_free(cpu);
  const std::int64_t result =
      enter(cpu, entry, function, arguments, opens, machine.placement.task_on(cpu));
  // So that nmi.c does not take NMIs on either side of a call as back to back.
  ++state.cpus[cpu].user_ip;
  state.cpus[cpu].ring = model::Ring::user;
  interrupts.take(cpu);
  return result;
}

std::int64_t Cpus::enter(unsigned cpu, Entry entry, Address function, const Arguments& arguments,
                         std::optional<NewEvent> opens, std::optional<TaskIndex> task) {
  Live& live = live_[cpu];
  end_work(cpu);
  if (machine.placement.guest(cpu).is_running) {
    exit_guest(*this, cpu);
  }
  bool is_outermost = true;
  for (const Activation* outer = live.top; outer != nullptr; outer = outer->interrupted) {
    is_outermost = is_outermost && outer->is(Entry::user_code);
  }
  const Placement& placement = machine.placement;
  machine.emit(cpu, record::Entered{entry, Placement::pid(placement.task_on(cpu)),
                                    Placement::pid(placement.previous_task_on(cpu))});
  machine.listener->entry_began(cpu, entry);

  Activation activation{Context(machine.driver.image(), function, arguments),
                        {++state.activations, entry, machine.now()},
                        cpu,
                        opens,
                        task};
  live.latest = activation.location.activation;
  activation.context.set_percpu_offset(machine.driver.percpu_offset(cpu));
  activation.context.set_interrupts_enabled(!record::is_interrupt(entry));
  {
    const Scope scope(*this, activation);
    run(activation);
  }
  if (live.top == nullptr) {
    machine.platform.halt(cpu);
    live.executing_until = 0;
    catch_up();
  }

  machine.listener->entry_ended(cpu, activation.location, is_outermost, is_quiet());
  machine.emit(cpu, record::Left{entry});
  fibers_.wake();
  return static_cast<std::int64_t>(activation.context.registers().ax);
}

std::uint64_t Cpus::points_allowed(const Activation& activation) const {
  const bool awaits_window =
      state.cpus[activation.cpu].has_interrupt || live_[activation.cpu].window_waiters > 0;
  if ((awaits_window && !activation.is(Entry::nmi)) || machine.platform.nmi_ready(activation.cpu) ||
      races.has_standing_stores()) {
    return 1;
  }
  // A trace is read as soon as it is published, because the driver may go on to free it.
  if (machine.events.has_traces() && machine.watches.is_store_pending()) {
    return 1;
  }
  return std::min({kSliceCycles / 2, machine.platform.next_event() - machine.now(),
                   point_listener->points_to_next_visit(), state.pace.points_left(),
                   lanes_.are_under_way() ? lanes_.points_to_next_visit() : model::kNever,
                   kMostPointsPerEntry - activation.location.points});
}

void Cpus::keep_executing(const Activation& activation, model::Cycle cycles) {
  Live& live = live_[activation.cpu];
  const bool is_user = activation.is(Entry::user_code);
  const model::Ring ring = is_user ? model::Ring::user : model::Ring::kernel;
  if (machine.now() + cycles > live.executing_until || ring != live.executing_in) {
    driver_work_.ring = ring;
    driver_work_.ip = is_user ? state.cpus[activation.cpu].user_ip : kKernelText;
    machine.platform.start_work(activation.cpu, driver_work_);
    live.executing_until = machine.now() + kSliceCycles;
    live.executing_in = ring;
    catch_up();
  }
}

void Cpus::spend_points(Activation& activation, std::uint64_t points) {
  if (points == 0) {
    return;
  }
  const model::Cycle cycles = state.pace.cycles_for(points);
  const model::Cycle end = machine.now() + cycles;
  // A stall can span an overflow or a record, which the listener must hear of at its own cycle.
  while (cycles > points && machine.now() < end) {
    pass_time(end);
  }
  machine.platform.advance_to(end);
  catch_up();
  point_listener->count_points(points);
  if (lanes_.are_under_way()) {
    lanes_.count_points(points);
  }
  activation.location.points += points;
  if (activation.location.points >= kMostPointsPerEntry) {
    report_hang(*this, activation.cpu,
                fmt::format("no return after {} memory accesses; is this an endless loop?",
                            kMostPointsPerEntry));
  }
}

// Returns false if the instruction has begun, so that nothing may come before it any more.
bool Cpus::visit_lanes(Activation& activation, Visit::Kind kind) {
  const bool is_access = kind == Visit::Kind::access;
  const std::optional<Context::Load> load =
      is_access ? activation.context.load_ahead() : std::nullopt;
  const bool can_split = load && load->is_unlocked_update;
  std::uint64_t loaded = 0;
  const bool splits = can_split && lanes_.hands_over_inside() &&
                      machine.driver.read(load->address, &loaded, load->size);
  const record::Activation latest = live_[activation.cpu].latest;
  lanes_.visit(activation.location.site,
               is_access ? activation.context.accesses_ahead() : std::span<const Context::Access>(),
               can_split);
  wait_for_turn(activation);
  // No interrupt splits an instruction, so if one has come, the load is yet to be made.
  if (!splits || live_[activation.cpu].latest != latest) {
    return true;
  }
  // The instruction now works on what it had loaded, and its store undoes any other CPU's.
  machine.driver.write(load->address, &loaded, load->size);
  return false;
}

void Cpus::at_point(Activation& activation, Visit::Kind kind, std::uint32_t msr) {
  if (lanes_.are_under_way() && !visit_lanes(activation, kind)) {
    return;
  }
  point_listener->visit(activation, kind, msr);
  interrupts.take(activation.cpu);
  if (live_[activation.cpu].window_waiters > 0 && activation.context.interrupts_enabled()) {
    fibers_.let_waiters_run();
  }
  wait_for_turn(activation);
}

void Cpus::extra_point(Activation& activation, Visit::Kind kind, std::uint32_t msr) {
  keep_executing(activation, 1);
  spend_points(activation, 1);
  at_point(activation, kind, msr);
}

void Cpus::run(Activation& activation) {
  while (true) {
    // The steps that preempted it are waiting for something, as a task that sleeps would.
    while (activation.task && activation.task != machine.placement.task_on(activation.cpu)) {
      switch_back(activation.cpu, *activation.task);
      wait_for_turn(activation);
    }
    keep_executing(activation, kSliceCycles / 2);
    if (inspector != nullptr) {
      inspector->resumes(activation);
    }
    if (const unsigned last = std::exchange(last_to_run_, activation.cpu); last != activation.cpu) {
      races.note_standing(live_[last].top);
    }
    races.note_resumed(activation);
    if (leeway.is_measuring()) {
      leeway.before_resume(activation);
    }
    const std::uint64_t allowed = std::max<std::uint64_t>(points_allowed(activation), 1);
    const Trap trap = activation.context.resume(allowed);
    if (leeway.is_measuring()) {
      leeway.after_resume(activation, allowed);
    }
    if (inspector != nullptr) {
      inspector->trapped(activation, trap);
    }
    machine.watches.after_store();
    races.after_store();
    activation.location.site = trap.ip;
    spend_points(activation, activation.context.points_passed());
    switch (trap.kind) {
      case Trap::Kind::returned:
        point_listener->visit_end(activation);
        wait_for_turn(activation);
        return;
      case Trap::Kind::point:
        at_point(activation, trap.is_access ? Visit::Kind::access : Visit::Kind::plain_point);
        break;
      case Trap::Kind::mark:
        point_listener->visit(activation, Visit::Kind::mark, 0);
        break;
      case Trap::Kind::store:
        machine.watches.before_store(trap.address, activation.cpu, activation.location);
        races.before_store(activation, trap.address);
        break;
      case Trap::Kind::host_call:
        if (activation.context.registers().di == PMUSIM_BEGIN_ASIDE) {
          run_aside(*this, activation);
          break;
        }
        if (orders_cpus(activation)) {
          lanes_.note_request();
        }
        answer_request(*this, activation);
        wait_for_turn(activation);
        break;
      case Trap::Kind::fault:
        report_fault(*this, activation);
      default:
        execute_instruction(*this, activation, trap.kind);
    }
  }
}

}  // namespace pmusim
