#include "harness/report/exports/pins.h"

#include <fmt/format.h>

#include "harness/report/sites.h"

namespace pmusim::exports {
namespace {

// What the hardware did, or a step expected, has no line in the driver.
std::optional<SourcePlace> place_of(const Run& run, const SourceFrame* frame, unsigned step) {
  if (frame != nullptr && frame->line > 0) {
    return SourcePlace{run.driver.files().sources / frame->file, frame->line, frame_text(*frame)};
  }
  const Scenario& scenario = run.setup.scenario;
  if (step == 0 || step > scenario.steps.size()) {
    return std::nullopt;
  }
  const int line = scenario.steps[step - 1].spelling.place.line;
  return SourcePlace{scenario.file, line,
                     fmt::format("{}:{}", scenario.file.filename().string(), line)};
}

}  // namespace

std::vector<Pin> pins_of(const Run& run) {
  constexpr std::size_t kMostViolations = 12;
  const DebugInfo& debug_info = run.driver.debug_info();
  std::vector<const Violation*> violations = in_report_order(run.outcome);
  violations.resize(std::min(run.outcome.own_violations, kMostViolations));
  std::vector<Pin> pins;
  for (const Violation* violation : violations) {
    const bool is_first = pins.empty();
    pins.push_back({is_first ? Pin::Kind::divergence : Pin::Kind::later_violation,
                    violation->moment, violation->event, std::string(check_name(violation->check)),
                    violation->message,
                    place_of(run, frame_of(debug_info, *violation), violation->moment.step)});
    for (std::size_t index = 0; is_first && index < violation->sides.size(); ++index) {
      const Side& side = violation->sides[index];
      pins.push_back({Pin::Kind::side, side.moment, violation->event, std::to_string(index + 1),
                      side.text,
                      place_of(run, frame_of(debug_info, {&side.site, 1}), side.moment.step)});
    }
  }
  return pins;
}

}  // namespace pmusim::exports
