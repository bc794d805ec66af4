#include "harness/kernels/sources/unpack.h"

#include <fmt/format.h>

#include <cstdlib>
#include <fstream>

#include "harness/kernels/cache.h"
#include "harness/kernels/sources/selection.h"
#include "harness/kernels/text.h"
#include "harness/kernels/tools.h"
#include "harness/support/error.h"
#include "harness/support/resource_error.h"

namespace pmusim::kernels {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kLandmarks[] = {"Makefile", "arch/x86/events/Makefile"};

// tar would blame a missing decompressor on the archive.
std::vector<std::string> programs_to_unpack(const fs::path& tarball) {
  static const std::map<std::string, std::string> by_magic = {
      {"\xfd\x37", "xz"}, {"\x1f\x8b", "gzip"}, {"\x28\xb5", "zstd"}, {"BZ", "bzip2"}};
  std::string magic(2, '\0');
  std::ifstream(tarball, std::ios::binary).read(magic.data(), 2);
  std::vector<std::string> programs = {"tar"};
  if (const auto found = by_magic.find(magic); found != by_magic.end()) {
    programs.push_back(found->second);
  }
  return programs;
}

Command tar_command(const std::string& action, const fs::path& tarball, const fs::path& directory) {
  require_programs(programs_to_unpack(tarball), "unpacking " + tarball.string());
  Command command = isolated_command(
      {"tar", action, "--force-local", "--file=" + fs::absolute(tarball).string()}, directory);
  command.environment["XZ_OPT"] = "--threads=0";
  return command;
}

// The tree may be at the top of the archive or in one folder. Finding out would take a second
// pass, so this asks for both and lets the patterns for the other miss.
Command extraction(const fs::path& tarball, const fs::path& destination,
                   const Selection& selection) {
  Command command = tar_command("--extract", tarball, destination);
  std::vector<std::string>& words = command.arguments;
  words.insert(words.end(), {"--no-same-owner", "--no-same-permissions", "--touch", "--wildcards"});
  if (selection.has_every_kconfig) {
    words.emplace_back("*Kconfig*");
  }
  words.emplace_back("--no-wildcards-match-slash");
  std::vector<std::string> members = selection.patterns;
  members.insert(members.end(), std::begin(kLandmarks), std::end(kLandmarks));
  for (const std::string_view prefix : {"", "*/", "./*/"}) {
    for (const std::string& member : members) {
      words.push_back(fmt::format("{}{}", prefix, member));
    }
  }
  return command;
}

void extract(const fs::path& tarball, const fs::path& destination, const Selection& selection) {
  const CommandResult result = run_command(extraction(tarball, destination, selection));
  check_for_shortage("tar", result);
  std::vector<std::string_view> complaints = lines_of(result.errors);
  std::erase_if(complaints, [](std::string_view line) {
    return line.ends_with("Not found in archive") || contains(line, "due to previous errors") ||
           contains(line, "Removing leading") || contains(line, "Ignoring unknown");
  });
  if (result.status > 2 || (result.status != 0 && !complaints.empty())) {
    complaints.resize(std::min<std::size_t>(complaints.size(), 5));
    throw InputError({tarball}, fmt::format("cannot unpack it:\n{}", fmt::join(complaints, "\n")));
  }
}

fs::path top_of_tree(const fs::path& extracted) {
  for (const fs::directory_entry& entry : fs::directory_iterator(extracted)) {
    if (!entry.is_symlink() && fs::exists(entry.path() / kLandmarks[1])) {
      return entry.path();
    }
  }
  return extracted;
}

void remove_unwanted(const fs::path& tree, const Selection& selection) {
  std::vector<fs::path> unwanted;
  const std::size_t prefix_size = tree.native().size() + 1;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(tree)) {
    const std::string_view path = std::string_view(entry.path().native()).substr(prefix_size);
    if (entry.is_symlink() ||
        !(entry.is_directory() ||
          (entry.is_regular_file() && (selection.is_wanted(path) || is_among(path, kLandmarks))))) {
      unwanted.push_back(entry.path());
    }
  }
  for (const fs::path& path : unwanted) {
    fs::remove(path);
  }
}

struct Blob {
  std::string path;
  std::string id;
  bool is_executable = false;
};

