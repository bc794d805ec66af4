#include "harness/kernels/sources/snapshot.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <cerrno>
#include <ctime>
#include <memory>
#include <unordered_map>

#include "harness/kernels/cache.h"
#include "harness/kernels/text.h"
#include "harness/support/error.h"
#include "harness/support/hash.h"

namespace pmusim::kernels {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kProgramMark = "program";  // stands in an index in place of a hash

// Timestamps are coarse, so a file this young could change again and keep its stamp.
constexpr std::time_t kSettlingSeconds = 2;

std::string stamp_of(const struct stat& status) {
  return fmt::format("{:x}-{:x}-{:x}.{:x}-{:x}.{:x}", status.st_ino, status.st_size,
                     status.st_mtim.tv_sec, status.st_mtim.tv_nsec, status.st_ctim.tv_sec,
                     status.st_ctim.tv_nsec);
}

std::string hash_of_text(std::string_view text) {
  return Hash().add(text).hex();
}

// An index has a line "STAMP HASH" for each settled file.
class Scanner {
 public:
  Scanner(const fs::path& root, const fs::path& index, const Snapshot::Filter& wanted,
          const Snapshot::Filter& worth_entering)
      : root_(root), index_(index), wanted_(wanted), worth_entering_(worth_entering) {
    if (fs::exists(index)) {
      old_index_ = read_file(index);
    }
    for (const std::string_view line : lines_of(old_index_)) {
      const std::size_t space = line.find(' ');
      known_.emplace(line.substr(0, space), line.substr(space + 1));
    }
  }

  Snapshot::Files run() {
    walk("");
    if (new_index_ != old_index_) {
      write_file_and_folder(index_, new_index_);
    }
    return std::move(files_);
  }

 private:
  void walk(const std::string& prefix) {
    const fs::path folder = root_ / prefix;
    const std::unique_ptr<DIR, int (*)(DIR*)> directory(opendir(folder.c_str()), closedir);
    if (!directory) {
      return;  // such as lost+found; the build names any file that it really needs
    }
    while (const dirent* entry = readdir(directory.get())) {
      if (entry->d_name[0] == '.') {
        continue;
      }
      const std::string path = prefix + entry->d_name;
      struct stat status = {};
      if (entry->d_type == DT_DIR ||
          (entry->d_type == DT_UNKNOWN && fs::is_directory(fs::symlink_status(root_ / path)))) {
        if (worth_entering_(path)) {
          walk(path + "/");
        }
      } else if (wanted_(path) && !is_alias(*entry, path) &&
                 fstatat(dirfd(directory.get()), entry->d_name, &status, 0) == 0 &&
                 S_ISREG(status.st_mode)) {
        add(path, status);
      }
    }
  }

  // Archives lose their links, and a tree must have the same digest however it arrives. Links to
  // elsewhere are followed, as a tree may be made of nothing else.
  bool is_alias(const dirent& entry, const std::string& path) const {
    std::error_code error;
    return entry.d_type == DT_LNK &&
           lies_under(fs::canonical(root_ / path, error).native(), fs::canonical(root_).native());
  }

  void add(const std::string& path, const struct stat& status) {
    const std::string stamp = stamp_of(status);
    const auto known = known_.find(stamp);
    std::string hash = known == known_.end() ? examine(path) : std::string(known->second);
    if (status.st_ctime + kSettlingSeconds < start_) {
      new_index_.append(stamp).append(" ").append(hash).append("\n");
    }
    if (hash != kProgramMark) {
      files_[path] = {.hash = std::move(hash), .is_executable = (status.st_mode & S_IXUSR) != 0};
    }
  }

  std::string examine(const std::string& path) const {
    const std::string text = read_file(root_ / path);
    return text.starts_with("\177ELF") ? std::string(kProgramMark) : hash_of_text(text);
  }

  const fs::path& root_;
  const fs::path& index_;
  const Snapshot::Filter& wanted_;
  const Snapshot::Filter& worth_entering_;
  const std::time_t start_ = std::time(nullptr);
  std::string old_index_;
  std::string new_index_;
  std::unordered_map<std::string_view, std::string_view> known_;
  Snapshot::Files files_;
};

}  // namespace

Snapshot Snapshot::scan(const fs::path& root, const fs::path& index, const Filter& wanted,
                        const Filter& worth_entering) {
  Snapshot snapshot;
  snapshot.files_ = Scanner(root, index, wanted, worth_entering).run();
  const auto shared_root = std::make_shared<const fs::path>(root);
  for (auto& [path, file] : snapshot.files_) {
    file.root = shared_root;
  }
  return snapshot;
}

std::string Snapshot::read(const std::string& path) const {
  const File& file = files_.at(path);
  if (file.changed_text) {
    return *file.changed_text;
  }
  std::string text = read_file(*file.root / path);
  if (hash_of_text(text) != file.hash) {
    throw BuildError((*file.root / path).string() + " changed during the build; run it again");
  }
  return text;
}

void Snapshot::write(const std::string& path, std::string text) {
  File& file = files_[path];
  file.hash = hash_of_text(text);
  file.changed_text = std::move(text);
}

void Snapshot::set_executable(const std::string& path, bool is_executable) {
  files_.at(path).is_executable = is_executable;
}

std::vector<std::string> Snapshot::changed_paths() const {
  std::vector<std::string> paths;
  for (const auto& [path, file] : files_) {
    if (file.changed_text) {
      paths.push_back(path);
    }
  }
  return paths;
}

std::string Snapshot::digest(const Filter& counted) const {
  Hash hash;
  for (const auto& [path, file] : files_) {
    if (!counted || counted(path)) {
      hash.add(path).add(file.hash).add(file.is_executable ? "x" : "-");
    }
  }
  return hash.hex();
}

std::string change_stamp(const fs::path& path) {
  struct stat status = {};
  return stat(path.c_str(), &status) == 0 ? stamp_of(status) : "";
}

}  // namespace pmusim::kernels
