#include "harness/programs/server/instruction_stream.h"

#include <algorithm>

#include "harness/records/excess.h"
#include "model/core/selector.h"

namespace pmusim::capi {
namespace {

constexpr std::uint64_t kThousand = 1000;
constexpr std::uint64_t kRateOfOtherEvents = 10;

constexpr std::pair<unsigned, std::uint64_t> kGenericRates[] = {
    {PERF_COUNT_HW_INSTRUCTIONS, kThousand},
    {PERF_COUNT_HW_CACHE_REFERENCES, 20},
    {PERF_COUNT_HW_CACHE_MISSES, 2},
    {PERF_COUNT_HW_BRANCH_MISSES, 1},
    {PERF_COUNT_HW_STALLED_CYCLES_FRONTEND, 100},
    {PERF_COUNT_HW_STALLED_CYCLES_BACKEND, 200}};

// Of slots: retiring, bad speculation and front-end bound, which leave the rest to the back end;
// then a part of each of the four. The model works out the fourth itself.
constexpr std::array<std::uint64_t, model::kTopdownMetrics> kTopdownRates = {1000, 200, 600, 0,
                                                                             100,  100, 300, 1000};

std::optional<model::Signal> generic_signal(const model::Profile& profile, unsigned generic) {
  const std::optional<std::uint64_t> config = profile.generic_events[generic];
  return config ? std::optional(decode_selector(profile, model::Unit::core, *config).signal)
                : std::nullopt;
}

}  // namespace

InstructionStream::InstructionStream(const MachineView& machine)
    : machine_(machine),
      branches_(generic_signal(machine.setup.profile, PERF_COUNT_HW_BRANCH_INSTRUCTIONS)) {
  for (const auto& [generic, rate] : kGenericRates) {
    if (const std::optional<model::Signal> signal =
            generic_signal(machine.setup.profile, generic)) {
      rates_.push_back({*signal, rate});
    }
  }
  for (unsigned metric = 0; metric < kTopdownRates.size(); ++metric) {
    rates_.push_back({model::topdown_signal(metric), kTopdownRates[metric]});
  }
}

std::uint64_t InstructionStream::rate_of(model::Signal signal) const {
  const auto stated = std::ranges::find(rates_, signal, &Rate::signal);
  return stated != rates_.end() ? stated->in_a_thousand : kRateOfOtherEvents;
}

model::Work InstructionStream::next(unsigned cpu, std::uint64_t instructions,
                                    std::uint64_t branches) {
  const model::Profile& profile = machine_.setup.profile;
  const model::CoreType& type = profile.core_types[machine_.setup.core_types[cpu]];
  model::Work work{.cycles = instructions};
  const auto add = [&](model::Signal signal) {
    const auto end = work.rates.begin() + work.rate_count;
    if (work.rate_count < work.rates.size() && occurrences_per_cycle(profile, type, signal) == 0 &&
        std::ranges::find(work.rates.begin(), end, signal, &model::Rate::signal) == end) {
      const std::uint64_t rate = rate_of(signal);
      const std::uint64_t occurrences =
          (retired_ + instructions) * rate / kThousand - retired_ * rate / kThousand;
      work.rates[work.rate_count++] = {signal, signal == branches_ ? branches : occurrences,
                                       instructions};
    }
  };
  // Work has room for only so many events, so it has those that count, and then those that should.
  for (const bool is_running : {true, false}) {
    machine_.for_each_event_on(cpu, [&](EventIndex event) {
      const EventState& own = machine_.events[event];
      if (own.is_running != is_running || !own.asked || !machine_.facts(event).has_counter()) {
        return;
      }
      add(own.asked->signal);
      if (own.is_running) {
        add(machine_.counter(*own.counter).selector.signal);
      }
      for (unsigned metric = 0; own.metric && metric < 3; ++metric) {
        add(model::topdown_signal(metric));
      }
    });
  }
  retired_ += instructions;
  return work;
}

// With a count mask, this is only the least that it can take.
std::uint64_t InstructionStream::instructions_until(unsigned cpu, const model::Selector& selector,
                                                    std::uint64_t increments) const {
  const model::Profile& profile = machine_.setup.profile;
  const std::uint64_t per_cycle = occurrences_per_cycle(
      profile, profile.core_types[machine_.setup.core_types[cpu]], selector.signal);
  if (selector.count_mask != 0 || selector.edge) {
    return increments;
  }
  if (per_cycle != 0) {
    return (increments + per_cycle - 1) / per_cycle;
  }
  const std::uint64_t rate = std::max<std::uint64_t>(rate_of(selector.signal), 1);
  return ((retired_ * rate / kThousand + increments) * kThousand + rate - 1) / rate - retired_;
}

Outlook InstructionStream::outlook(unsigned cpu, model::Cycle interrupt) const {
  // A program that need not stop exactly ends its block of instructions first.
  constexpr std::uint64_t kLongestBlock = 128;
  const std::uint64_t until_interrupt =
      std::max<std::uint64_t>(excess(interrupt, machine_.now()), 1);
  const std::uint64_t reach = until_interrupt + kLongestBlock;
  std::uint64_t instructions = machine_.pmis_in_flight(cpu) > 0 ? 1 : reach;
  std::uint64_t branches = reach;
  for (const CounterUse& use : machine_.counters[cpu]) {
    const model::CounterView counter = machine_.counter(use.counter);
    if (!counter.running || !counter.selector.user) {
      continue;
    }
    const std::uint64_t increments =
        std::min(counter.pebs_armed ? 1 : counter.until_wrap, 16 * reach);
    if (counter.assist_pending) {
      instructions = 1;
    } else if (counter.selector.signal == branches_ && counter.selector.count_mask == 0) {
      branches = std::min(branches, increments);
    } else {
      instructions = std::min(instructions, instructions_until(cpu, counter.selector, increments));
    }
  }
  return {.now = static_cast<std::int64_t>(machine_.now()),
          .instructions = static_cast<std::int64_t>(std::min(instructions, until_interrupt)),
          .branches = static_cast<std::int64_t>(branches),
          .care = std::min(instructions, branches) < reach ? 1 : 0};
}

}  // namespace pmusim::capi
