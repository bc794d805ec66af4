#include "harness/search/shrink/symptom.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/support/strings.h"

namespace pmusim::shrinking {
namespace {

// Without the numbers and event names, which change as the scenario shrinks.
std::string wording_of(const Setup& setup, std::string_view message) {
  std::string wording;
  for (const std::string_view word : split(message, ' ')) {
    const auto is_named = [&](const record::EventFacts& event) {
      return word.starts_with(event.name) &&
             word.find_first_of("',:;", event.name.size()) ==
                 (word == event.name ? std::string_view::npos : event.name.size());
    };
    if (word.find_first_of("0123456789") == std::string_view::npos &&
        std::ranges::none_of(setup.facts, is_named)) {
      wording.append(word).append(" ");
    }
  }
  return wording;
}

}  // namespace

Symptom::Symptom(const Setup& setup, const Violation& kept, std::span<const Violation> all,
                 const DebugInfo& debug_info)
    : debug_info_(debug_info), check_(kept.check), key_(key_of(setup, kept)) {
  for (const Violation& violation : all) {
    companions_.insert(violation.check);
    if (violation.check == Check::expect) {
      failed_expectations_.insert(violation.message);
    }
  }
}

std::string Symptom::key_of(const Setup& setup, const Violation& violation) const {
  if (violation.check == Check::expect) {
    return violation.message;
  }
  std::string key =
      fmt::format("{}\n{}\n", violation.event ? setup.facts[*violation.event].name : "",
                  wording_of(setup, violation.message));
  const std::vector<record::Site>& stack = violation.backtrace;
  if (!stack.empty()) {
    const SourceFrame& frame =
        debug_info_.telling_frame({stack.begin(), std::find(stack.begin() + 1, stack.end(), 0)});
    // A hang is noticed anywhere in its loop, and one function can hold several warnings.
    key += violation.check == Check::no_hang ? "" : fmt::format("{}:{}", frame.file, frame.line);
  } else if (violation.site != 0) {
    key += debug_info_.telling_frame({&violation.site, 1}).function;
  }
  return key;
}

const Violation* Symptom::find_in(const Setup& setup, std::span<const Violation> violations) const {
  const auto is_mistake = [this](const Violation& violation) {
    return violation.check == Check::expect && !failed_expectations_.contains(violation.message);
  };
  if (std::ranges::any_of(violations, is_mistake)) {
    return nullptr;
  }
  for (const Violation& violation : violations) {
    // Another bug that comes first could be the cause.
    if (!companions_.contains(violation.check)) {
      break;
    }
    if (violation.check == check_ && key_of(setup, violation) == key_) {
      return &violation;
    }
  }
  return nullptr;
}

}  // namespace pmusim::shrinking
