#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pmusim::kernels {

// The files of a directory as they were at one moment, with changes held in memory. Patches alter
// a snapshot and never a tree, so there is nothing to undo.
class Snapshot {
 public:
  struct File {
    std::string hash;
    bool is_executable = false;
    std::optional<std::string> changed_text;
    std::shared_ptr<const std::filesystem::path> root;  // of the directory that it was found in
  };
  using Files = std::map<std::string, File, std::less<>>;
  using Filter = std::function<bool(std::string_view path)>;

  // Takes the files that `wanted` accepts, hidden ones and compiled programs aside. `index` is a
  // file that remembers hashes, so that only files whose status has changed are read.
  static Snapshot scan(const std::filesystem::path& root, const std::filesystem::path& index,
                       const Filter& wanted, const Filter& worth_entering);

  const Files& files() const { return files_; }
  bool has(std::string_view path) const { return files_.contains(path); }

  // Throws BuildError if the file has changed on disk since the scan.
  std::string read(const std::string& path) const;
  void write(const std::string& path, std::string text);
  void add(Snapshot more) { files_.merge(more.files_); }  // those that it lacks
  void set_executable(const std::string& path, bool is_executable);
  void remove(const std::string& path) { files_.erase(path); }
  std::vector<std::string> changed_paths() const;  // those written since the scan

  // Of the names and contents of the files that `counted` accepts, or of all.
  std::string digest(const Filter& counted = {}) const;

 private:
  Files files_;
};

// A word that changes whenever the file does, without reading it. Empty if there is no such file.
std::string change_stamp(const std::filesystem::path& path);

}  // namespace pmusim::kernels
