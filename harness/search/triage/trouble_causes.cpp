#include <algorithm>

#include "harness/drivers/symbols/program.h"
#include "harness/search/triage/circumstances.h"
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

// Throttling leaves no record if the same call undoes it, but then a low rate gives it away.
bool may_have_throttled(const FailedRun& run) {
  const auto is_rate = [](const Setting& setting) {
    return setting.name.text.ends_with("max_sample_rate");
  };
  // The end of a REFRESH stops an event from its handler in the same way.
  const auto is_refresh = [](const Item& item) {
    const auto* ioctl =
        item.step != nullptr ? std::get_if<step::Ioctl>(&item.step->action) : nullptr;
    return ioctl != nullptr && ioctl->request == PERF_EVENT_IOC_REFRESH;
  };
  return circumstances_since(run, 0).contains("throttling") ||
         std::ranges::any_of(run.timeline.items(), is_refresh) ||
         std::ranges::any_of(run.setup.scenario.sysctl, is_rate);
}

}  // namespace

Cause cause_of_trouble(const FailedRun& run) {
  const Violation& violation = run.violation;
  const std::vector<record::Site>& stack = violation.backtrace;
  // A hang is noticed anywhere in its loop.
  if (violation.check == Check::no_hang || stack.empty()) {
    return {"stops: " + without_numbers(violation.message)};
  }
  const SourceFrame& frame =
      run.debug_info.telling_frame({stack.begin(), std::find(stack.begin() + 1, stack.end(), 0)});
  Cause cause{violation.check == Check::no_warn ? "warns" : "crashes", frame.function};
  // One function can hold several warnings, and only the statement tells them apart.
  const symbols::SourceFile* source = run.debug_info.program().sources().read(frame.file);
  cause.circumstances.insert(source != nullptr
                                 ? "`" + printable(trimmed(source->text(frame.line))) + "`"
                                 : without_numbers(violation.message));
  // A bad pointer can have many sources, and a loss says that the drain has left its usual path.
  const auto loss = run.last_before(run.at, is_a<record::LossReported>);
  if (violation.check == Check::no_crash && loss && run.item(*loss).call == run.item(run.at).call) {
    cause.circumstances.emplace("a reported loss");
  }
  if (may_have_throttled(run)) {
    cause.traits.emplace("throttling");
  }
  return cause;
}

}  // namespace pmusim::causes
