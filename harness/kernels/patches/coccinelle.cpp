#include <fmt/format.h>

#include <cstdlib>

#include "harness/kernels/cache.h"
#include "harness/kernels/patches/apply.h"
#include "harness/kernels/sources/selection.h"
#include "harness/kernels/text.h"
#include "harness/support/error.h"

namespace pmusim::kernels {
namespace fs = std::filesystem;
namespace {

// The kernel's own rules change nothing unless their `patch` mode is chosen.
bool has_patch_mode(std::string_view rule) {
  const std::vector<std::string_view> lines = lines_of(rule);
  return std::any_of(lines.begin(), lines.end(), [](std::string_view line) {
    std::string names(line);
    std::replace(names.begin(), names.end(), ',', ' ');
    return line.starts_with("virtual") && is_among("patch", words_of(names));
  });
}

// spatch names a place as `File "rule.cocci", line 4, column 5`.
Place place_in_rule(const Patch& patch, const std::string& message) {
  constexpr std::string_view kLead = "rule.cocci\", line ";
  const std::size_t found = message.find(kLead);
  return {patch.name,
          found == std::string::npos
              ? 0
              : static_cast<int>(std::strtol(&message[found + kLead.size()], nullptr, 10))};
}

// Coccinelle cannot parse its own definition of DEFINE_PER_CPU, and so skips the function after
// each use, x86_perf_event_update() among them. It copes once that definition has another name.
void fix_builtin_macros(Command& command) {
  const fs::path prefix =
      fs::canonical(find_program("spatch").value_or("/")).parent_path().parent_path();
  for (const char* folder : {"lib/coccinelle", "lib64/coccinelle", "coccinelle"}) {
    if (const fs::path builtins = prefix / folder / "standard.h"; fs::exists(builtins)) {
      constexpr std::string_view kDefinition = "#define DEFINE_PER_CPU";
      std::string text = read_file(builtins);
      if (const std::size_t found = text.find(std::string(kDefinition) + '(');
          found != std::string::npos) {
        text.insert(found + kDefinition.size(), "_UNUSED");
      }
      write_file(command.directory / "builtins.h", text);
      command.arguments.insert(command.arguments.end(), {"--macro-file-builtins", "builtins.h"});
      return;
    }
  }
}

// Given a directory, spatch parses only the files that have the words the rule needs.
void run_spatch(const Patch& patch, const fs::path& directory, unsigned jobs) {
  write_file(directory / "rule.cocci", patch.text);
  Command command =
      isolated_command({"spatch", "--very-quiet", "--no-includes", "--include-headers",
                        "--no-show-diff", "--in-place", "--sp-file", "rule.cocci", "--jobs",
                        std::to_string(jobs), "--chunksize", "1", "--dir", "tree"},
                       directory);
  command.environment["HOME"] = directory;  // keeps the user's .cocciconfig out
  command.environment.erase("COCCINELLE_HOME");
  fix_builtin_macros(command);
  if (has_patch_mode(patch.text)) {
    command.arguments.insert(command.arguments.end(), {"-D", "patch"});
  }
  const CommandResult result = run_in_sandbox(command, {.writable = directory});
  const std::string said(trimmed(result.errors + result.output));
  if (result.status > 128 && result.status < 255) {
    throw BuildError(fmt::format("spatch was killed by signal {}", result.status - 128));
  }
  if (result.status != 0) {
    throw InputError(place_in_rule(patch, said), "spatch refuses the rule:\n" + said);
  }
  if (contains(said, "EXN: ")) {  // a failure in one file leaves the status 0
    throw PatchError({patch.name}, "spatch cannot apply the rule:\n" + said);
  }
}

}  // namespace

void apply_rule(const Patch& patch, const std::vector<std::string>& driver_files, Snapshot& tree,
                const fs::path& scratch, unsigned jobs, const Progress& progress) {
  require_programs({"spatch"}, "applying " + patch.name);
  const TemporaryDirectory directory(scratch);
  const fs::path copies = directory.path() / "tree";
  std::map<std::string, std::string> originals;
  for (const auto& [path, file] : tree.files()) {
    if (is_among(path, driver_files) || is_perf_header(path)) {
      write_file_and_folder(copies / path, originals[path] = tree.read(path));
    }
  }
  run_spatch(patch, directory.path(), jobs);
  bool has_changed = false;
  for (const auto& [path, original] : originals) {
    if (std::string text = read_sandbox_file(directory.path(), "tree/" + path); text != original) {
      progress(fmt::format("{}: changed {}", patch.name, path));
      tree.write(path, std::move(text));
      has_changed = true;
    }
  }
  if (!has_changed) {
    throw PatchError({patch.name}, "the rule changes nothing in this kernel's perf driver");
  }
}

}  // namespace pmusim::kernels
