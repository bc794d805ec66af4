#include "harness/search/results/fresh_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "harness/support/descriptor.h"
#include "harness/support/error.h"
#include "harness/support/files.h"

namespace pmusim {
namespace {

// NFS has no such rename, but has links.
bool move_if_free(const std::filesystem::path& draft, const std::filesystem::path& file) {
  if (renameat2(AT_FDCWD, draft.c_str(), AT_FDCWD, file.c_str(), RENAME_NOREPLACE) == 0 ||
      (errno == EINVAL && link(draft.c_str(), file.c_str()) == 0)) {
    return true;
  }
  if (errno != EEXIST) {
    throw InputError({file.string()}, "cannot write: " + last_system_error());
  }
  return false;
}

bool has_contents(const std::filesystem::path& file, std::string_view contents) {
  std::error_code ignored;
  return std::filesystem::file_size(file, ignored) == contents.size() &&
         access(file.c_str(), R_OK) == 0 && read_file(file) == contents;
}

}  // namespace

std::filesystem::path write_fresh_file(const std::filesystem::path& folder,
                                       const std::function<std::string(unsigned)>& name,
                                       std::string_view contents) {
  const TemporaryDirectory scratch(folder);
  const std::filesystem::path draft = scratch.path() / "draft";
  write_file(draft, contents);
  for (unsigned number = 1;; ++number) {
    // The name comes from a process that ran the driver, or from another machine's results.
    std::filesystem::path file = folder / std::filesystem::path(name(number)).filename();
    if (move_if_free(draft, file) || has_contents(file, contents)) {
      return file;
    }
  }
}

}  // namespace pmusim
