#include "harness/oracle/branches.h"

#include <algorithm>

#include "harness/records/excess.h"

namespace pmusim {

void Branches::begin_work(unsigned cpu) {
  if (!machine_.events.has_branch_stacks()) {
    return;
  }
  state.of_cpus.resize(machine_.setup.scenario.cpu_count);
  state.of_stacks.resize(machine_.events.size());
  const std::uint64_t next = machine_.placement[machine_.placement.task_on(cpu)].branches;
  const auto go_on = [&](std::optional<std::uint64_t>& since, bool is_recorded) {
    since = is_recorded ? std::optional(since.value_or(next)) : std::nullopt;
  };
  const bool may_be_frozen = machine_.awaits_pmi(cpu);
  go_on(state.of_cpus[cpu], !may_be_frozen);
  for (const EventIndex event : machine_.events.of_task(machine_.placement.task_on(cpu))) {
    go_on(state.of_stacks[event],
          !may_be_frozen && machine_.events[event].is_running && wanted_.is_surely_on(event));
  }
}

void Branches::end_injected_work(unsigned cpu) {
  forget_latest(cpu);
  forget_call_stacks();
}

void Branches::note_stopped_events(unsigned cpu) {
  if (state.of_stacks.empty()) {
    return;
  }
  for (const EventIndex event : machine_.events.of_task(machine_.placement.task_on(cpu))) {
    if (event < state.of_stacks.size() && !machine_.events[event].is_running) {
      state.of_stacks[event].reset();
    }
  }
}

void Branches::forget_latest(unsigned cpu) {
  if (cpu < state.of_cpus.size()) {
    state.of_cpus[cpu].reset();
  }
}

// Only the latest round of the stream and its first branches have calls that have not returned.
void Branches::add_open_calls(const model::BranchTrail& trail, std::uint64_t since) {
  using Stream = model::BranchStream;
  const std::uint64_t outermost = std::min(trail.end, Stream::kOutermostCalls);
  const std::uint64_t round = trail.end - (trail.end - outermost) % Stream::kRound;
  for (const auto& [first, end] : {std::pair{std::uint64_t{0}, outermost}, {round, trail.end}}) {
    for (std::uint64_t number = std::max(first, since); number < end; ++number) {
      const model::Branch branch = trail.stream.numbered(number);
      if (branch.is_call()) {
        due_.insert(due_.begin(), branch);
      } else if (branch.kind == model::BranchKind::ret && !due_.empty()) {
        due_.erase(due_.begin());
      }
    }
  }
}

// perf_event_open(2) lets sample_max_stack bound a sample's frames, and Linux its branches too.
std::span<const model::Branch> Branches::due_for(EventIndex event, unsigned cpu) {
  const std::span<const model::Branch> recorded = recorded_for(event, cpu);
  const std::size_t most = machine_.attr(event).sample_max_stack;
  return most != 0 && most < recorded.size() ? recorded.first(most) : recorded;
}

std::span<const model::Branch> Branches::recorded_for(EventIndex event, unsigned cpu) {
  const record::BranchFilter filter = machine_.facts(event).branches;
  due_.clear();
  if (!filter.has(PERF_SAMPLE_BRANCH_USER) || filter.has(PERF_SAMPLE_BRANCH_IN_TX) ||
      cpu >= state.of_cpus.size() || !state.of_cpus[cpu]) {
    return due_;
  }
  const model::BranchTrail trail = machine_.branches(cpu);
  const std::span<const model::Branch> real = trail.stream.real;
  if (trail.ring != model::Ring::user) {
    return due_;
  }
  if (filter.is_call_stack()) {
    // Any other kind of branch would stay on the stack, and be taken off by a return.
    constexpr std::uint64_t kOthers = PERF_SAMPLE_BRANCH_KERNEL | PERF_SAMPLE_BRANCH_ANY |
                                      PERF_SAMPLE_BRANCH_COND | PERF_SAMPLE_BRANCH_IND_JUMP;
    if (!filter.has(kOthers) && event < state.of_stacks.size() && state.of_stacks[event]) {
      add_open_calls(trail, *state.of_stacks[event]);
    }
    return due_;
  }
  // The hardware may record all kinds and leave the choice to the driver, so only these are sure.
  const std::uint64_t sure = real.empty() ? excess(trail.end, *state.of_cpus[cpu]) : real.size();
  for (std::uint64_t age = 1; age <= std::min<std::uint64_t>(sure, trail.depth); ++age) {
    const model::Branch branch =
        real.empty() ? trail.stream.numbered(trail.end - age) : real[real.size() - age];
    if (filter.takes(branch.kind)) {
      due_.push_back(branch);
    }
  }
  return due_;
}

}  // namespace pmusim
