#include "harness/machine/cpu/cpus.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "model/core/selector.h"

namespace pmusim {
namespace {

using record::Entry;

// Draining the fullest PEBS buffer takes a tenth of this.
constexpr std::uint64_t kMostPointsPerEntry = 5'000'000;

std::vector<EventIndex> crowded_out_on(const Books& books, unsigned cpu) {
  std::vector<EventIndex> events;
  books.demand.for_each_event_on(cpu, [&](EventIndex event) {
    if (books.ledger.account(event).counter && books.ledger.status_of(event).crowded_out != 0) {
      events.push_back(event);
    }
  });
  return events;
}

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
  }
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;

 private:
  Cpus& cpus_;
  Activation& activation_;
};

Cpus::Cpus(const Rig& rig, Books& books)
    : state{std::vector<Cpu>(rig.setup.scenario.cpu_count), Timers(rig.setup.scenario.cpu_count)},
      rig_(rig),
      books_(books),
      strands_(
          {[this](model::Cycle deadline) { return pass_time(deadline); }, [this] { deadlock(); }}),
      lanes_(strands_, rig.setup.scenario.cpu_count),
      live_(rig.setup.scenario.cpu_count) {
  const model::Profile& profile = rig.setup.profile;
  if (const auto instructions = profile.generic_events[PERF_COUNT_HW_INSTRUCTIONS]) {
    driver_work_.rates[driver_work_.rate_count++] = {
        model::decode_selector(profile, model::Unit::core, *instructions).signal};
  }
  driver_work_.cycles = kSliceCycles;
}

void Cpus::abandon() {
  strands_.abandon();
  lanes_.abandon();
  std::ranges::fill(live_, Live{});
  observations_.clear();
  signalled_.clear();
}

void Cpus::observe(const model::Observation& observation) {
  observations_.push_back(observation);
}

void Cpus::catch_up() {
  using Kind = model::Observation::Kind;
  for (const model::Observation& seen : observations_) {
    const Live& live = live_[seen.cpu];
    if (live.sleeper && (seen.kind == Kind::work_ended || seen.kind == Kind::nmi_latched)) {
      strands_.rouse(*live.sleeper);
    } else if (seen.kind == Kind::nmi_latched) {
      signalled_.push_back(seen.cpu);
    } else if (seen.kind == Kind::memory_fault) {
      emit_trouble(seen.cpu, record::Trouble::Kind::crash,
                   "a PEBS assist found its DS area or buffer unmapped");
    }
    if (seen.kind != Kind::work_ended) {
      books_.ledger.observe(seen, live.top != nullptr ? live.top->whereabouts : Whereabouts{});
    }
  }
  observations_.clear();
}

model::Cycle Cpus::pass_time(model::Cycle deadline) {
  rig_.platform.advance_to(std::max(rig_.now(), std::min(deadline, rig_.platform.next_event())));
  catch_up();
  return rig_.now();
}

