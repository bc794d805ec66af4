#include "harness/kernels/kbuild/mirror.h"

namespace pmusim::kernels {
namespace fs = std::filesystem;

Mirror::Mirror(const fs::path& directory, const Progress& progress)
    : directory_(directory), hold_(DirLock::exclusive(directory, [&] {
        progress("waiting for another pmusim that is building this kernel");
      })) {}

void Mirror::update(const Snapshot& wanted) const {
  const fs::path root = tree();
  const auto everything = [](std::string_view) { return true; };
  const Snapshot present = Snapshot::scan(root, directory_ / "index", everything, everything);
  for (const auto& [path, file] : present.files()) {
    if (!wanted.has(path)) {
      fs::remove(root / path);
    }
  }
  for (const auto& [path, file] : wanted.files()) {
    const auto found = present.files().find(path);
    const bool is_equal = found != present.files().end() && found->second.hash == file.hash;
    if (!is_equal) {
      if (fs::is_directory(root / path)) {
        fs::remove_all(root / path);
      }
      write_file_and_folder(root / path, wanted.read(path));
    }
    if (!is_equal || found->second.is_executable != file.is_executable) {
      fs::permissions(root / path, fs::perms::owner_exec,
                      file.is_executable ? fs::perm_options::add : fs::perm_options::remove);
    }
  }
}

}  // namespace pmusim::kernels
