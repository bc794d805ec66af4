#include "harness/machine/machine.h"

#include "harness/machine/interpreter.h"

namespace pmusim {

struct Machine::Parts {
  struct Progress {
    std::size_t next_stage = 0;
    bool ended_early = false;
    std::optional<std::string> why_inconclusive;
  };

  Parts(const Setup& setup, Driver& driver, model::Platform& platform)
      : rig{setup, driver, platform},
        books(rig),
        cpus(rig, books),
        injector(rig, cpus.strands()),
        interpreter(rig, books, cpus, injector) {
    cpus.set_listener(injector);
  }
  ~Parts() { abandon(); }
  Parts(const Parts&) = delete;
  Parts& operator=(const Parts&) = delete;

  void abandon() {
    cpus.abandon();
    injector.abandon();
  }

  void run_stage(std::size_t stage) {
    try {
      if (stage == 0) {
        interpreter.set_up();
      } else if (stage <= rig.setup.scenario.steps.size()) {
        interpreter.run_step(stage - 1);
      } else {
        interpreter.wind_up();
      }
    } catch (const Reported& reported) {
      abandon();
      cpus.report(0, reported);
      throw Halted{};
    }
  }

  Rig rig;
  Books books;
  Cpus cpus;
  Injector injector;
  Interpreter interpreter;
  Progress progress;
};

struct Machine::Checkpoint {
  std::shared_ptr<const model::Platform::State> hardware;
  Books::State books;
  Cpus::State cpus;
  Injector::State injector;
  Interpreter::State interpreter;
  Parts::Progress progress;
};

Machine::Machine(const Setup& setup, Driver& driver, model::Platform& platform,
                 bool tick_every_cycle)
    : setup_(setup), driver_(driver), platform_(platform), tick_every_cycle_(tick_every_cycle) {
  driver_.image().push_checkpoint();
  power_cycle();
}

Machine::~Machine() {
  parts_.reset();
  if (checkpoint_) {
    driver_.image().pop_checkpoint();
  }
  driver_.image().pop_checkpoint();
}

void Machine::power_cycle() {
  parts_.reset();
  if (std::exchange(checkpoint_, nullptr)) {
    driver_.image().pop_checkpoint();
  }
  driver_.image().roll_back();
  parts_ = std::make_unique<Parts>(setup_, driver_, platform_);
  platform_.power_on({.profile = &setup_.profile,
                      .core_types = setup_.core_types,
                      .choices = setup_.choices,
                      .tick_every_cycle = tick_every_cycle_,
                      .memory = &driver_,
                      .observer = &parts_->cpus});
}

std::size_t Machine::stage_count() const {
  return setup_.scenario.steps.size() + 2;
}

void Machine::run_until(std::size_t end) {
  Parts::Progress& progress = parts_->progress;
  try {
    while (progress.next_stage < end && !progress.ended_early) {
      parts_->run_stage(progress.next_stage++);
    }
    return;
  } catch (const Halted&) {
    progress.ended_early = true;
  } catch (const Inconclusive& inconclusive) {
    progress = {progress.next_stage, true, inconclusive.reason};
  } catch (const std::overflow_error& out_of_time) {
    progress = {progress.next_stage, true, out_of_time.what()};
  }
  parts_->abandon();
}

void Machine::set_checkpoint() {
  driver_.image().push_checkpoint();
  checkpoint_ = std::make_unique<Checkpoint>(
      Checkpoint{platform_.save(), parts_->books.save(), parts_->cpus.state, parts_->injector.state,
                 parts_->interpreter.save(), parts_->progress});
}

void Machine::return_to_checkpoint() {
  driver_.image().roll_back();
  platform_.restore(*checkpoint_->hardware);
  parts_->books.restore(checkpoint_->books);
  parts_->cpus.state = checkpoint_->cpus;
  parts_->injector.state = checkpoint_->injector;
  parts_->interpreter.restore(checkpoint_->interpreter);
  parts_->progress = checkpoint_->progress;
}

void Machine::set_sinks(std::vector<record::Sink*> sinks) {
  parts_->rig.sinks = std::move(sinks);
}

void Machine::place(const Injection& injection, std::uint64_t point) {
  parts_->injector.schedule[injection.id] = point;
}

bool Machine::was_reached(const Injection& injection) const {
  return parts_->injector.state[injection.id].was_reached;
}

void Machine::set_survey(std::function<void(const Visit&)> survey) {
  parts_->injector.survey = std::move(survey);
}

bool Machine::ended_early() const {
  return parts_->progress.ended_early;
}

std::optional<std::string> Machine::why_inconclusive() const {
  return ended_early() ? parts_->progress.why_inconclusive : parts_->injector.unreached();
}

EventTotals Machine::totals_of(EventIndex event) const {
  const Books& books = parts_->books;
  return {books.ledger.account(event).count, books.ledger.best_truth(event),
          books.rings.state[event].samples_written, books.rings.state[event].lost};
}

RunTotals Machine::totals() const {
  const Cpus::Totals& totals = parts_->cpus.state.totals;
  return {platform_.now(), totals.nmis, totals.msr_reads, totals.msr_writes};
}

}  // namespace pmusim
