#include "harness/programs/server/findings.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/report/sites.h"

namespace pmusim::capi {

Findings::Findings(const Setup& setup, const DebugInfo& debug_info)
    : setup_(setup), debug_info_(debug_info), checker_(setup.facts, setup.scenario.cpu_count) {}

void Findings::take(const record::Stamp& stamp, const record::Record& record) {
  if (const auto* opened = std::get_if<record::Opened>(&record)) {
    samples_.resize(setup_.facts.size());
    samples_[opened->event] = {};
  } else if (const auto* ended = std::get_if<record::PeriodEnded>(&record)) {
    samples_[ended->event].are_unseen |= !samples_[ended->event].has_ring;
  } else if (const auto* stored = std::get_if<record::CountStored>(&record)) {
    // No record says when the period of a software event ends.
    samples_[stored->event].are_unseen |=
        !samples_[stored->event].has_ring &&
        setup_.facts[stored->event].source != record::EventFacts::Source::counter;
  }
  checker_.take(stamp, record);
}

bool Findings::is_groundless(const Violation& violation) const {
  return violation.event && *violation.event < samples_.size() &&
         samples_[*violation.event].are_unseen &&
         (violation.check == Check::no_lost || violation.check == Check::no_phantom ||
          violation.check == Check::sample_fields);
}

void Findings::collect(std::string_view when) {
  for (; collected_ < checker_.violations().size(); ++collected_) {
    const Violation& violation = checker_.violations()[collected_];
    if (!is_groundless(violation)) {
      const std::string site = site_text(debug_info_, violation);
      findings_.push_back(
          {check_name(violation.check),
           fmt::format("{}, {}{}", violation.message, when, site.empty() ? "" : ", in " + site)});
    }
  }
}

bool Findings::has_violations(EventIndex event) const {
  return std::ranges::count(checker_.violations(), event, &Violation::event) != 0;
}

}  // namespace pmusim::capi
