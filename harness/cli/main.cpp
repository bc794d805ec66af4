#include <algorithm>
#include <csignal>

#include "harness/cli/commands.h"
#include "harness/support/confinement.h"

int main(int argc, char** argv) {
  using namespace pmusim::cli;
  // A closed pipe or a file size limit is reported like any other write that fails.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  const std::vector<std::string> arguments(argv, argv + argc);
  Status status = Status::passed;
  const std::optional<pmusim::CaughtError> error = pmusim::error_from([&] {
    const Options options = parse_options(arguments);
    if (options.command.empty()) {
      print_output(options.help);
      return;
    }
    pmusim::enable_confinement(options.has("trust-patch"));
    status =
        std::ranges::find(all_commands(), options.command, &CommandInfo::name)->perform(options);
  });
  if (error) {
    print_errors(error->line());
    status = status_of(*error);
  }
  // Looked for directly, so that it holds for a mistake in the other options too.
  return exit_code(
      status, std::count(arguments.begin(), std::ranges::find(arguments, "--"), "--bisect") != 0);
}
