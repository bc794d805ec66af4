#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "harness/cli/output.h"
#include "harness/report/replay/replay.h"

namespace pmusim::cli {

// What `test` did with a scenario's golden trace. A case has none, nor has `golden: false`.
enum class Golden : std::uint8_t { none, same, written, missing, partial, differs, not_compared };

// All that one scenario, or one simple command, has to say.
struct Answer {
  Status status = Status::passed;
  bool is_skipped = false;
  std::string output;
  std::string errors;
  std::string trace;
  bool is_expected_failure = false;
  std::string summary;  // in a line, why it is not a plain pass
  std::string report;   // with --ktap or --junit: what there is to tell beyond a plain pass
  std::vector<OutputFile> files;
  bool is_fixed = false;  // it passes, although it has `fails`
  Golden golden = Golden::none;
};

Answer answer_for(const CaughtError& error);

// Turns whatever `work` throws into an answer.
Answer guarded(const std::function<Answer()>& work);

void print(const Answer& answer);

}  // namespace pmusim::cli
