#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "harness/machine/steps/interpreter.h"
#include "harness/programs/server/description.h"
#include "harness/programs/server/findings.h"
#include "harness/programs/server/outputs.h"
#include "harness/programs/server/shared_ring.h"
#include "harness/run/images.h"
#include "harness/run/simulation.h"

namespace pmusim::capi {

// A booted machine whose steps are a program's calls, as they come.
class Session {
 public:
  explicit Session(Description description);

  // Runs `act` as one step, with the program's view of the rings kept up. Throws Failure if the
  // machine has stopped, before or in it.
  void call(const std::string& text, const std::function<void(const StepContext&)>& act);
  void finish();
  void listen(record::Sink& sink);
  bool has_stopped() const { return is_finished_ || machine_.ended_early(); }

  void share_ring(EventIndex event, const RingBuffer& ring, int descriptor);
  void forget_ring(EventIndex event) { rings_.erase(event); }
  bool has_ring(EventIndex event) const { return rings_.contains(event); }

  Setup& setup() { return setup_; }
  Driver& driver() { return driver_; }
  model::Platform& platform() { return platform_; }
  Simulation& machine() { return machine_; }
  Findings& findings() { return findings_; }

  TaskIndex caller = 0;
  const bool is_for_exec;
  const bool keeps_all_events;  // for a page, which names each by its index

 private:
  void require_running() const;

  Outputs outputs_;
  Setup setup_;
  DriverImage image_;
  Driver driver_;
  model::Platform platform_;
  Findings findings_;
  Simulation machine_;
  std::vector<record::Sink*> sinks_ = {&findings_, &outputs_};
  std::map<EventIndex, SharedRing> rings_;
  unsigned calls_ = 0;
  bool is_finished_ = false;
};

}  // namespace pmusim::capi
