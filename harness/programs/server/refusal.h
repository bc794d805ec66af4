#pragma once

#include <fmt/format.h>

#include "harness/programs/protocol/message.h"
#include "harness/scenario/step.h"

namespace pmusim::capi {

// Throws Failure if the result is a negative errno.
inline std::int64_t unless_refused(std::int64_t result, std::string_view call) {
  if (result < 0) {
    const int number = static_cast<int>(-result);
    throw Failure(number, fmt::format("{}: the kernel returned {}", call, errno_name(number)));
  }
  return result;
}

}  // namespace pmusim::capi
