#include "harness/cli/commands.h"
#include "harness/support/error.h"

namespace pmusim::cli {

CommandInfo describe_completion() {
  return {"completion", "", "Print the bash completion script", {}, [](const Options&) -> Status {
            throw InputError("this command is not built yet");
          }};
}

}  // namespace pmusim::cli
