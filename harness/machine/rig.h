#pragma once

#include <vector>

#include "harness/machine/driver.h"
#include "harness/machine/setup.h"
#include "harness/records/records.h"
#include "model/platform/platform.h"

namespace pmusim {

// What every part of the machine works with.
struct Rig {
  const Setup& setup;
  Driver& driver;
  model::Platform& platform;
  std::vector<record::Sink*> sinks;

  const Event& event(EventIndex index) const { return setup.scenario.events[index]; }
  const record::EventFacts& facts(EventIndex index) const { return setup.facts[index]; }
  model::Cycle now() const { return platform.now(); }

  void emit(unsigned cpu, const record::Record& record) const { emit({now(), cpu}, record); }
  void emit(const record::Stamp& stamp, const record::Record& record) const {
    for (record::Sink* sink : sinks) {
      sink->take(stamp, record);
    }
  }
};

}  // namespace pmusim
