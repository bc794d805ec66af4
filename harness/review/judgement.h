#pragma once

#include <optional>
#include <string>

#include "harness/review/batch_request.h"
#include "harness/review/run_result.h"

// What `run` and `test` make of a finished run. `run` takes the outcome as it is. `test` holds it
// to the scenario's `fails`, to the base and to the golden trace.
namespace pmusim::review {

struct ScenarioRun {
  const BatchRequest& request;
  RunName name;
  const Setup& setup;
  const DriverImage& image;
};

// `base` is the outcome on the base, if the request needs one and it could be had. A golden trace
// that is to be written joins the result's files.
RunResult judge(const ScenarioRun& run, RunReport report, const std::optional<Outcome>& base);

// Whether the scenario has `seen-on`, and pmusim fetched another release than that.
bool has_release_moved(const Scenario& scenario, const ImageRequest& request,
                       const DriverImage& image);

// Turns what may be the doing of such a release into a skip. `has_own_patches` is for a case whose
// patches are not those of its scenario.
RunResult excuse_on_release(RunResult result, const std::string& release, const Scenario& scenario,
                            const BatchRequest& request, bool has_own_patches);

}  // namespace pmusim::review
