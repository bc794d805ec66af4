#pragma once

#include <string>

#include "harness/review/run_result.h"

// What a command gives back: its exit code and its two streams.
namespace pmusim::cli {

using review::Status;
using review::status_of;

int exit_code(Status status, bool is_bisecting);

// In colour on a terminal. Throws InputError if standard output does not take it.
void print_output(const std::string& text);
void print_errors(const std::string& text);

}  // namespace pmusim::cli
