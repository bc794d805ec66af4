#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>

#include "harness/support/error.h"

// Errors as values, which can wait for their turn in a batch or pass between processes.
namespace pmusim {

struct CaughtError {
  enum class Kind : std::uint8_t { input, patch, build, other, worker_died };

  Kind kind = Kind::other;
  std::string cause;  // of a dead worker: how it ended, such as "Killed"
  Place place;        // of a dead worker: what it worked on, if that is known

  // What the exception's what() says.
  std::string what() const;
  // The same as a line for standard error, which starts with its place or with "pmusim: ".
  std::string line() const;
  // Throws InputError, PatchError, BuildError, std::runtime_error or WorkerDied.
  [[noreturn]] void raise() const;
};

// A driver's own crashes are caught and reported, so this says nothing about the driver.
struct WorkerDied : std::runtime_error {
  explicit WorkerDied(CaughtError death)
      : std::runtime_error(death.what()), error(std::move(death)) {}

  CaughtError error;
};

// The std::exception that `work` throws, if any.
std::optional<CaughtError> error_from(const std::function<void()>& work);

template <typename Value>
using OrError = std::variant<CaughtError, Value>;

template <typename Value>
Value value_or_raise(OrError<Value> result) {
  if (const CaughtError* error = std::get_if<CaughtError>(&result)) {
    error->raise();
  }
  return std::get<Value>(std::move(result));
}

}  // namespace pmusim
