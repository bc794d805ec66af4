#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "harness/report/exports/format.h"
#include "harness/report/run_report.h"
#include "harness/run/outcome.h"

namespace pmusim::exports {

// A run that has been judged, and the machine that is about to replay it.
struct Run {
  const Setup& setup;
  const Outcome& outcome;
  const Provenance& provenance;
  const Simulation& machine;
  Driver& driver;
};

// Watches the replay, changing nothing, and then gives the contents of a file.
class Export : public record::Sink {
 public:
  virtual std::string contents(std::string_view report) = 0;
  // What the file had no room for; empty if it holds the whole run.
  virtual std::string omission() const { return ""; }
};

// Why the scenario has nothing to put into that format, if that is so.
std::optional<std::string> why_unexportable(Format format, const Setup& setup);

std::unique_ptr<Export> make_export(Format format, const Run& run);

}  // namespace pmusim::exports
