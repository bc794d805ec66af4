#pragma once

#include <boost/json/object.hpp>
#include <optional>
#include <string>
#include <vector>

#include "harness/run/outcome.h"

namespace pmusim {

struct CDriver {
  std::vector<std::string> flags;
  std::string caveat;  // of a rendering: what it is not
};

// What a run was made of, and how to make it again.
struct Provenance {
  std::string label;   // the file, and the case if it is one
  std::string kernel;  // "Linux 7.3.8 (Debian ...)"
  std::vector<std::string> patches;
  std::vector<std::string> replay_command;
  std::optional<CDriver> c_driver;  // if so, `kernel` is its name
};

std::string_view verdict_name(Verdict verdict);

// "in step 3", and on which CPU if there are several.
std::string moment_text(const Setup& setup, const Moment& moment);

// The violations in the order they are told: by step, and within a step a wrong count before the
// samples that show it. The first is the one that the report is about.
std::vector<const Violation*> in_telling_order(const Outcome& outcome);

// Their checks in that order, each once.
std::vector<std::string> failed_check_names(const Outcome& outcome);

// The verdict, the totals and any notes.
std::string summary_text(const Setup& setup, const Outcome& outcome, const Provenance& provenance);

// The whole story of a failure, in 72 columns.
std::string failure_text(const Setup& setup, const Outcome& outcome, const Provenance& provenance,
                         const std::string& step_table, const DebugInfo& debug_info);

boost::json::object outcome_json(const Setup& setup, const Outcome& outcome,
                                 const Provenance& provenance, const DebugInfo& debug_info);

}  // namespace pmusim
