#include "harness/cli/commands.h"
#include "harness/support/error.h"

namespace pmusim::cli {

CommandInfo describe_merge() {
  return {"merge", "FILE...", "Unite the shards of a search", {}, [](const Options&) -> Status {
            throw InputError("this command is not built yet");
          }};
}

}  // namespace pmusim::cli
