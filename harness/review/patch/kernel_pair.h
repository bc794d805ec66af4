#pragma once

#include <memory>
#include <optional>
#include <string>

#include "harness/review/patch/findings.h"
#include "harness/run/image_request.h"
#include "harness/search/recheck/blame.h"
#include "harness/search/shrink/shrink.h"

namespace pmusim::review {

// The kernels before and after a patch.
struct PatchImages {
  DriverFiles before;
  DriverFiles after;
  ImageRequest request;  // for `after`, as a failure's scenario must name it
  bool is_resctrl = false;
  // As in recheck::Unmasking.
  bool has_fixed_a_bug = false;
  std::optional<DriverFiles> release;
};

// Both kernels, ready to run. Only a worker can have one, and only once.
class KernelPair {
 public:
  KernelPair(const PatchImages& images, unsigned machine_size,
             const recheck::ShouldStop& should_stop = {});

  // It runs the failure once more on each kernel, so no Runner may exist.
  FoundFailure describe(const Shrunk& shrunk, const std::string& cpu, const std::string& origin);

  recheck::Unmasking unmasking() { return {images_.has_fixed_a_bug, release.get()}; }

  recheck::OtherKernel base;
  const std::unique_ptr<recheck::OtherKernel> release;
  Driver driver;
  model::Platform platform;
  const Testbed patched{driver, platform};

 private:
  const PatchImages& images_;
};

}  // namespace pmusim::review
