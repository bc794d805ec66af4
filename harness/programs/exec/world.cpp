#include "harness/programs/exec/world.h"

#include <fmt/format.h>
#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "harness/programs/exec/calls/system_call.h"

namespace pmusim::exec {
namespace {

using capi::Request;

constexpr int kTrapPerf = 6;  // TRAP_PERF

// The fields that follow si_addr are newer than the C library.
siginfo_t details_of_trap(const capi::SentSignal& trap) {
  siginfo_t info{};
  const std::array<std::uint64_t, 3> fields = {trap.address, trap.data, trap.type};
  std::memcpy(&info._sifields, fields.data(), sizeof fields);
  return info;
}

}  // namespace

World::World(RemoteMachine& own, const Setup& machine_setup, const std::filesystem::path& folder,
             std::string release, std::uint64_t seed)
    : machine(own),
      setup(machine_setup),
      listener(folder),
      events(machine, folder),
      files(machine, setup, std::move(release), folder / "root"),
      random(seed) {
  machine.connection().read_memory = [this](const capi::Words& question) {
    const Task* task = task_with(question[0]);
    try {
      return task != nullptr ? task->read_some(question[1], question[2]) : "";
    } catch (const ProcessGone&) {
      return std::string();
    }
  };
}

Task* World::task_with(std::int64_t tid) {
  const auto found = std::ranges::find(tasks, tid, &Task::tid);
  return found != tasks.end() ? &*found : nullptr;
}

Process* World::process_with(std::int64_t pid) {
  const auto found = std::ranges::find(processes, pid, &Process::pid);
  return found != processes.end() ? &*found : nullptr;
}

Task& World::first_task_of(const Process& process) {
  Task* first = nullptr;
  for (Task& task : tasks) {
    first =
        &task.process == &process && (first == nullptr || task.tid < first->tid) ? &task : first;
  }
  return *first;  // NOLINT(clang-analyzer-core.uninitialized.UndefReturn): a process has a task
}

pid_t World::host_of(std::int64_t id) const {
  const auto found = hosts_.find(static_cast<int>(id));
  // The host may have given the id of one that is gone to another.
  const bool is_there = std::ranges::count(tasks, id, &Task::tid) != 0 ||
                        std::ranges::count(processes, id, &Process::pid) != 0 ||
                        cycles_of_zombies.contains(static_cast<int>(id));
  if (found == hosts_.end() || !is_there) {
    throw Failure(ESRCH, "");
  }
  return found->second;
}

int World::id_of(pid_t host) const {
  const auto found = std::find_if(hosts_.rbegin(), hosts_.rend(),
                                  [&](const auto& each) { return each.second == host; });
  return found != hosts_.rend() ? found->first : host;
}

Task& World::add_process(pid_t host, int pid, const Task* maker) {
  Process& process = processes.emplace_back(listener, host);
  process.pid = pid;
  Task& task = tasks.emplace_back(process, host);
  task.tid = pid;
  hosts_[pid] = host;
  task.affinity = ~CpuSet() >> (task.affinity.size() - setup.scenario.cpu_count);
  if (maker != nullptr) {
    process.parent = maker->process.pid;
    process.program = maker->process.program;
    task.name = maker->name;
    task.affinity = maker->affinity;
    task.cpu = maker->cpu;
  }
  task.registers = process.link.receive().registers;
  return task;
}

Task& World::add_thread(pid_t host, int tid, const Task& maker) {
  Task& task = tasks.emplace_back(maker.process, host);
  task.tid = tid;
  hosts_[tid] = host;
  task.name = maker.name;
  task.affinity = maker.affinity;
  task.cpu = maker.cpu;
  task.registers = task.ask(TOOL_LOOK).registers;
  return task;
}

void World::begin_program(Task& task, const std::string& path) {
  constexpr std::size_t kLongestName = 15;
  task.ask(TOOL_WATCH, {}, watched_calls());
  task.name = std::filesystem::path(path).filename().string().substr(0, kLongestName);
  task.cleared_at_exit = 0;
  task.process.mappings.clear();
  task.process.holds_up_parent = false;
  machine.call(task, Request::exec, {}, task.name);
  const std::vector<pmusim_region> regions = task.regions();
  const auto file = std::ranges::find_if(regions, &pmusim_region::inode);
  task.process.program = file != regions.end() ? file->name : path;
  tell_of_mappings(task, 0, ~Address{0});
  events.close_unused();
}

void World::tell_of_mappings(const Task& task, Address start, Address end) {
  for (const pmusim_region& region : task.regions(start, end)) {
    const std::size_t size = offsetof(pmusim_region, name) + std::strlen(region.name);
    machine.call(task, Request::map, {}, {reinterpret_cast<const char*>(&region), size});
  }
}

void World::end_task(Task& task) {
  machine.end_task(task);
  tasks.remove_if([&](const Task& each) { return &each == &task; });
}

void World::end_process(Process& process) {
  while (std::ranges::any_of(tasks, [&](const Task& task) { return &task.process == &process; })) {
    end_task(first_task_of(process));
  }
  process.link.wait_until_dead();
  cycles_of_zombies[process.pid] = process.cycles + process.cycles_of_children;
  for (Process& child : processes) {
    child.parent = child.parent == process.pid ? 1 : child.parent;
  }
  processes.remove_if([&](const Process& each) { return &each == &process; });
  events.close_unused();
}

void World::post(Task& task, int signal, int code, bool is_for_thread, siginfo_t details) {
  details.si_signo = signal;
  details.si_errno = TOOL_DISGUISE | (details.si_pid == 0 ? TOOL_HAS_NO_PID : 0) | (code & 0xffff);
  details.si_pid = details.si_pid == 0 ? 1 : details.si_pid;
  details.si_code = is_for_thread ? SI_TKILL : SI_QUEUE;
  task.signals.push_back({details, is_for_thread});
  // The host then holds it, for whichever thread takes it first.
  if (!is_for_thread) {
    send_posted_signals(task);
  }
}

void World::send_posted_signals(Task& task) const {
  const pid_t process = task.process.link.host();
  for (const auto& [info, is_for_thread] : std::exchange(task.signals, {})) {
    std::string bytes = bytes_of(info);
    if (is_for_thread) {
      task.raw_with(bytes, SYS_rt_tgsigqueueinfo, process, task.host, info.si_signo, Inside{});
    } else {
      task.raw_with(bytes, SYS_rt_sigqueueinfo, process, info.si_signo, Inside{});
    }
  }
}

void World::post_due_signals() {
  for (const capi::SentSignal& sent : machine.take_signals()) {
    const EventFiles::File* file = events.find(sent.event);
    if (Task* trapped = task_with(sent.pid)) {
      post(*trapped, SIGTRAP, kTrapPerf, true, details_of_trap(sent));
    } else if (Task* owner = file != nullptr ? task_with(file->owner) : nullptr) {
      // As fcntl(2) has it, only a signal that was chosen says more.
      siginfo_t details{};
      details.si_band = sent.code == POLL_HUP ? POLLHUP | POLLERR : POLLIN | POLLRDNORM;
      details.si_fd = file->program_fd;
      post(*owner, file->signal != 0 ? file->signal : SIGIO,
           file->signal != 0 ? static_cast<int>(sent.code) : SI_KERNEL, file->is_owner_a_thread,
           file->signal != 0 ? details : siginfo_t{});
    }
  }
  for (Process& process : processes) {
    if (process.alarm != model::kNever && process.alarm <= machine.now()) {
      process.alarm = process.alarm_interval != 0
                          ? std::max(process.alarm + process.alarm_interval, machine.now() + 1)
                          : model::kNever;
      post(first_task_of(process), SIGALRM, SI_KERNEL, false);
    }
  }
}

std::int64_t World::refuse(const std::string& what, int error) {
  if (refused_.insert(what).second) {
    fmt::print(stderr, "pmusim: {}\n", what);
  }
  return -error;
}

}  // namespace pmusim::exec
