#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/cli/trial.h"

// What `run` and `test` make of a finished run.
namespace pmusim::cli {

struct Judgement {
  Verdict verdict = Verdict::pass;
  std::string text;                // all that is printed
  std::string summary;             // in a line, why it is not a plain pass
  std::string details;             // for KTAP and JUnit
  std::vector<std::string> fixed;  // the checks of `fails` that hold on this kernel
  std::vector<std::string> broke;  // those that fail in a way that the base does not
  Golden golden = Golden::none;
  std::string golden_difference;
};

Judgement judge_as_run(const Setup& setup, const Result& result);

// `base` is the outcome on the trial's base, if it has one. A golden to be written joins the
// result's files.
Judgement judge_as_test(const Trial& trial, Result& result, const std::optional<Outcome>& base);

}  // namespace pmusim::cli
