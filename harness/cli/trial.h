#pragma once

#include <optional>
#include <string>

#include "harness/cli/answer.h"
#include "harness/cli/images.h"
#include "harness/cli/kernel_choice.h"
#include "harness/cli/output_paths.h"
#include "harness/machine/setup.h"

namespace pmusim::cli {

std::string label_of(const std::filesystem::path& file, std::optional<unsigned> case_number);
std::vector<std::string> replay_command(const Options& options, const std::string& file,
                                        std::optional<unsigned> case_number);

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

// A finished run, and what its replay was watched for.
struct Result {
  Outcome outcome;
  std::string report;
  std::string trace;
  std::optional<std::string> golden;
  std::vector<OutputFile> files;
  std::string warnings;
};

// The parts of conduct(), for commands that come by an outcome in another way.
Provenance provenance_of(const Trial& trial);
std::optional<Outcome> outcome_without_a_run(const Trial& trial, const Driver& driver);
Result tell_skipped(const Trial& trial, Outcome skipped);
Result tell(const Trial& trial, Driver& driver, Simulation& machine, Outcome outcome,
            const Provenance& provenance);
Status status_of(Verdict verdict);

bool reports_to_ci(const Options& options);

}  // namespace pmusim::cli
