#include <algorithm>

#include "harness/causes/circumstances.h"
#include "harness/drivers/symbols/program.h"
#include "harness/support/strings.h"

namespace pmusim::causes {
namespace {

// Without the words that hold addresses, line numbers and values.
std::string without_numbers(std::string_view message) {
  std::string words;
  for (const std::string_view word : split(message, ' ')) {
    if (word.find_first_of("0123456789") == std::string_view::npos && word != "at") {
      words.append(words.empty() ? "" : " ").append(word);
    }
  }
  // A hexadecimal value need not have a digit.
  return words.substr(0, words.rfind(':'));
}

}  // namespace

Cause cause_of_trouble(const Inquiry& inquiry) {
  const Violation& violation = inquiry.violation;
  const std::vector<record::Site>& stack = violation.backtrace;
  // A hang is noticed anywhere in its loop.
  if (violation.check == Check::no_hang || stack.empty()) {
    return {"stops: " + without_numbers(violation.message)};
  }
  const SourceFrame& frame = inquiry.debug_info.telling_frame(
      {stack.begin(), std::find(stack.begin() + 1, stack.end(), 0)});
  Cause cause{violation.check == Check::no_warn ? "warns" : "crashes", frame.function};
  // One function can hold several warnings, and only the statement tells them apart.
  const symbols::SourceFile* source = inquiry.debug_info.program().sources().read(frame.file);
  cause.circumstances.insert(source != nullptr
                                 ? "`" + printable(trimmed(source->text(frame.line))) + "`"
                                 : without_numbers(violation.message));
  const std::size_t since =
      inquiry.last_before(inquiry.at, is_a<record::PeriodEnded>).value_or(inquiry.at);
  if (circumstances_since(inquiry, since).contains("throttling")) {
    cause.circumstances.emplace("throttling");
  }
  return cause;
}

Cause cause_of_unknown_nmi(const Inquiry& inquiry) {
  Cause cause{"does not claim an NMI"};
  for_each_step(inquiry.setup.scenario.steps, [&](const Step& step) {
    if (step.is_any_of<step::OtherNmi>()) {
      cause.circumstances.emplace("another source's NMI");
    }
  });
  const auto raised = inquiry.last_before(inquiry.at, [](const Item& each) {
    return each.is(model::Observation::Kind::overflow) || is_a<record::PeriodEnded>(each);
  });
  if (!raised) {
    return cause;
  }
  const auto stop = inquiry.last_before(inquiry.at, is_a<record::Withdrawn>);
  if (stop > raised) {
    cause.circumstances.emplace("a stop with its PMI in flight");
  }
  return cause;
}

}  // namespace pmusim::causes
