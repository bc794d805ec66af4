#include "harness/search/triage/timeline.h"

#include <algorithm>

#include "harness/machine/stop.h"
#include "harness/search/shrink/shrink.h"
#include "model/amd/register_map.h"
#include "model/intel/register_map.h"

namespace pmusim::causes {
namespace {

std::optional<record::Event> event_of(const record::Record& record) {
  return std::visit(
      [](const auto& typed) -> std::optional<record::Event> {
        if constexpr (requires { typed.event; }) {
          return typed.event;
        } else if constexpr (requires { typed.last_owner; }) {
          return typed.last_owner;
        }
        return std::nullopt;
      },
      record);
}

// Of the many register accesses, only these writes tell what no other record does: how PEBS records
// are laid out and where they go, and what the upper half of one of AMD's merged pairs holds.
bool is_kept(const record::Record& record) {
  using model::intel::Register;
  const auto* access = std::get_if<record::RegisterAccess>(&record);
  if (access == nullptr || access->instruction != record::RegisterAccess::Instruction::wrmsr) {
    return access == nullptr;
  }
  const std::uint32_t address = access->address;
  return Register{address} == Register::pebs_data_cfg ||
         Register{address} == Register::pebs_index ||
         (address >= model::amd::kCorePairs && address < model::amd::kL3Pairs && address % 4 == 3);
}

}  // namespace

Timeline::Timeline(const Setup& setup, const Simulation& machine)
    : machine_(machine),
      checker_(setup.facts, setup.scenario.cpu_count),
      running_(setup.scenario.cpu_count) {
  for_each_step(setup.scenario.steps,
                [this](const Step& step) { steps_[step.spelling.text.data()] = &step; });
}

const Step* Timeline::step_of(const record::Record& record) const {
  const auto* began = std::get_if<record::StepBegan>(&record);
  const auto found = steps_.find(began != nullptr ? began->text.data() : nullptr);
  return found != steps_.end() ? found->second : nullptr;
}

const Violation* Timeline::violation() const {
  return checker_.violations().empty() ? nullptr : &violation_to_keep(checker_.violations());
}

std::size_t Timeline::index_of(const Moment& moment) const {
  return std::ranges::upper_bound(items_, moment.record, {}, &Item::number) - items_.begin() - 1;
}

void Timeline::enter(unsigned cpu, record::Entry entry) {
  Call call{entry, cpu, running_[cpu]};
  if (!record::is_interrupt(entry) && call.interrupted == 0) {
    call.overtaken = std::ranges::max(running_);
  }
  running_[cpu] = calls_.size();
  calls_.push_back(call);
}

void Timeline::take(const record::Stamp& stamp, const record::Record& record) {
  ++records_;
  checker_.take(stamp, record);
  if (const auto* entered = std::get_if<record::Entered>(&record)) {
    enter(stamp.cpu, entered->entry);
  }
  const std::size_t call = running_[stamp.cpu];
  if (call != 0) {
    state_history_.note(machine_.view(), items_.size(), call);
  }
  if (is_kept(record)) {
    items_.push_back({record, records_, call, event_of(record), step_of(record)});
  }
  if (const Violation* first = violation();
      !failing_call_ && first != nullptr && first->check != Check::expect) {
    failing_call_ = call;
  }
  if (std::holds_alternative<record::Left>(record)) {
    running_[stamp.cpu] = calls_[call].interrupted;
  }
  if (failing_call_ == 0 || (failing_call_ == call && running_[stamp.cpu] != call)) {
    failing_call_ = ~std::size_t{0};
    throw Inconclusive{"the cause is known"};
  }
}

}  // namespace pmusim::causes
