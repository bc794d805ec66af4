// The calls that take a path, which may be one of the machine's own.
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>

#include "harness/programs/exec/calls/system_call.h"

namespace pmusim::exec {
namespace {

namespace fs = std::filesystem;

std::string status_text(World& world, const Task& task) {
  const auto threads = std::ranges::count(world.tasks, task.process.pid,
                                          [](const Task& each) { return each.process.pid; });
  return fmt::format(
      "Name:\t{0}\nState:\t{1}\nTgid:\t{2}\nPid:\t{3}\nPPid:\t{4}\nTracerPid:\t0\n"
      "Uid:\t{5}\t{5}\t{5}\t{5}\nGid:\t{6}\t{6}\t{6}\t{6}\nNStgid:\t{2}\nNSpid:\t{3}\nVmPeak:\t0 "
      "kB\nThreads:\t{7}",
      task.name, task.wait ? "S (sleeping)" : "R (running)", task.process.pid, task.tid,
      task.process.parent, getuid(), getgid(), threads);
}

std::string maps_text(const Task& task) {
  std::string text;
  for (const pmusim_region& region : task.regions()) {
    const auto flag = [&](unsigned bit, char letter) {
      return (region.protection & bit) != 0 ? letter : '-';
    };
    text += fmt::format("{}{:08x}-{:08x} {}{}{}p {:08x} {:02x}:{:02x} {} {}",
                        text.empty() ? "" : "\n", region.start, region.start + region.size,
                        flag(PROT_READ, 'r'), flag(PROT_WRITE, 'w'), flag(PROT_EXEC, 'x'),
                        region.inode != 0 ? region.offset : 0, major(region.device),
                        minor(region.device), region.inode, region.name);
  }
  return text;
}

// Makes the folder of a task as it is now, with or without the files that cost more.
void put_task(World& world, const Task& task, const fs::path& folder, bool has_maps) {
  world.files.put(folder / "comm", task.name);
  world.files.put(folder / "status", status_text(world, task));
  if (has_maps) {
    world.files.put(folder / "maps", maps_text(task));
  }
  std::error_code exists;
  fs::create_symlink(task.process.program, world.files.root() / folder / "exe", exists);
}

void put_process(World& world, const Task& first, bool has_maps) {
  const fs::path folder = fmt::format("proc/{}", first.tid);
  fs::remove_all(world.files.root() / folder);
  put_task(world, first, folder, has_maps);
  for (const Task& task : world.tasks) {
    if (&task.process == &first.process) {
      put_task(world, task, folder / "task" / std::to_string(task.tid), has_maps);
    }
  }
}

std::optional<int> id_in(const fs::path& part) {
  const std::string text = part;
  int id = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), id);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(id)
                                                                  : std::nullopt;
}

// For a path below /proc. What names ids or mappings is made up afresh, and the host has the rest.
std::optional<fs::path> path_for_task(const Call& call, const fs::path& below) {
  World& world = call.world;
  const std::vector<fs::path> parts(below.begin(), below.end());
  const bool is_own = parts[0] == "self" || parts[0] == "thread-self";
  const std::optional<int> id = parts[0] == "self" ? call.task.process.pid
                                : is_own           ? call.task.tid
                                                   : id_in(parts[0]);
  if (!id) {
    return std::nullopt;
  }
  const Task* task = world.task_with(*id);
  const bool is_in_thread = parts.size() > 2 && parts[1] == "task" && id_in(parts[2]);
  const Task* subject = is_in_thread ? world.task_with(*id_in(parts[2])) : task;
  if (task == nullptr || subject == nullptr) {
    throw Failure(ENOENT, "");
  }
  const std::size_t first = is_in_thread ? 3 : 1;
  const fs::path file = first < parts.size() ? parts[first] : "";
  fs::path rest;
  for (std::size_t i = first; i < parts.size(); ++i) {
    rest /= parts[i];
  }
  if (file.empty() || file == "task" || file == "comm" || file == "status" || file == "maps" ||
      file == "exe") {
    put_process(world, *task, file == "maps" || file.empty());
    const fs::path folder = world.files.root() / fmt::format("proc/{}", *id);
    return (is_in_thread ? folder / "task" / parts[2] : folder) / rest;
  }
  // Valgrind hides itself in some of a process's own.
  return is_own && !is_in_thread ? std::nullopt
                                 : std::optional(fmt::format("/proc/{}", subject->host) / rest);
}

