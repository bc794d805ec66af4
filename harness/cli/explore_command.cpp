#include "harness/cli/commands.h"
#include "harness/support/error.h"

namespace pmusim::cli {

CommandInfo describe_explore() {
  return {"explore", "FILE", "Search a scenario's schedules", {}, [](const Options&) -> Status {
            throw InputError("this command is not built yet");
          }};
}

}  // namespace pmusim::cli
