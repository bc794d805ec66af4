#include "harness/run/injection_effects.h"

#include <fmt/format.h>

namespace pmusim {

void InjectionEffects::add(std::span<const Effect> effects) {
  for (unsigned id = 0; id < effects.size(); ++id) {
    if (effects[id].has_acted) {
      acted.insert(id);
    } else if (!effects[id].why_idle.empty()) {
      why_idle.try_emplace(id, effects[id].why_idle);
    }
  }
}

void InjectionEffects::add(const InjectionEffects& later) {
  acted.insert(later.acted.begin(), later.acted.end());
  why_idle.insert(later.why_idle.begin(), later.why_idle.end());
}

std::map<unsigned, std::string> InjectionEffects::complaints(const Setup& setup) const {
  std::map<unsigned, std::string> all;
  for (const Injection* injection : setup.injections) {
    const auto why = why_idle.find(injection->id);
    if (why == why_idle.end() || acted.contains(injection->id)) {
      continue;
    }
    const Text& at = injection->at.spelling;
    all[injection->id] =
        injection->at.kind == Anchor::Kind::anywhere
            ? fmt::format("{}: the injection did nothing at every point: {}", to_string(at.place),
                          why->second)
            : fmt::format(
                  "{}: the injection at {} did nothing: {}. If a fix has closed this window, show "
                  "that with `at: anywhere`, or with a `count` in `do`",
                  to_string(at.place), at.text, why->second);
  }
  return all;
}

}  // namespace pmusim