// Absent if the host is to have the path as it is.
std::optional<fs::path> redirected(const Call& call, const std::string& written, bool opens) {
  if (!written.starts_with('/')) {
    return std::nullopt;
  }
  const fs::path path = fs::path(written).lexically_normal();
  World& world = call.world;
  if (SystemFiles::covers(path.native())) {
    return world.files.root() / path.relative_path();
  }
  if (opens && (path == "/proc" || path == "/proc/")) {
    for (const fs::directory_entry& old : fs::directory_iterator(world.files.root() / "proc")) {
      if (id_in(old.path().filename())) {
        fs::remove_all(old);
      }
    }
    for (const Process& process : world.processes) {
      put_process(world, world.first_task_of(process), true);
    }
    return world.files.root() / "proc";
  }
  const bool is_below = path.native().starts_with("/proc/") && path != "/proc/";
  return is_below ? path_for_task(call, path.lexically_relative("/proc")) : std::nullopt;
}

template <unsigned kPath>
Result look_at_path(const Call& call) {
  const std::optional<fs::path> path =
      call[kPath] != 0 ? redirected(call, call.task.read_text(call[kPath]), false) : std::nullopt;
  std::string bytes = path.value_or("").native() + '\0';
  return path ? Result(call.with(kPath, Inside{}, bytes)) : kForHost;
}

template <unsigned kPath>
Result on_readlink(const Call& call) {
  if (call.task.read_text(call[kPath]) != "/proc/self") {
    return look_at_path<kPath>(call);
  }
  const std::string pid = std::to_string(call.task.process.pid).substr(0, call[kPath + 2]);
  call.task.write(call[kPath + 1], pid);
  return std::ssize(pid);
}

// Opening one waits for its other end, which pmusim would never let run.
bool is_a_named_pipe(const Call& call, int folder, const std::string& path) {
  std::string bytes = std::string(sizeof(struct stat), '\0') + path + '\0';
  return !path.starts_with("/dev/") && !path.starts_with("/proc/") &&
         call.task.raw_with(bytes, SYS_newfstatat, folder, Inside{sizeof(struct stat)}, Inside{},
                            0) == 0 &&
         S_ISFIFO(value_in<struct stat>(bytes).st_mode);
}

template <unsigned kPath>
Result on_open(const Call& call) {
  const std::string written = call.task.read_text(call[kPath]);
  const int flags = call.as_int(kPath + 1);
  const int folder = kPath == 0 ? AT_FDCWD : call.as_int(0);
  const std::optional<fs::path> path = redirected(call, written, true);
  if (!path) {
    const bool may_wait = (flags & (O_NONBLOCK | O_PATH | O_DIRECTORY | O_RDWR)) == 0;
    return may_wait && is_a_named_pipe(call, folder, written)
               ? Result(
                     call.unsupported("a named pipe that is opened without O_NONBLOCK or O_RDWR"))
               : kForHost;
  }
  const bool is_made_up = path->native().starts_with(call.world.files.root().native());
  if (struct stat status{};
      is_made_up && (flags & O_ACCMODE) != O_RDONLY &&
      (stat(path->c_str(), &status) != 0 || !call.world.files.is_setting(status))) {
    return -EACCES;
  }
  std::string bytes = path->native() + '\0';
  return call.task.raw_with(bytes, SYS_open, Inside{},
                            is_made_up ? flags & ~(O_TRUNC | O_CREAT) : flags, call[kPath + 2]);
}

Result on_uname(const Call& call) {
  utsname names{};
  uname(&names);
  std::ranges::fill(names.release, '\0');
  call.world.files.release().copy(names.release, sizeof names.release - 1);
  call.task.store(call[0], names);
  return 0;
}

constexpr Handler kPathHandlers[] = {
    {SYS_open, on_open<0>},
    {SYS_openat, on_open<1>},
    {SYS_stat, look_at_path<0>},
    {SYS_lstat, look_at_path<0>},
    {SYS_access, look_at_path<0>},
    {SYS_chdir, look_at_path<0>},
    {SYS_getxattr, look_at_path<0>},
    {SYS_lgetxattr, look_at_path<0>},
    {SYS_newfstatat, look_at_path<1>},
    {SYS_statx, look_at_path<1>},
    {SYS_faccessat, look_at_path<1>},
    {SYS_faccessat2, look_at_path<1>},
    {SYS_readlink, on_readlink<0>},
    {SYS_readlinkat, on_readlink<1>},
    {SYS_uname, on_uname},
};

}  // namespace

std::span<const Handler> path_handlers() {
  return kPathHandlers;
}

}  // namespace pmusim::exec
