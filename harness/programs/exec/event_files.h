#pragma once

#include <sys/stat.h>

#include <filesystem>
#include <map>

#include "harness/programs/exec/remote_machine.h"

namespace pmusim::exec {

// To the host, an event is a file with no name, which its ring is mapped from. So the host itself
// follows it through dup(), fork() and exec(), and a lock shows when the last use of it has gone.
class EventFiles {
 public:
  struct File {
    std::int64_t event;
    Descriptor own;
    // For SIGIO.
    int program_fd = -1;
    int owner = 0;
    bool is_owner_a_thread = false;
    int signal = 0;
    bool is_async = false;
  };

  EventFiles(RemoteMachine& machine, std::filesystem::path folder)
      : machine_(machine), folder_(std::move(folder)) {}

  bool is_empty() const { return files_.empty(); }
  std::int64_t next_event() { return ++last_event_; }
  // Gives the task a descriptor for the event, and returns it or a negative errno.
  std::int64_t give(const Task& task, std::int64_t event, bool closes_at_exec);

  File* find(const struct stat& status);
  File* find(const Task& task, std::uint64_t fd);
  File* find(std::int64_t event);

  void close_if_unused(const File& file);
  void close_unused();

 private:
  RemoteMachine& machine_;
  std::filesystem::path folder_;
  std::map<std::int64_t, File> files_;  // by event
  std::map<std::pair<dev_t, ino_t>, std::int64_t> events_;
  std::int64_t last_event_ = 0;
};

// Absent if the task has no such descriptor.
std::optional<struct stat> status_of(const Task& task, std::uint64_t fd);

}  // namespace pmusim::exec
