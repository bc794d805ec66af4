#include "harness/programs/exec/event_files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>

namespace pmusim::exec {

std::optional<struct stat> status_of(const Task& task, std::uint64_t fd) {
  std::string bytes(sizeof(struct stat), '\0');
  return task.raw_with(bytes, SYS_fstat, static_cast<int>(fd), Inside{}) == 0
             ? std::optional(value_in<struct stat>(bytes))
             : std::nullopt;
}

std::int64_t EventFiles::give(const Task& task, std::int64_t event, bool closes_at_exec) {
  const std::string path = folder_ / "perf_event";
  File& file = files_[event];
  file.event = event;
  file.own.reset(open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR));
  struct stat status {};
  std::string name = path + '\0';
  const std::int64_t fd =
      fstat(file.own.number(), &status) != 0
          ? -EMFILE
          : task.raw_with(name, SYS_open, Inside{}, O_RDWR | (closes_at_exec ? O_CLOEXEC : 0));
  unlink(path.c_str());
  events_[{status.st_dev, status.st_ino}] = event;
  if (fd >= 0) {
    task.raw(SYS_flock, fd, LOCK_SH);
  } else {
    close_if_unused(file);
  }
  return fd;
}

EventFiles::File* EventFiles::find(std::int64_t event) {
  const auto found = files_.find(event);
  return found != files_.end() ? &found->second : nullptr;
}

EventFiles::File* EventFiles::find(const struct stat& status) {
  const auto found = events_.find({status.st_dev, status.st_ino});
  return found != events_.end() ? find(found->second) : nullptr;
}

EventFiles::File* EventFiles::find(const Task& task, std::uint64_t fd) {
  const std::optional<struct stat> status = is_empty() ? std::nullopt : status_of(task, fd);
  return status ? find(*status) : nullptr;
}

void EventFiles::close_if_unused(const File& file) {
  if (!file.own.is_open() || flock(file.own.number(), LOCK_EX | LOCK_NB) == 0) {
    const std::int64_t event = file.event;
    std::erase_if(events_, [&](const auto& each) { return each.second == event; });
    files_.erase(event);
    machine_.ask(capi::Request::close, {event});
  }
}

void EventFiles::close_unused() {
  for (auto next = files_.begin(); next != files_.end();) {
    close_if_unused((next++)->second);
  }
}

}  // namespace pmusim::exec