std::vector<Blob> wanted_blobs(const fs::path& repository, const std::string& commit,
                               const Selection& selection) {
  const std::string listing = run_or_throw(git_command(repository, {"ls-tree", "-r", "-z", commit}),
                                           "cannot list commit " + commit);
  std::vector<Blob> blobs;
  for (const std::string_view record : records_of(listing, '\0')) {  // MODE TYPE ID <tab> PATH
    const std::size_t tab = record.find('\t');
    const std::string_view path = record.substr(tab + 1);
    if (record.starts_with("100") && (selection.is_wanted(path) || is_among(path, kLandmarks))) {
      blobs.push_back({std::string(path), std::string(words_of(record.substr(0, tab)).back()),
                       record.starts_with("100755")});
    }
  }
  return blobs;
}

}  // namespace

void require_kernel_tree(const fs::path& tree, const std::string& name) {
  for (const std::string_view landmark : kLandmarks) {
    std::error_code error;
    if (!fs::is_regular_file(tree / landmark, error)) {
      throw InputError({name}, fmt::format("not a Linux source tree: it has no {}", landmark));
    }
  }
}

Selection usual_selection() {
  Selection selection{
      is_unpacked, {"Kbuild", std::string(kEventListsFolder), std::string(kKunitFolder)}, true};
  selection.patterns.insert(selection.patterns.end(), kMirroredFolders.begin(),
                            kMirroredFolders.end());
  return selection;
}

void unpack_tarball(const fs::path& tarball, const fs::path& tree, const Selection& selection) {
  const TemporaryDirectory workplace(tree.parent_path());
  const fs::path extracted = workplace.path() / "extracted";
  fs::create_directory(extracted);
  extract(tarball, extracted, selection);
  fs::rename(top_of_tree(extracted), tree);
  remove_unwanted(tree, selection);
  require_kernel_tree(tree, tarball);
}

std::string resolve_revision(const fs::path& repository, const std::string& revision) {
  require_programs({"git"}, "reading a revision");
  const CommandResult result =
      run_command(git_command(repository, {"rev-parse", "--verify", "--quiet", "--end-of-options",
                                           revision + "^{commit}"}));
  if (result.status != 0) {
    const std::string_view said = trimmed(result.errors);
    throw InputError({repository},
                     fmt::format("no revision '{}'{}{}", revision, said.empty() ? "" : ": ", said));
  }
  return std::string(trimmed(result.output));
}

// `git archive` would obey export-ignore attributes, and refuses a folder that the commit lacks.
void unpack_commit(const fs::path& repository, const std::string& commit, const fs::path& tree,
                   const Selection& selection) {
  const std::vector<Blob> blobs = wanted_blobs(repository, commit, selection);
  Command command = git_command(repository, {"cat-file", "--batch=%(objectsize)", "--buffer"});
  for (const Blob& blob : blobs) {
    command.input += blob.id + "\n";
  }
  const std::string output = run_or_throw(command, "cannot read commit " + commit);
  std::size_t position = 0;
  for (const Blob& blob : blobs) {  // SIZE <newline> CONTENTS <newline>
    char* end = nullptr;
    const std::size_t size = std::strtoull(output.c_str() + position, &end, 10);
    const std::size_t start = end + 1 - output.c_str();
    if (*end != '\n' || start + size >= output.size()) {
      throw BuildError(fmt::format("{} lacks the contents of {} at {}; is it a partial clone?",
                                   repository.string(), blob.path, commit));
    }
    write_file_and_folder(tree / blob.path, std::string_view(output).substr(start, size));
    if (blob.is_executable) {
      fs::permissions(tree / blob.path, fs::perms::owner_exec, fs::perm_options::add);
    }
    position = start + size + 1;
  }
  require_kernel_tree(tree, repository.string() + "@" + commit);
}

std::vector<std::string> paths_in_tarball(const fs::path& tarball) {
  Command command = tar_command("--list", tarball, "/");
  command.arguments.emplace_back("--quoting-style=literal");
  const std::string listing = run_or_throw(command, "cannot list " + tarball.string());
  const std::vector<std::string_view> members = lines_of(listing);
  const auto landmark = std::ranges::find_if(
      members, [](std::string_view member) { return member.ends_with(kLandmarks[1]); });
  const std::string_view top =
      landmark == members.end() ? "" : landmark->substr(0, landmark->size() - kLandmarks[1].size());
  std::vector<std::string> paths;
  for (const std::string_view member : members) {
    if (member.starts_with(top)) {
      paths.emplace_back(member.substr(top.size()));
    }
  }
  return paths;
}

std::vector<std::string> paths_in_commit(const fs::path& repository, const std::string& commit) {
  const std::string listing =
      run_or_throw(git_command(repository, {"ls-tree", "-r", "-z", "--name-only", commit}),
                   "cannot list commit " + commit);
  const std::vector<std::string_view> paths = records_of(listing, '\0');
  return {paths.begin(), paths.end()};
}

}  // namespace pmusim::kernels
