#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "harness/report/provenance.h"
#include "harness/run/images.h"
#include "harness/scenario/scenario.h"

namespace pmusim::capi {

struct Description {
  Scenario scenario;  // with no steps and no events
  std::optional<std::filesystem::path> trace;

  // The rest is for `pmusim exec`.
  bool is_for_exec = false;
  bool traces_only_failure = false;  // and only what leads up to it
  std::optional<std::filesystem::path> html;
  std::optional<DriverImage> image;
  Provenance provenance;
};

// Reads the argument of pmusim_perf_create(). Throws InputError.
Description parse_description(std::string_view text);

}  // namespace pmusim::capi
