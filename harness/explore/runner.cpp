#include "harness/explore/runner.h"

#include <algorithm>
#include <chrono>

#include "harness/explore/digest.h"

namespace pmusim {
namespace {

class RemarkCounter : public record::Sink {
 public:
  void take(const record::Stamp& /*stamp*/, const record::Record& record) override {
    if (const auto* note = std::get_if<record::Note>(&record)) {
      auto known = std::ranges::find(remarks, note->text, &Remark::text);
      if (known == remarks.end()) {
        known = remarks.insert(known, {std::string(note->text)});
      }
      ++known->times;
    }
  }

  std::vector<Remark> remarks;
};

}  // namespace

Runner::Runner(const Setup& setup, Machine& machine) : setup_(setup), machine_(machine) {
  const std::vector<Step>& steps = setup.scenario.steps;
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const bool had_none = anywheres_.empty();
    for_each_step({&steps[index], 1}, [this](const Step& step) {
      for (const Injection& injection : step.during) {
        if (injection.at.kind == Anchor::Kind::anywhere) {
          anywheres_.push_back(&injection);
        }
      }
    });
    first_varied_stage_ = had_none ? index + 1 : first_varied_stage_;
  }
}

void Runner::place(const Placing& placing) {
  for (std::size_t index = 0; index < anywheres_.size(); ++index) {
    machine_.place(*anywheres_[index], placing[index]);
  }
}

void Runner::replay(const Placing& placing, const std::vector<record::Sink*>& sinks) {
  machine_.power_cycle();
  machine_.set_sinks(sinks);
  place(placing);
  machine_.run_until(machine_.stage_count());
}

void Runner::judge(Outcome& outcome, const Checker& checker, const Placing& placing) {
  const std::optional<std::string> reason = machine_.why_inconclusive();
  if (outcome.violations.empty() &&
      (!checker.violations().empty() || (reason && outcome.reason.empty()))) {
    outcome.placing = placing;
    outcome.own_violations = checker.violations().size();
  }
  if (reason && outcome.reason.empty()) {
    outcome.reason = *reason;
  }
  for (const Violation& violation : checker.violations()) {
    add_violation(outcome.violations, violation);
  }
}

// Counts like an odometer whose wheels are as long as the runs show them to be: a wheel wraps when
// its injection is no longer reached in any run since it last turned.
void Runner::search(Outcome& outcome) {
  Checker checker(setup_.facts, setup_.scenario.cpu_count);
  RemarkCounter counter;
  machine_.set_sinks({&checker, &counter});
  machine_.run_until(first_varied_stage_);
  machine_.set_checkpoint();
  const Checker checker_at_checkpoint = checker;

  const auto started = std::chrono::steady_clock::now();
  SearchTotals totals;
  Placing placing = outcome.placing;
  std::vector<bool> was_reached(placing.size());
  for (std::size_t wheels = placing.size(); wheels > 0;) {
    machine_.return_to_checkpoint();
    checker = checker_at_checkpoint;
    place(placing);
    machine_.run_until(machine_.stage_count());
    bool all_reached = true;
    for (std::size_t wheel = 0; wheel < placing.size(); ++wheel) {
      const bool is_reached = machine_.was_reached(*anywheres_[wheel]);
      was_reached[wheel] = was_reached[wheel] || is_reached;
      all_reached = all_reached && is_reached;
    }
    // A run that a crash cut short counts, although it could not reach everything.
    if (all_reached || machine_.ended_early()) {
      ++totals.schedules;
      totals.failing += checker.violations().empty() ? 0 : 1;
      judge(outcome, checker, placing);
    }
    for (wheels = placing.size(); wheels > 0 && !was_reached[wheels - 1]; --wheels) {
      placing[wheels - 1] = 0;
    }
    if (wheels > 0) {
      ++placing[wheels - 1];
      was_reached[wheels - 1] = false;
    }
  }
  totals.seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
  outcome.search = totals;
  outcome.remarks = std::move(counter.remarks);
}

Outcome Runner::run() {
  Outcome outcome{.placing = Placing(anywheres_.size())};
  if (!anywheres_.empty()) {
    search(outcome);
  }
  Checker checker(setup_.facts, setup_.scenario.cpu_count);
  Digest digest;
  RemarkCounter counter;
  replay(outcome.placing, {&checker, &digest, &counter});
  judge(outcome, checker, outcome.placing);
  if (!outcome.search) {
    outcome.remarks = std::move(counter.remarks);
  }
  outcome.verdict = !outcome.violations.empty() ? Verdict::fail
                    : outcome.reason.empty()    ? Verdict::pass
                                                : Verdict::inconclusive;
  for (std::size_t event = 0; event < setup_.facts.size(); ++event) {
    outcome.events.push_back(machine_.totals_of(event));
  }
  outcome.totals = machine_.totals();
  outcome.digest = digest.hex();
  machine_.set_sinks({});
  return outcome;
}

}  // namespace pmusim
