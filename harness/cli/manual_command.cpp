#include "harness/cli/commands.h"
#include "harness/support/error.h"

namespace pmusim::cli {

CommandInfo describe_manual() {
  return {"manual", "", "Print the man page", {}, [](const Options&) -> Status {
            throw InputError("this command is not built yet");
          }};
}

}  // namespace pmusim::cli
