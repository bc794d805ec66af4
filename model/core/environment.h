#pragma once

#include "model/core/choices.h"
#include "model/core/observation.h"
#include "model/core/profile.h"

namespace pmusim::model {

// What all the modules of a machine share.
struct Environment {
  const Profile* profile = nullptr;
  Choices choices;
  Observer* observer = nullptr;

  void observe(const Observation& observation) const {
    if (observer != nullptr) {
      observer->observe(observation);
    }
  }

  void observe(Observation::Kind kind, unsigned cpu, Cycle cycle, std::uint64_t value = 0) const {
    observe({.kind = kind, .cpu = static_cast<std::uint16_t>(cpu), .cycle = cycle, .value = value});
  }
};

}  // namespace pmusim::model
