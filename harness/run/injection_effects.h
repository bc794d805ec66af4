#pragma once

#include <map>
#include <set>
#include <span>
#include <string>

#include "harness/machine/effect.h"
#include "harness/machine/setup.h"

namespace pmusim {

// What each of a scenario's injections did over some schedules, by its id.
struct InjectionEffects {
  std::set<unsigned> acted;
  std::map<unsigned, std::string> why_idle;  // the first reason

  void add(std::span<const Effect> effects);
  void add(const InjectionEffects& later);

  // For each that was reached and never acted, why that makes the scenario inconclusive.
  std::map<unsigned, std::string> complaints(const Setup& setup) const;
};

}  // namespace pmusim
