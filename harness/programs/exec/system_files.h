#pragma once

#include <sys/stat.h>

#include <filesystem>
#include <map>
#include <set>

#include "harness/machine/setup.h"
#include "harness/programs/exec/remote_machine.h"

namespace pmusim::exec {

// The machine's /sys, and the files of its /proc that are not about a task. They are real files in
// a folder, to which the program's paths are redirected.
class SystemFiles {
 public:
  SystemFiles(RemoteMachine& machine, const Setup& setup, std::string release,
              std::filesystem::path root);

  // `path` is absolute and normal. If so, the machine has the file under root(), or has none.
  static bool covers(std::string_view path);
  const std::filesystem::path& root() const { return root_; }
  const std::string& release() const { return release_; }

  // Puts a line or more into a file, which keeps its inode.
  void put(const std::filesystem::path& path, std::string_view text) const;

  bool is_setting(const struct stat& status) const;
  // Through the driver's own handler. Throws Failure.
  void write_setting(const Task& task, const struct stat& status, std::string_view text);

 private:
  struct Setting {
    bool is_in_sysfs;
    std::string name;
  };

  void put_settings();
  void put_cpus(const Setup& setup) const;
  void put_cpuinfo(const Setup& setup) const;

  RemoteMachine& machine_;
  std::string release_;
  std::filesystem::path root_;
  std::map<std::pair<dev_t, ino_t>, Setting> settings_;
};

}  // namespace pmusim::exec
