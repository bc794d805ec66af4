#include "model/platform/pmu.h"

#include <algorithm>
#include <utility>

#include "model/core/bus.h"

namespace pmusim::model {
namespace {

bool has_shared_signal(const Work& work) {
  return std::any_of(work.rates.begin(), work.rates.begin() + work.rate_count,
                     [](const Rate& rate) { return rate.signal.unit != Unit::core; });
}

}  // namespace

Pmu::Pmu(const sc_core::sc_module_name& name, unsigned cpu, const Environment& environment,
         Timebase& timebase)
    : sc_module(name), cpu_(cpu), environment_(environment), timebase_(timebase), timer_(timebase) {
  msrs.register_b_transport(this, &Pmu::access_msr);
  msrs.register_transport_dbg(this, &Pmu::peek_msr);
  pmcs.register_b_transport(this, &Pmu::access_pmc);
  SC_METHOD(tick);
  sensitive << timer_.event();
  dont_initialize();
}

void Pmu::reset(const CoreType& type, Pmu* sibling) {
  restore({.core = {CounterBank(environment_, type, cpu_), Storage(*environment_.profile),
                    BranchRecorder(*environment_.profile, type)},
           .sibling = sibling});
  architecture_->reset(type);
}

void Pmu::lose_registers(const CoreType& type, Cycle at) {
  catch_up(at);
  core_.bank.set_running(0);
  for (const unsigned index : SetBits(type.counters)) {
    core_.bank.load(index, 0);
  }
  core_.storage = Storage(*environment_.profile);
  architecture_->reset(type);
  follow_branch_controls();
  schedule();
}

Pmu::State Pmu::save() const {
  return {core_, intel_.state,  amd_.state, amd_.ibs.state, tracer_,
          due_,  feeds_uncore_, sibling_,   coupled_};
}

void Pmu::restore(const State& state) {
  core_ = state.core;
  intel_.state = state.intel;
  amd_.state = state.amd;
  amd_.ibs.state = state.ibs;
  tracer_ = state.tracer;
  due_ = state.due;
  feeds_uncore_ = state.feeds_uncore;
  sibling_ = state.sibling;
  coupled_ = state.coupled;
  architecture_ = &amd_;
  if (environment_.profile->vendor == Vendor::intel) {
    architecture_ = &intel_;
  }
}

void Pmu::access_msr(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  catch_up(timebase_.cycle_at(delay));
  record_branches();
  serve_register<std::uint64_t>(
      payload, [this](std::uint32_t address) { return architecture_->read(address, false); },
      [this](std::uint32_t address, std::uint64_t value) {
        const bool done = architecture_->write(address, value);
        // The branch records are off until some storage register has changed.
        if (core_.storage.has_been_written()) {
          core_.branches.note_write(address, core_.storage);
          follow_branch_controls();
        }
        couple_if_needed();
        schedule();
        return done;
      });
}

void Pmu::access_pmc(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  catch_up(timebase_.cycle_at(delay));
  serve_read_only<std::uint64_t>(payload, [this](std::uint64_t address) {
    return architecture_->read_pmc(address, (address & kFromUser) != 0 ? Ring::user : Ring::kernel);
  });
  if (static_cast<std::uint32_t>(payload.get_address()) == intel::kMetricsPmc) {
    schedule();  // reading the metrics can clear a counter
  }
}

unsigned Pmu::peek_msr(tlm::tlm_generic_payload& payload) {
  catch_up(timebase_.now());
  record_branches();
  return serve_read_only<std::uint64_t>(
      payload, [this](std::uint32_t address) { return architecture_->read(address, true); });
}

void Pmu::start_work(const Work& work, Cycle at) {
  catch_up(at);
  stop_work();
  core_.stalled = 0;
  core_.bank.start_work(work);
  if (core_.branches.is_on()) {
    core_.branches.start_work(core_.bank, core_.storage);
  }
  if (tracer_.is_on()) {
    tracer_.start_work(core_, intel_.state.ds_area, *records[0]);
  }
  if (work.cycles == 0) {
    finish_work();
  } else if (has_shared_signal(work)) {
    feeds_uncore_ = true;
    for (int unit = 0; unit < uncore.size(); ++unit) {
      uncore[unit]->start_feed(cpu_, work, at, core_.bank.work_end());
    }
  }
  schedule();
}

void Pmu::halt(Cycle at) {
  catch_up(at);
  stop_work();
  schedule();
}

void Pmu::pause_for_nmi(Cycle at) {
  catch_up(at);
  if (core_.bank.pauses_on_event()) {
    finish_work();
    schedule();
  }
}

void Pmu::reschedule(Cycle at) {
  core_.bank.skip_to(at);
  run_cycle_ending_at(at);
  couple_if_needed();
  schedule();
}

inline void Pmu::record_branches() {
  if (core_.branches.is_on()) {
    core_.branches.catch_up(core_.bank, core_.storage);
  }
}

// Returns whether the buffer has come to its threshold.
bool Pmu::trace_branches() {
  const bool interrupts = tracer_.catch_up(core_, intel_.state.ds_area, *records[0]);
  if (interrupts) {
    intel_.request_pmi();
  }
  return interrupts;
}

void Pmu::set_virtualisation(Virtualisation mode, Cycle at) {
  catch_up(at);
  core_.virtualisation = mode;
  architecture_->follow_virtualisation();
  schedule();
}

void Pmu::follow_branch_controls() {
  core_.branches.follow_controls(core_.bank, core_.storage,
                                 has_bit(intel_.state.status | amd_.state.status, kLbrsFrozen));
  if (architecture_ == &intel_) {
    tracer_.follow_controls(core_.storage.read(kDebugCtl).value_or(0));
  }
}

void Pmu::finish_work() {
  const bool observed = core_.bank.pauses_on_event();
  stop_work();
  if (observed) {
    core_.bank.observe_cpu(Observation::Kind::work_ended);
  }
}

void Pmu::stop_work() {
  record_branches();
  if (tracer_.is_on()) {
    trace_branches();
    tracer_.stop_work();
  }
  if (amd_.state.sampler.is_sampling()) {
    amd_.state.sampler.end(core_);
  }
  if (intel_.state.topdown.is_running()) {
    intel_.state.topdown.settle(core_.bank);
  }
  core_.bank.stop_work();
  if (std::exchange(feeds_uncore_, false)) {
    for (int unit = 0; unit < uncore.size(); ++unit) {
      uncore[unit]->stop_feed(cpu_, core_.bank.now());
    }
  }
}

void Pmu::tick() {
  const bool is_due = due_ <= timebase_.now();
  run_cycle_ending_at(timebase_.now());
  for (; core_.pmi_requests != 0; --core_.pmi_requests) {
    pmi.pulse();
  }
  for (; core_.ibs_requests != 0; --core_.ibs_requests) {
    if (ibs.size() != 0) {
      ibs->request_extended(timebase_.now());
    }
  }
  // A tick with nothing due must not advance the sibling: its observations would be out of order.
  is_due ? schedule() : set_timer();
}

void Pmu::catch_up(Cycle cycle) {
  while (due_ <= cycle) {
    run_cycle_ending_at(due_);
    schedule();
  }
  core_.bank.skip_to(cycle);
}

// With a tick in every cycle there is never anything to skip.
void Pmu::run_cycle_ending_at(Cycle cycle) {
  CounterBank& bank = core_.bank;
  CycleEffects effects;
  if (bank.now() < cycle) {
    bank.skip_to(cycle - 1);
    effects = bank.step();
  }
  record_branches();
  const bool is_at_threshold = tracer_.is_on() && trace_branches();
  const bool eventful = architecture_->end_cycle(effects) || is_at_threshold;
  if (core_.branches.is_on()) {
    follow_branch_controls();
  }
  if (bank.has_work() && (bank.now() == bank.work_end() || (eventful && bank.pauses_on_event()))) {
    finish_work();
  }
}

void Pmu::couple_if_needed() {
  if (sibling_ != nullptr && (intel_.state.any_thread | intel_.leaking()) != 0) {
    coupled_ = true;
    sibling_->coupled_ = true;
  }
}

inline void Pmu::schedule() {
  set_timer();
  if (coupled_) {
    exchange_shares();
  }
}

// The sibling first counts up to now under the old shares. If that is eventful it calls back here,
// and finds nothing due.
void Pmu::exchange_shares() {
  sibling_->catch_up(core_.bank.now());
  for (Pmu* pmu : {this, sibling_}) {
    const Pmu& other = *pmu->sibling_;
    pmu->core_.bank.share(other.core_.bank, pmu->intel_.state.any_thread, other.intel_.leaking());
    pmu->set_timer();
  }
}

// An access may be ahead of SystemC, so a PMI that it caused waits for a tick at its own cycle.
inline void Pmu::set_timer() {
  due_ = std::min(architecture_->next_due(), tracer_.next_due());
  timer_.set(core_.pmi_requests + core_.ibs_requests != 0 ? core_.bank.now() : due_);
}

CounterView Pmu::view(unsigned index) {
  catch_up(timebase_.now());
  return architecture_->view(index);
}

TopdownSlots Pmu::topdown() {
  catch_up(timebase_.now());
  return intel_.state.topdown.odometers(core_.bank);
}

BranchTrail Pmu::branches() {
  catch_up(timebase_.now());
  return core_.branches.trail(core_.bank);
}

std::optional<std::uint64_t> Pmu::records_until_threshold(unsigned index) const {
  return architecture_ == &intel_ ? intel_.records_until_threshold(index) : std::nullopt;
}

}  // namespace pmusim::model
