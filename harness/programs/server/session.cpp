#include "harness/programs/server/session.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <utility>

#include "harness/programs/protocol/message.h"

namespace pmusim::capi {

Session::Session(Description description)
    : is_for_exec(description.is_for_exec),
      keeps_all_events(description.html.has_value()),
      outputs_(description),
      setup_(std::move(description.scenario)),
      image_(description.image ? *description.image : Images({}).get(setup_.scenario)),
      driver_(image_.files),
      platform_(setup_.scenario.cpu_count),
      findings_(setup_, driver_.debug_info()),
      machine_(setup_, driver_, platform_, false) {
  setup_.optional_drivers.add_all(setup_.profile);
  outputs_.start(setup_, machine_, driver_);
  machine_.set_sinks(sinks_);
  machine_.run_until(1);
  findings_.collect("in the boot");
  require_running();
}

void Session::listen(record::Sink& sink) {
  sinks_.push_back(&sink);
  machine_.set_sinks(sinks_);
}

void Session::require_running() const {
  if (!machine_.ended_early()) {
    if (is_finished_) {
      throw Failure(EIO, "the machine has been finished");
    }
  } else if (const std::optional<std::string> reason = machine_.why_inconclusive()) {
    throw Failure(EIO, "the machine has stopped: " + *reason);
  } else {
    const auto& all = findings_.all();
    throw Failure(EIO, "the machine has stopped" + (all.empty() ? "" : ": " + all.back().message));
  }
}

void Session::call(const std::string& text, const std::function<void(const StepContext&)>& act) {
  require_running();
  for (auto& [event, ring] : rings_) {
    if (setup_.scenario.events[event].manual_drain) {
      ring.take_tail();
    }
  }
  // A refusal may come after some of the work.
  std::exception_ptr refusal;
  try {
    machine_.run_extra_step(++calls_, text, caller, act);
  } catch (const std::runtime_error&) {
    refusal = std::current_exception();
  }
  std::erase_if(rings_, [this](const auto& shared) {
    return !shared.second.is_of(machine_.view().events[shared.first].ring);
  });
  for (auto& [event, ring] : rings_) {
    ring.publish();
  }
  findings_.collect(fmt::format("in call {} ({})", calls_, text));
  outputs_.end_call(findings_);
  if (refusal) {
    std::rethrow_exception(refusal);
  }
  require_running();
}

void Session::finish() {
  if (!std::exchange(is_finished_, true)) {
    rings_.clear();
    machine_.run_until(machine_.stage_count());
    findings_.collect("at the end");
    if (const std::optional<std::string> missing = machine_.not_modelled()) {
      std::fputs(fmt::format("pmusim: {}\n", *missing).c_str(), stderr);
    }
    outputs_.write(findings_);
  }
  // Having no violations says nothing of a run that could not go on.
  if (findings_.all().empty() && machine_.ended_early()) {
    require_running();
  }
  if (findings_.all().empty() && image_.why_untested && !is_for_exec) {
    throw Failure(EIO, *image_.why_untested);
  }
}

void Session::share_ring(EventIndex event, const RingBuffer& ring, int descriptor) {
  rings_.try_emplace(event, driver_, ring, descriptor);
}

}  // namespace pmusim::capi
