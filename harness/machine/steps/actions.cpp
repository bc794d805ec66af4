// What each kind of step does.
#include <cerrno>

#include "harness/machine/steps/interpreter.h"
#include "harness/scenario/profile/profile_loader.h"

namespace pmusim {

std::int64_t Interpreter::perform(const Turn& turn, const step::Call& call) {
  switch (call.kind) {
    case step::Call::Kind::open: {
      const std::int64_t result = calls_.open(turn.cpu, call.event, false);
      return result < 0 ? result : calls_.ioctl(turn.cpu, {call.event, PERF_EVENT_IOC_ENABLE});
    }
    case step::Call::Kind::read:
      return calls_.read(turn.cpu, call.event);
    case step::Call::Kind::mmap:
      return calls_.mmap(turn.cpu, call.event);
    case step::Call::Kind::close:
      return calls_.close(turn.cpu, call.event);
    case step::Call::Kind::drain:
      return calls_.drain(call.event);
    default:
      return calls_.rdpmc(turn.cpu, call, turn.place());
  }
}

std::int64_t Interpreter::perform(const Turn& turn, const step::Ioctl& ioctl) {
  const std::int64_t result = calls_.ioctl(turn.cpu, ioctl);
  if (rig_.setup.scenario.uses_kernel() && calls_.is_open(ioctl.event) &&
      (ioctl.request == PERF_EVENT_IOC_SET_BPF || ioctl.request == PERF_EVENT_IOC_QUERY_BPF)) {
    // The kernel is configured without BPF, so its answer is not held against it.
    books_.omissions.note("BPF programs", "an ioctl");
    return -turn.step.returns;
  }
  return result;
}

std::int64_t Interpreter::perform(const Turn& turn, const step::Switch& to) {
  if (turn.scope.preempted != nullptr) {
    for (const auto& [cpu, task] : *turn.scope.preempted) {
      if (task == to.task && cpu != turn.cpu) {
        throw InputError(turn.place(),
                         "a task cannot migrate in the middle of its own system call");
      }
      // The task can leave only by giving way to the one whose call it has preempted.
      if (cpu != turn.cpu && books_.placement().task_on(cpu) == to.task) {
        scheduler_.switch_to(cpu, task);
      }
    }
    cpus_.wait_for_window(turn.cpu, true);
    if (cpus_.is_in_driver(turn.cpu)) {
      turn.scope.preempted->emplace(turn.cpu, books_.placement().task_on(turn.cpu));
    }
  } else {
    cpus_.wait_until_free(turn.cpu);
  }
  scheduler_.switch_to(turn.cpu, to.task);
  return 0;
}

std::int64_t Interpreter::perform(const Turn& turn, const step::Tick& tick) {
  for (std::uint64_t done = 0; done < tick.times; ++done) {
    workload_.tick(turn.venue());
  }
  return 0;
}

std::int64_t Interpreter::perform(const Turn& turn, const step::Hotplug& hotplug) {
  return scheduler_.set_online(turn.cpu, hotplug);
}

std::int64_t Interpreter::perform(const Turn& turn, const step::Set& set) {
  for (const step::Set::Entry& entry : set.entries) {
    if (entry.space == step::Set::Space::hardware) {
      set_choice(choices_, entry.setting);
      rig_.platform.set_choices(choices_);
      cpus_.catch_up();
      continue;
    }
    const pmusim_settings space =
        entry.space == step::Set::Space::sysctl ? PMUSIM_SYSCTL : PMUSIM_SYSFS;
    if (const std::int64_t result = settings_.write(turn.cpu, space, entry.setting); result < 0) {
      return result;
    }
  }
  return 0;
}

std::int64_t Interpreter::perform(const Turn& turn, const step::RecycleRmid& recycle) {
  return calls_.recycle_rmid(turn.cpu, recycle);
}

std::int64_t Interpreter::perform(const Turn& turn, const step::Count& count) {
  using Source = record::EventFacts::Source;
  for (const step::Count::Entry& entry : count.entries) {
    const std::uint64_t occurrences = entry.occurrences.cycles(choices_.frequency_hz);
    const unsigned cpu = turn.step.cpu.value_or(cpu_of(entry.event, turn.scope));
    if (rig_.facts(entry.event).source == Source::counter) {
      workload_.count({cpu, turn.venue().is_injected}, entry.event, occurrences);
      continue;
    }
    // A fault waits for the call that is under way, and a preempted one can end only in its task.
    if (const auto* preempted = turn.scope.preempted;
        preempted != nullptr && preempted->contains(cpu) && cpus_.is_in_driver(cpu)) {
      const TaskIndex faulting = books_.placement().task_on(cpu);
      scheduler_.switch_to(cpu, preempted->at(cpu));
      cpus_.wait_until_free(cpu);
      scheduler_.switch_to(cpu, faulting);
    }
    for (std::uint64_t done = 0; done < occurrences; ++done) {
      scheduler_.cause_page_fault(cpu, entry.event);
    }
  }
  return 0;
}

std::int64_t Interpreter::perform(const Turn& turn, const step::Run& run) {
  workload_.run(turn.venue(), run);
  return 0;
}

std::int64_t Interpreter::perform(const Turn& turn, const step::Overflow& overflow) {
  workload_.overflow(turn.venue(), overflow.event);
  return 0;
}

std::int64_t Interpreter::perform(const Turn& turn, const step::Assist& assist) {
  workload_.assist(turn.venue(), assist.event);
  return 0;
}

std::int64_t Interpreter::perform(const Turn& turn, const step::FillPebs& fill) {
  workload_.fill_pebs(turn.venue(), fill);
  return 0;
}

std::int64_t Interpreter::perform(const Turn& turn, const step::Pmi& pmi) {
  if (pmi.hold) {
    rig_.platform.hold_pmis(turn.cpu);
  } else {
    workload_.deliver_pmis(turn.cpu);
  }
  return 0;
}

std::int64_t Interpreter::perform(const Turn& turn, const step::OtherNmi& /*nmi*/) {
  workload_.raise_other_nmi(turn.cpu);
  return 0;
}

std::int64_t Interpreter::perform(const Turn& turn, const step::WriteRegisters& write) {
  for (const step::WriteRegisters::Entry& entry : write.entries) {
    if (!cpus_.write_msr(turn.cpu, rig_.setup.registers(entry.name).front(), entry.value, 0)) {
      return -EIO;
    }
  }
  cpus_.take_interrupts(turn.cpu);
  return 0;
}

std::int64_t Interpreter::perform(const Turn& turn, const step::Expect& expect) {
  for (unsigned cpu = 0; cpu < rig_.setup.scenario.cpu_count; ++cpu) {
    // Inside `parallel` or `do`, other CPUs are not this step's to wait for.
    if (cpu == turn.cpu || (cpus_.is_quiet() && cpus_.strands().is_alone())) {
      workload_.wait_for_pmis({cpu});
    }
  }
  for (const step::Expect::Entry& entry : expect.entries) {
    expectations_.check(turn.cpu, entry);
  }
  return 0;
}

std::int64_t Interpreter::perform(const Turn& turn, const step::Repeat& repeat) {
  Scope inner = turn.scope;
  ++inner.depth;
  for (std::uint64_t done = 0; done < repeat.times; ++done) {
    run_list(repeat.steps, inner);
  }
  return 0;
}

std::int64_t Interpreter::perform(const Turn& turn, const step::Parallel& parallel) {
  Scope inner = turn.scope;
  ++inner.depth;
  for (const step::Parallel::Lane& lane : parallel.lanes) {
    cpus_.lanes().add(lane.cpu, [this, &lane, inner] { run_list(lane.steps, inner); });
  }
  cpus_.strands().wait_until([&] { return !cpus_.lanes().are_under_way(); });
  return 0;
}

}  // namespace pmusim
