#include "harness/report/stop_plan.h"

#include <fmt/format.h>

#include "harness/report/prose.h"

namespace pmusim {

StopPlanner::StopPlanner(const Setup& setup, const Violation* headline,
                         std::optional<unsigned> step)
    : TrapLog(setup.scenario.cpu_count), checks_(setup), headline_(headline), wanted_step_(step) {}

void StopPlanner::add(const SeenTrap& at, const std::string& text, bool is_last) {
  Stop& stop = stops_.try_emplace(at.number, Stop{at}).first->second;
  stop.is_last = stop.is_last || is_last;
  stop.text += wrapped("pmusim: ", text, 2);
}

void StopPlanner::trapped(Activation& activation, const Trap& trap) {
  TrapLog::trapped(activation, trap);
  const record::Activation number = activation.location.activation;
  if (trap.kind == Trap::Kind::returned) {
    if (const auto first = first_points_.extract(number)) {
      start_of_last_call_ = first.mapped();
    }
  } else if (trap.kind == Trap::Kind::point) {
    first_points_.try_emplace(number, latest(activation.cpu));
    if (wanted_step_ && step_ >= *wanted_step_) {
      add(latest(activation.cpu),
          step_ == *wanted_step_
              ? fmt::format("the first driver code of step {}", step_)
              : fmt::format("step {} runs no driver code; this is the first of step {}",
                            *wanted_step_, step_));
      wanted_step_.reset();
    }
  }
}

void StopPlanner::add_violation(const Violation& violation, const SeenTrap* behind, bool is_last) {
  const std::string text = fmt::format("{}: {}, in step {}", check_name(violation.check),
                                       violation.message, violation.moment.step);
  if (behind != nullptr) {
    add(*behind, text, is_last);
  } else if (violation.event && stores_in_step_.contains(*violation.event)) {
    add(stores_in_step_[*violation.event], text + "; this is the step's last store to the count");
  } else if (start_of_last_call_.number != 0) {
    add(start_of_last_call_,
        text + "; it shows outside the driver, and this starts the last driver code before it");
  }
}

void StopPlanner::take(const record::Stamp& stamp, const record::Record& record) {
  const SeenTrap* seen = trap_of(stamp, record);
  if (const auto* began = std::get_if<record::StepBegan>(&record);
      began != nullptr && began->depth == 0) {
    step_ = began->number;
    stores_in_step_.clear();
  } else if (const auto* store = std::get_if<record::CountStored>(&record);
             store != nullptr && seen != nullptr) {
    stores_in_step_[store->event] = *seen;
  }
  checks_.take(stamp, record);
  const auto* trouble = std::get_if<record::Trouble>(&record);
  const bool is_hang = trouble != nullptr && trouble->kind == record::Trouble::Kind::hang;
  for (; violations_seen_ < checks_.violations().size(); ++violations_seen_) {
    const Violation& violation = checks_.violations()[violations_seen_];
    if (!wanted_step_ && headline_ != nullptr &&
        violation.moment.record >= headline_->moment.record) {
      add_violation(violation, seen, is_hang);
    }
  }
}

}  // namespace pmusim
