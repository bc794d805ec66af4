#pragma once

#include <boost/json/object.hpp>
#include <optional>
#include <string>
#include <vector>

#include "harness/report/provenance.h"
#include "harness/run/outcome.h"

namespace pmusim {

std::string_view verdict_name(Verdict verdict);

// "in step 3", and on which CPU if there are several.
std::string moment_text(const Setup& setup, const Moment& moment);

// The violations in the order of the report: by step, and within a step a wrong count before the
// samples that show it. The first is the one that the report is about.
std::vector<const Violation*> in_report_order(const Outcome& outcome);

// Their checks in that order, each once.
std::vector<std::string> failed_check_names(const Outcome& outcome);

// The verdict, the totals and any notes.
std::string summary_text(const Setup& setup, const Outcome& outcome, const Provenance& provenance);

// The whole report of a failure, in 72 columns.
std::string failure_text(const Setup& setup, const Outcome& outcome, const Provenance& provenance,
                         const std::string& step_table, const DebugInfo& debug_info);

boost::json::object outcome_json(const Setup& setup, const Outcome& outcome,
                                 const Provenance& provenance, const DebugInfo& debug_info);

}  // namespace pmusim
