#pragma once

#include <cstdint>
#include <optional>

#include "harness/search/recheck/other_kernel.h"
#include "harness/search/recheck/shrunk_failure.h"

namespace pmusim::recheck {

enum class Ruling : std::uint8_t {
  old,          // the base fails that very run too, or cannot finish it
  exposed,      // the base has the failure, but at another point or pace
  coincidence,  // of timing, which proves nothing
  new_failure,
};

// A bug that a patch fixes can have kept the base from coming to another.
struct Unmasking {
  // If so, a failure that shrinks to one of the base's is taken for that, although the base passes
  // it as it was found.
  bool has_fixed_a_bug = false;
  // A release that has that fix already. What fails there too is not this patch's invention.
  OtherKernel* release = nullptr;
};

// Decides whether a failure of the patched kernel, which is the testbed's, is the patch's fault.
// No Runner may exist during a call, and each throws OutOfTime.
class Blame {
 public:
  struct Verdict {
    Ruling ruling = Ruling::old;
    Shrunk shrunk;
  };

  Blame(const Testbed& testbed, OtherKernel& base, ShouldStop stops_shrinking,
        ShouldStop stops_comparing, Unmasking unmasking = {});

  // Whether the base fails it with the same anchors and numbers of points. It takes one run.
  bool fails_alike_before(const Failure& failure);
  // A quick look at the failure as it is. Most of the base's bugs end here, and only judge() can
  // confirm a `new_failure`.
  Ruling glance(const Failure& failure);
  // Shrinks it, as only a small scenario can be searched well, and searches the base thoroughly.
  Verdict judge(const Failure& failure);

 private:
  std::optional<Ruling> find_excuse(const Failure& failure, Depth depth, bool is_fragile = false);
  Ruling rule_on(const Failure& failure);

  Testbed testbed_;
  OtherKernel& base_;
  ShouldStop stops_shrinking_;
  ShouldStop stops_comparing_;
  Unmasking unmasking_;
};

}  // namespace pmusim::recheck
