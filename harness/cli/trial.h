#pragma once

#include <optional>
#include <string>

#include "harness/cli/answer.h"
#include "harness/cli/images.h"
#include "harness/machine/setup.h"

namespace pmusim::cli {

// One scenario, or one of its cases, under `run` or `test`.
struct Trial {
  const Options& options;
  const Setup& setup;
  const DriverImage& image;
  std::optional<unsigned> case_number;
  std::string case_label;

  std::string label() const;
};

// Elaborates the model and maps the image, so it needs a process of its own.
Answer conduct(const Trial& trial);

// With another kernel than the scenario's own, its cases and its golden trace no longer bind.
bool overrides_kernel(const Options& options);

}  // namespace pmusim::cli
