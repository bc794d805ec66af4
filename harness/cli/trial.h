#pragma once

#include <optional>
#include <string>

#include "harness/cli/answer.h"
#include "harness/cli/kernel_choice.h"
#include "harness/cli/output_paths.h"
#include "harness/machine/setup.h"
#include "harness/run/images.h"

namespace pmusim::cli {

using pmusim::provenance_of;

// One scenario, or one of its cases, under `run` or `test`.
struct Trial {
  const Options& options;
  const Setup& setup;
  const DriverImage& image;
  std::optional<unsigned> case_number;
  std::string case_label;
  std::vector<ExportTarget> exports;
  const DriverImage* base = nullptr;  // if `test` must compare, and the base could be built

  std::string label() const { return label_of(setup.scenario.file, case_number); }
};

// Elaborates the model and maps the image, so it needs a process of its own. Goldens and exports
// come back in the answer, for the caller to write.
Answer conduct(const Trial& trial);

using Result = RunReport;

Provenance provenance_of(const Trial& trial);
bool reports_to_ci(const Options& options);

}  // namespace pmusim::cli
