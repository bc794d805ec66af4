#include "harness/cli/commands.h"
#include "harness/support/error.h"

namespace pmusim::cli {

CommandInfo describe_schema() {
  return {
      "schema", "", "Print the JSON Schema of scenario files", {}, [](const Options&) -> Status {
        throw InputError("this command is not built yet");
      }};
}

}  // namespace pmusim::cli
