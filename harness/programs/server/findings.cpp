#include "harness/programs/server/findings.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/report/sites.h"

namespace pmusim::capi {

Findings::Findings(const Setup& setup, const DebugInfo& debug_info)
    : debug_info_(debug_info), checker_(setup.facts, setup.scenario.cpu_count, setup.strict) {}

void Findings::take(const record::Stamp& stamp, const record::Record& record) {
  checker_.take(stamp, record);
}

void Findings::collect(std::string_view when) {
  for (; collected_ < checker_.violations().size(); ++collected_) {
    const Violation& violation = checker_.violations()[collected_];
    const std::string site = site_text(debug_info_, violation);
    findings_.push_back(
        {check_name(violation.check),
         fmt::format("{}, {}{}", violation.message, when, site.empty() ? "" : ", in " + site)});
  }
}

bool Findings::has_violations(EventIndex event) const {
  return std::ranges::count(checker_.violations(), event, &Violation::event) != 0;
}

}  // namespace pmusim::capi
