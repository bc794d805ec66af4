#include "harness/cli/debug.h"

#include "harness/support/error.h"

namespace pmusim::cli {

Status debug_scenario(const Options& /*options*/) {
  throw InputError("--gdb is not built yet");
}

}  // namespace pmusim::cli
