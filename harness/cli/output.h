#pragma once

#include <cstdint>
#include <string>

#include "harness/run/caught_error.h"
#include "harness/run/outcome.h"

// What a command gives back: its exit code and its two streams.
namespace pmusim::cli {

// In order of precedence: of several, the last decides the exit code.
enum class Status : std::uint8_t { passed, no_kernel, inconclusive, failed, bad_patch, bad_input };

int exit_code(Status status, bool is_bisecting);

Status status_of(Verdict verdict);
Status status_of(const CaughtError& error);

// In colour on a terminal. Throws InputError if standard output does not take it.
void print_output(const std::string& text);
void print_errors(const std::string& text);

}  // namespace pmusim::cli
