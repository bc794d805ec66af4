#include "harness/cli/each_patch.h"

#include "harness/support/error.h"

namespace pmusim::cli {

Status review_each_patch(const Options& /*options*/) {
  throw InputError("--each is not built yet");
}

}  // namespace pmusim::cli