model::Cycle Cpus::work(unsigned cpu, const model::Work& work, bool is_injected) {
  Live& live = live_[cpu];
  model::Cycle done = 0;
  if (!is_injected) {
    books_.auditor.begin_work(cpu, is_quiet());
  }
  live.work = &work;
  live.cycles_worked = &done;
  live.executing_until = 0;
  if (live.top == nullptr) {
    state.cpus[cpu].ring = work.ring;
  }
  const model::Cycle end = rig_.now() + work.cycles;
  rig_.platform.start_work(cpu, work);
  catch_up();
  while (live.work == &work && rig_.platform.is_working(cpu)) {
    if (is_injected) {
      pass_time(end);
    } else {
      live.sleeper = strands_.current();
      strands_.sleep_until(end);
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
    *live.cycles_worked = rig_.platform.cycles_worked(cpu);
    Cpu& own = state.cpus[cpu];
    own.user_ip += *live.cycles_worked;
    // nmi.c tells back-to-back NMIs by their IP, which work inside a handler must not move.
    own.ip_lead = live.top != nullptr ? own.ip_lead + *live.cycles_worked : 0;
    books_.auditor.end_work(cpu, *live.work, *live.cycles_worked);
    live.work = nullptr;
  }
  if (live.sleeper) {
    strands_.rouse(*live.sleeper);
  }
}

void Cpus::idle(unsigned cpu, model::Cycle deadline, bool is_injected) {
  Live& live = live_[cpu];
  if (live.executing_until != 0) {
    rig_.platform.halt(cpu);
    live.executing_until = 0;
  }
  if (is_injected) {
    pass_time(deadline);
  } else {
    live.sleeper = strands_.current();
    strands_.sleep_until(deadline);
    live.sleeper.reset();
  }
}

bool Cpus::interrupts_enabled(unsigned cpu) const {
  return live_[cpu].top == nullptr || live_[cpu].top->context.interrupts_enabled();
}

void Cpus::wait_until_free(unsigned cpu) {
  strands_.wait_until([&] { return !is_in_driver(cpu); });
}

void Cpus::wait_for_window(unsigned cpu, bool must_be_preemptible) {
  const auto is_preemptible = [&] {
    const Placement& placement = books_.placement();
    return placement.previous_task_on(cpu) == placement.task_on(cpu) &&
           rig_.driver.ask(cpu, rig_.driver.entries().preemptible) != 0;
  };
  ++live_[cpu].window_waiters;
  strands_.wait_until([&] {
    return !is_in_driver(cpu) ||
           (interrupts_enabled(cpu) && (!must_be_preemptible || is_preemptible()));
  });
  --live_[cpu].window_waiters;
}

void Cpus::wait_for_turn(const Activation& activation) {
  strands_.wait_until([&] { return live_[activation.cpu].top == &activation; });
}

std::int64_t Cpus::call(unsigned cpu, Address function, const Arguments& arguments, Entry entry) {
  wait_until_free(cpu);
  const std::int64_t result = enter(cpu, entry, function, arguments);
  // So that nmi.c does not take NMIs on either side of a call as back to back.
  ++state.cpus[cpu].user_ip;
  state.cpus[cpu].ring = model::Ring::user;
  take_interrupts(cpu);
  return result;
}

std::int64_t Cpus::enter(unsigned cpu, Entry entry, Address function, const Arguments& arguments) {
  Live& live = live_[cpu];
  end_work(cpu);
  bool can_reschedule = entry != Entry::nmi && entry != Entry::user_code;
  for (const Activation* outer = live.top; outer != nullptr; outer = outer->interrupted) {
    can_reschedule = can_reschedule && outer->is(Entry::user_code);
  }
  const model::Cycle since = rig_.now();
  const Placement& placement = books_.placement();
  rig_.emit(cpu, record::Entered{entry, Placement::pid(placement.task_on(cpu)),
                                 Placement::pid(placement.previous_task_on(cpu))});
  // An interrupt or a switch can bring events that were not there when the call below it began.
  if (entry != Entry::nmi && entry != Entry::user_code) {
    books_.auditor.begin_entry(cpu);
  }

  Activation activation{
      Context(rig_.driver.image(), function, arguments), {++state.activations, entry, since}, cpu};
  activation.context.set_percpu_offset(rig_.driver.percpu_offset(cpu));
  activation.context.set_interrupts_enabled(!record::is_interrupt(entry));
  {
    const Scope scope(*this, activation);
    run(activation);
  }
  if (live.top == nullptr) {
    rig_.platform.halt(cpu);
    live.executing_until = 0;
    catch_up();
  }

  if (can_reschedule) {
    books_.auditor.end_entry(cpu, since, is_quiet());
  } else if (entry == Entry::nmi || entry == Entry::timer) {
    books_.auditor.note_throttling(cpu);
  }
  // The next rotation may bring them back before the call below returns.
  if (!can_reschedule && entry == Entry::timer) {
    books_.auditor.note_stops(crowded_out_on(books_, cpu), cpu, since);
  }
  rig_.emit(cpu, record::Left{entry});
  strands_.wake();
  return static_cast<std::int64_t>(activation.context.registers().ax);
}

std::uint64_t Cpus::points_allowed(const Activation& activation) const {
  const bool awaits_window =
      state.cpus[activation.cpu].has_interrupt || live_[activation.cpu].window_waiters > 0;
  if ((awaits_window && !activation.is(Entry::nmi)) || rig_.platform.nmi_ready(activation.cpu)) {
    return 1;
  }
  return std::min({kSliceCycles / 2, rig_.platform.next_event() - rig_.now(),
                   listener_->points_to_next_visit(),
                   lanes_.are_under_way() ? lanes_.points_to_next_visit() : model::kNever,
                   kMostPointsPerEntry - activation.points});
}

void Cpus::keep_executing(const Activation& activation, model::Cycle cycles) {
  Live& live = live_[activation.cpu];
  const bool is_user = activation.is(Entry::user_code);
  const model::Ring ring = is_user ? model::Ring::user : model::Ring::kernel;
  if (rig_.now() + cycles > live.executing_until || ring != live.executing_in) {
    driver_work_.ring = ring;
    driver_work_.ip = is_user ? state.cpus[activation.cpu].user_ip : kKernelText;
    rig_.platform.start_work(activation.cpu, driver_work_);
    live.executing_until = rig_.now() + kSliceCycles;
    live.executing_in = ring;
    catch_up();
  }
}

void Cpus::spend_points(Activation& activation, std::uint64_t points) {
  if (points == 0) {
    return;
  }
  rig_.platform.advance_to(rig_.now() + points);
  catch_up();
  listener_->count_points(points);
  if (lanes_.are_under_way()) {
    lanes_.count_points(points);
  }
  activation.points += points;
  if (activation.points >= kMostPointsPerEntry) {
    hang(activation.cpu, fmt::format("no return after {} memory accesses; is this an endless loop?",
                                     kMostPointsPerEntry));
  }
}

void Cpus::visit_as_lane(const Activation& activation, Visit::Kind kind) {
  if (kind == Visit::Kind::access) {
    lanes_.visit(activation.whereabouts.site, activation.context.accesses_ahead());
  } else {
    lanes_.visit(activation.whereabouts.site, {});
  }
  wait_for_turn(activation);
}

void Cpus::at_point(Activation& activation, Visit::Kind kind, std::uint32_t msr) {
  if (lanes_.are_under_way()) {
    visit_as_lane(activation, kind);
  }
  listener_->visit(activation, kind, msr);
  take_interrupts(activation.cpu);
  if (live_[activation.cpu].window_waiters > 0 && activation.context.interrupts_enabled()) {
    strands_.let_waiters_run();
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
    keep_executing(activation, kSliceCycles / 2);
    if (inspector != nullptr) {
      inspector->resumes(activation);
    }
    const Trap trap = activation.context.resume(points_allowed(activation));
    if (inspector != nullptr) {
      inspector->trapped(activation, trap);
    }
    books_.watches.after_store();
    activation.whereabouts.site = trap.ip;
    spend_points(activation, activation.context.points_passed());
    Registers& registers = activation.context.registers();
    switch (trap.kind) {
      case Trap::Kind::returned:
        listener_->visit_end(activation);
        wait_for_turn(activation);
        return;
      case Trap::Kind::point:
        at_point(activation, trap.is_access ? Visit::Kind::access : Visit::Kind::plain_point);
        break;
      case Trap::Kind::mark:
        listener_->visit(activation, Visit::Kind::mark, 0);
        break;
      case Trap::Kind::store:
        books_.watches.before_store(trap.address, activation.cpu, activation.whereabouts);
        break;
      case Trap::Kind::host_call:
        if (registers.di == PMUSIM_BEGIN_ASIDE) {
          run_aside(activation);
          break;
        }
        lanes_.note_request();
        registers.ax = answer(activation, static_cast<pmusim_request>(registers.di),
                              {registers.si, registers.dx, registers.cx, registers.r8});
        wait_for_turn(activation);
        break;
      case Trap::Kind::fault:
        fault(activation);
      default:
        carry_out(activation, trap.kind);
    }
  }
}

}  // namespace pmusim
