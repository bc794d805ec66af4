#pragma once

#include <stdexcept>
#include <string>

#include "harness/support/process.h"

namespace pmusim {

// This machine has run out of disk space or memory, which says nothing about a kernel or a patch.
class ResourceError : public std::runtime_error {
 public:
  explicit ResourceError(const std::string& cause)
      : std::runtime_error("this machine lacks the room to go on: " + cause) {}
};

// Throws ResourceError if the messages of a program, run in the C locale, tell of such a shortage.
void check_for_shortage(const std::string& program, const CommandResult& result);

}  // namespace pmusim
