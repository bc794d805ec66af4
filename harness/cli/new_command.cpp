#include "harness/cli/commands.h"
#include "harness/support/error.h"

namespace pmusim::cli {

CommandInfo describe_new() {
  return {"new", "[FILE]", "Write a scenario to start from", {}, [](const Options&) -> Status {
            throw InputError("this command is not built yet");
          }};
}

}  // namespace pmusim::cli
