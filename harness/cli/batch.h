#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "harness/cli/answer.h"
#include "harness/cli/options.h"
#include "harness/run/scenario_paths.h"

namespace pmusim::cli {

// Which run an answer is about.
struct Origin {
  std::string file;
  std::string label;  // the file, and the case if it is one
  bool is_last_of_file = true;
  std::size_t cases_left_out = 0;  // by `test`, on another kernel
};

using Listener = std::function<void(const Origin& origin, const Answer& answer)>;

// Runs or tests the files, writes their goldens and exports, and tells the listener in order. Each
// file gives one answer or more, even a bad one. What the listener throws ends the batch.
void conduct_batch(const Options& options, const std::vector<ScenarioPath>& files,
                   const Listener& listener);

// The same for the operands, with the answers printed as the options say.
Status run_batch(const Options& options);

}  // namespace pmusim::cli
