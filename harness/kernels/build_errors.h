#pragma once

#include <string>
#include <utility>

#include "harness/support/error.h"

// Failures of a build that are not the fault of the patch under test.
namespace pmusim::kernels {

// The kernel's own files may well build, but pmusim cannot make an image of them. Most often, a
// function or member that its services use has been renamed or has got another argument.
class ServicesError : public BuildError {
 public:
  ServicesError(const std::string& message, std::string cause, std::string name = "")
      : BuildError(message), cause_(std::move(cause)), name_(std::move(name)) {}
  explicit ServicesError(const std::string& cause) : ServicesError(cause, cause) {}

  // One line, such as the compiler's first error.
  const std::string& cause() const { return cause_; }
  // The function, member or file concerned; may be empty.
  const std::string& name() const { return name_; }

 private:
  std::string cause_;
  std::string name_;
};

// An earlier patch of the series has broken the build, and this one does not mend it.
class EarlierPatchError : public BuildError {
 public:
  using BuildError::BuildError;
};

}  // namespace pmusim::kernels
