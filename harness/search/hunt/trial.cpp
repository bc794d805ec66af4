#include "harness/search/hunt/trial.h"

#include "harness/machine/stop.h"
#include "harness/scenario/scenario_reader.h"

namespace pmusim::hunt {

void Trial::Meter::cut_short(std::string reason) {
  has_cut_short = true;
  throw Inconclusive{std::move(reason)};
}

void Trial::Meter::take(const record::Stamp& stamp, const record::Record& record) {
  // A storm goes on until it is throttled or `no-hang` ends it.
  constexpr std::uint64_t kStorm = 500;
  constexpr std::uint64_t kLongestStorm = 5'000'000;
  ++used;
  // A misuse can depend on the schedule, which the generator does not know.
  misuse.take(stamp, record);
  if (!misuse.reason().empty() && !has_cut_short) {
    cut_short(std::string(misuse.reason()));
  }
  if (std::holds_alternative<record::Worked>(record) ||
      std::holds_alternative<record::StepBegan>(record)) {
    interrupts_in_a_row = 0;
  }
  const auto* entered = std::get_if<record::Entered>(&record);
  interrupts_in_a_row += entered != nullptr && entered->entry == record::Entry::nmi ? 1 : 0;
  if (entered == nullptr && !std::holds_alternative<record::Happened>(record)) {
    return;
  }
  if (used > limit && (interrupts_in_a_row < kStorm || used > kLongestStorm)) {
    cut_short("the run was too long for a hunt");
  }
}

Trial::Trial(const Node& document, const Stand& stand, std::uint64_t effort_limit,
             record::Sink* observer)
    : setup_(read_scenario(document, {})),
      machine_(setup_, stand.driver, stand.platform, false),
      referee_(setup_),
      meter_(setup_.scenario),
      meter_at_branch_(meter_) {
  meter_.limit = effort_limit;
  std::vector<record::Sink*> sinks = {&referee_, &meter_};
  if (observer != nullptr) {
    sinks.push_back(observer);
  }
  machine_.set_sinks(sinks);
}

void Trial::branch_at(std::size_t stage, const Schedule& schedule) {
  machine_.follow(schedule);
  machine_.run_until(stage);
  machine_.push_checkpoint();
  referee_at_branch_ = referee_;
  meter_at_branch_ = meter_;
  meter_at_branch_.used = 0;
}

Ending Trial::run(const Schedule& schedule, Scout* scout, std::optional<std::size_t> end_stage) {
  if (referee_at_branch_) {
    machine_.return_to_checkpoint();
    referee_ = *referee_at_branch_;
    meter_ = meter_at_branch_;
  }
  machine_.set_scout(scout);
  machine_.follow(schedule);
  machine_.run_until(end_stage.value_or(machine_.stage_count()));
  Ending ending{.violations = referee_.violations(), .effort = meter_.used};
  // Nothing could replay a failure whose run has no end.
  if (!ending.violations.empty() && !meter_.has_cut_short) {
    const Violation& first = ending.violations.front();
    ending.kind = first.check == Check::expect ? Ending::Kind::refused : Ending::Kind::failed;
    ending.reason = first.message;
  } else if (const std::optional<std::string> reason = machine_.why_inconclusive()) {
    ending.kind = machine_.ended_early() ? Ending::Kind::inconclusive : Ending::Kind::unreached;
    ending.reason = *reason;
  }
  return ending;
}

}  // namespace pmusim::hunt
