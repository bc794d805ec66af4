#include "harness/kernels/patches/apply.h"

#include <fmt/format.h>

#include "harness/kernels/sources/selection.h"
#include "harness/kernels/text.h"
#include "harness/support/error.h"
#include "harness/support/files.h"

namespace pmusim::kernels {
namespace fs = std::filesystem;
namespace {

// What patch(1) said, less the lines about its own files.
std::string remarks_of(const CommandResult& result) {
  const std::string said = result.output + result.errors;
  std::vector<std::string_view> lines = lines_of(said);
  std::erase_if(lines, [](std::string_view line) {
    return line.starts_with("patching file") || contains(line, " out of ");
  });
  return fmt::format("{}", fmt::join(lines, " "));
}

// patch(1) sees one file under a name of ours, so no diff can make it write anywhere else.
std::string with_hunks(const std::string& text, const FileChange& change, const Place& place,
                       const fs::path& directory) {
  require_programs({"patch"}, "applying a diff");
  write_file(directory / "file", text);
  Command command =
      isolated_command({"patch", "--unified", "--batch", "--forward", "--binary", "--fuzz=0",
                        "--no-backup-if-mismatch", "--reject-file=-", "file"},
                       directory);
  command.input = "--- file\n+++ file\n" + change.hunks;
  const CommandResult result = run_in_sandbox(command, {.writable = directory});
  const std::string remarks = remarks_of(result);
  if (result.status != 0) {
    const bool is_mangled =
        contains(change.hunks, kNoBreakSpace) ||
        (contains(text, "\n\t") && !contains(change.hunks, "\t") && contains(change.hunks, "    "));
    throw PatchError(
        place, fmt::format("does not apply to {}: {}{}", change.path(), remarks,
                           is_mangled ? " (a mail program may have changed its white space)" : ""));
  }
  return read_file(directory / "file");
}

std::string no_such_file(const std::string& path, const Snapshot& tree) {
  std::vector<std::string> paths;
  for (const auto& [other, file] : tree.files()) {
    if (base_name(other) == base_name(path) ||
        fs::path(other).parent_path() == fs::path(path).parent_path()) {
      paths.push_back(other);
    }
  }
  const std::string advice = unknown_word("file", path, paths);
  const std::size_t guess = advice.rfind("; did you mean");
  return fmt::format("does not apply: this kernel has no {}{}", path,
                     guess == advice.npos ? "" : advice.substr(guess));
}

void check_applicable(const FileChange& change, const Snapshot& tree, const Place& place) {
  if (change.is_binary) {
    throw PatchError(place, "cannot apply a binary change to " + change.path());
  }
  if (!change.old_path.empty() && !tree.has(change.old_path)) {
    throw PatchError(place, no_such_file(change.old_path, tree));
  }
  if (change.new_path != change.old_path && tree.has(change.new_path)) {
    throw PatchError(place, fmt::format("does not apply: {} exists already", change.new_path));
  }
}

}  // namespace

void check_unbuilt(const FileChange& change, const Snapshot& tree, RestOfTree& rest,
                   std::set<std::string>& created) {
  const std::string& path = change.path();
  // A mistake there cannot change the kernel, and a patch for a newer one often names files there.
  if (lies_under(path, "Documentation") || lies_under(path, "tools") ||
      lies_under(path, "samples")) {
    return;
  }
  const std::string architecture = path.substr(0, path.find('/', path.find('/') + 1));
  const bool is_in_no_architecture = lies_under(architecture, "arch") && architecture != path &&
                                     !tree.has(architecture + "/Kconfig");
  if (change.old_path.empty()
          ? is_in_no_architecture
          : !created.contains(change.old_path) && !rest.may_have(change.old_path)) {
    throw PatchError(change.place(),
                     no_such_file(change.old_path.empty() ? architecture : change.old_path, tree));
  }
  created.insert(change.new_path);
}

void apply_diff(const Patch& patch, Snapshot& tree, const fs::path& scratch,
                const UnbuiltChange& on_unbuilt) {
  const TemporaryDirectory directory(scratch);
  for (const FileChange& change : patch.changes) {
    const Place place = change.place();
    if (!is_built(change.new_path) && (!is_built(change.old_path) || change.is_copy)) {
      on_unbuilt(change);
      continue;
    }
    check_applicable(change, tree, place);
    const bool is_new = change.old_path.empty();
    const bool was_executable = !is_new && tree.files().at(change.old_path).is_executable;
    std::string text = is_new ? "" : tree.read(change.old_path);
    if (!change.hunks.empty()) {
      text = with_hunks(text, change, place, directory.path());
    }
    if (!change.is_copy) {
      tree.remove(change.old_path);
    }
    if (is_built(change.new_path)) {
      tree.write(change.new_path, std::move(text));
      tree.set_executable(change.new_path, change.is_executable.value_or(was_executable));
    }
  }
}

}  // namespace pmusim::kernels
