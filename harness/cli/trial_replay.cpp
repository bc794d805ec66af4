// Replays a judged run for all that is too slow to watch a search: the table, traces and exports.
#include <fmt/format.h>

#include "harness/cli/trial.h"
#include "harness/report/exports/export.h"
#include "harness/report/full_trace.h"
#include "harness/report/golden_trace.h"
#include "harness/report/step_table.h"
#include "harness/run/runner.h"
#include "harness/support/strings.h"

namespace pmusim::cli {
namespace {

bool wants_golden(const Trial& trial) {
  return trial.options.command == "test" && !trial.options.has("each") && !trial.case_number &&
         trial.setup.scenario.has_golden &&
         (trial.options.update || std::filesystem::exists(golden_path(trial.setup.scenario.file)));
}

std::string warning(const ExportTarget& target, std::string_view text) {
  return fmt::format("pmusim: {}: {}\n", printable(target.path.string()), text);
}

// The exports of one trial.
class Exporting {
 public:
  Exporting(const Trial& trial, const exports::Run& run, std::vector<record::Sink*>& sinks,
            Result& result) {
    for (const ExportTarget& target : trial.exports) {
      if (const auto reason = exports::why_unexportable(target.format, trial.setup)) {
        result.warnings += warning(target, "not written: " + *reason);
      } else {
        sinks.push_back(
            exports_.emplace_back(&target, make_export(target.format, run)).second.get());
      }
    }
  }

  void finish(Result& result) {
    for (const auto& [target, own] : exports_) {
      result.files.push_back({target->path, own->contents(result.report)});
      result.warnings += own->omission().empty() ? "" : warning(*target, own->omission());
    }
  }

 private:
  std::vector<std::pair<const ExportTarget*, std::unique_ptr<exports::Export>>> exports_;
};

}  // namespace

Result tell_skipped(const Trial& trial, Outcome skipped) {
  Result result{std::move(skipped)};
  result.report = summary_text(trial.setup, result.outcome, provenance_of(trial));
  for (const ExportTarget& target : trial.exports) {
    result.warnings += warning(target, result.outcome.verdict == Verdict::skip
                                           ? "not written: the scenario is skipped"
                                           : "not written: the scenario was not run");
  }
  return result;
}

Result tell(const Trial& trial, Driver& driver, Simulation& machine, Outcome outcome,
            const Provenance& provenance) {
  const Setup& setup = trial.setup;
  Result result{std::move(outcome)};
  std::ranges::copy(trial.image.caveats, std::back_inserter(result.outcome.caveats));
  std::optional<StepTable> table;
  std::optional<FullTrace> trace;
  std::optional<GoldenTrace> golden;
  std::vector<record::Sink*> sinks;
  if (result.outcome.verdict == Verdict::fail &&
      (!trial.options.json || reports_to_ci(trial.options) || !trial.exports.empty())) {
    sinks.push_back(&table.emplace(setup, machine, *in_telling_order(result.outcome).front()));
  }
  if (trial.options.trace) {
    sinks.push_back(&trace.emplace(setup, driver));
  }
  if (wants_golden(trial)) {
    sinks.push_back(&golden.emplace(setup));
  }
  Exporting exporting(trial, {setup, result.outcome, provenance, machine, driver}, sinks, result);
  if (!sinks.empty()) {
    Runner(setup, machine).replay(result.outcome.schedule, sinks);
  }
  result.report = table ? failure_text(setup, result.outcome, provenance,
                                       table->text(driver.debug_info()), driver.debug_info())
                        : summary_text(setup, result.outcome, provenance);
  result.trace = trace ? fmt::format("# pmusim trace, format 1: {}\n{}",
                                     setup.scenario.file.filename().string(), trace->text())
                       : "";
  result.golden = golden ? std::optional(golden->text(release_of(trial.image))) : std::nullopt;
  exporting.finish(result);
  return result;
}

}  // namespace pmusim::cli
