#include "harness/run/anchor_survey.h"

#include <set>
#include <tuple>

#include "harness/drivers/symbols/describe_anchor.h"
#include "model/platform/msr_names.h"

namespace pmusim {

std::vector<SurveyedAnchor> survey_anchors(const Setup& setup, Simulation& machine,
                                           const DebugInfo& debug_info) {
  const MsrNamer msr_name = [&](std::uint32_t msr) { return model::msr_name(setup.profile, msr); };
  std::vector<SurveyedAnchor> anchors;
  machine.run_until(1);
  for (unsigned step = 1; step <= setup.scenario.steps.size(); ++step) {
    std::set<std::tuple<Address, Visit::Kind, std::uint32_t>> visited;
    std::set<std::string> listed;
    std::set<std::pair<Address, Address>> calls;
    const auto list_calls = [&](std::span<const Address> stack) {
      for (std::size_t depth = stack.size(); depth-- > 1;) {
        if (!calls.emplace(stack[depth], stack[depth - 1]).second) {
          continue;
        }
        for (const std::string& spelling :
             indirect_call_anchors(stack[depth], stack[depth - 1], machine.image(), debug_info)) {
          if (listed.insert(spelling).second) {
            anchors.push_back(
                {step, spelling, debug_info.frames_at(stack[depth]).front().function});
          }
        }
      }
    };
    machine.set_survey([&](const Visit& visit) {
      list_calls(visit.stack);
      if (visit.kind == Visit::Kind::mark ||
          !visited.emplace(visit.stack.front(), visit.kind, visit.msr).second) {
        return;
      }
      const std::string spelling = describe_anchor(visit, debug_info, msr_name);
      if (!spelling.empty() && listed.insert(spelling).second) {
        anchors.push_back({step, spelling, debug_info.telling_frame(visit.stack).function});
      }
    });
    machine.run_until(step + 1);
  }
  machine.set_survey({});
  return anchors;
}

}  // namespace pmusim
