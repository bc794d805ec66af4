// The calls that make, end, name and place tasks. The ids that the program sees are the machine's.
#include <fmt/format.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <cerrno>
#include <climits>

#include "harness/programs/exec/calls/system_call.h"

namespace pmusim::exec {
namespace {

using capi::Request;

// After a vfork() the parent stands until its child starts a program or ends.
Result wait_for_vforked(const Call& call) {
  const auto pid = static_cast<std::int64_t>(call.wait().progress);
  const Process* child = call.world.process_with(pid);
  return child != nullptr && child->holds_up_parent ? Result(Result::Kind::blocked) : pid;
}

struct CloneArguments {
  std::uint64_t flags;
  Address stack = 0;
  Address parents_tid = 0;
  Address childs_tid = 0;
};

// pmusim writes and clears the ids itself, and Valgrind gives a vforked child memory of its own.
std::int64_t clone_on_host(Task& task, const CloneArguments& asked) {
  constexpr std::uint64_t kEmulated =
      CLONE_VFORK | CLONE_PARENT_SETTID | CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID;
  const bool is_thread = (asked.flags & CLONE_THREAD) != 0;
  return task.make_other_call(SYS_clone, {asked.flags & ~kEmulated & ~(is_thread ? 0U : CLONE_VM),
                                          is_thread ? asked.stack : 0, 0, 0, task.argument(4)});
}

Result on_clone(const Call& call) {
  if (!call.is_first_try()) {
    return wait_for_vforked(call);
  }
  const CloneArguments asked = call.number == SYS_clone
                                   ? CloneArguments{call[0], call[1], call[2], call[3]}
                               : call.number == SYS_fork ? CloneArguments{SIGCHLD}
                                                         : CloneArguments{CLONE_VFORK | SIGCHLD};
  const bool is_thread = (asked.flags & CLONE_THREAD) != 0;
  const bool is_vfork = (asked.flags & CLONE_VFORK) != 0;
  if ((asked.flags & (CLONE_PIDFD | CLONE_NEWPID | CLONE_NEWNS | CLONE_NEWUSER)) != 0 ||
      (!is_thread && !is_vfork && (asked.flags & (CLONE_VM | CLONE_FILES | CLONE_FS)) != 0)) {
    return call.unsupported("clone() for anything but a thread or a plain process");
  }
  World& world = call.world;
  const auto id =
      static_cast<int>(world.machine.call(call.task, Request::fork, {is_thread ? 1 : 0}).code);
  const auto host = static_cast<pid_t>(clone_on_host(call.task, asked));
  if (host < 0) {
    Task never_run(call.task.process, 0);
    never_run.tid = id;
    never_run.cpu = call.task.cpu;
    world.machine.end_task(never_run);
    return host;
  }
  Task& child =
      is_thread ? world.add_thread(host, id, call.task) : world.add_process(host, id, &call.task);
  child.registers = call.task.registers;
  child[Task::ax] = 0;
  child[Task::sp] = asked.stack != 0 ? asked.stack : child[Task::sp];
  child.cleared_at_exit = (asked.flags & CLONE_CHILD_CLEARTID) != 0 ? asked.childs_tid : 0;
  if ((asked.flags & CLONE_CHILD_SETTID) != 0) {
    child.store(asked.childs_tid, id);
  }
  if ((asked.flags & CLONE_PARENT_SETTID) != 0) {
    call.task.store(asked.parents_tid, id);
  }
  if (!is_vfork) {
    return id;
  }
  child.process.holds_up_parent = true;
  call.wait().progress = id;
  return Result::Kind::blocked;
}

Task* other_thread(const Call& call) {
  const auto other = std::ranges::find_if(call.world.tasks, [&](const Task& each) {
    return &each.process == &call.task.process && &each != &call.task;
  });
  return other != call.world.tasks.end() ? &*other : nullptr;
}

// In new memory of the task's own.
Address place_text(Task& task, const std::string& text) {
  const Address address = task.make_other_call(
      SYS_mmap, {0, text.size() + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, ~0UL});
  task.write(address, text);
  return address;
}

// Valgrind starts a program with its path for argv[0]. A script's interpreter keeps its own.
void restore_first_argument(Task& task, const std::string& path, const std::string& wanted) {
  const Address pointer = task[Task::sp] + sizeof(long);
  const auto old = task.load<Address>(pointer);
  if (wanted == path || task.read_text(old) != path) {
    return;
  }
  // Some programs count on the arguments being next to each other.
  const Address address =
      wanted.size() <= path.size() ? old + path.size() - wanted.size() : place_text(task, wanted);
  task.write(address, wanted);
  task.store(pointer, address);
}

Result on_execve(const Call& call) {
  Task& task = call.task;
  if (task.tid != task.process.pid) {
    return call.unsupported("execve() in any thread but a process's first");
  }
  const std::string written = task.read_text(call[0]);
  const bool is_own =
      written == "/proc/self/exe" || written == fmt::format("/proc/{}/exe", task.process.pid);
  const std::string path = is_own ? task.process.program : written;
  const Address first = call[1] != 0 ? task.load<Address>(call[1]) : 0;
  const std::string first_argument = first != 0 ? task.read_text(first) : "";
  const Address place = is_own ? place_text(task, path) : call[0];
  // The machine may ask for the program's memory, which is about to go.
  call.world.machine.catch_up();
  try {
    return task.make_other_call(SYS_execve, {place, call[1], call[2]});
  } catch (const ProcessGone&) {
    task.process.link.reconnect(call.world.listener);
  }
  task.registers = task.process.link.receive().registers;
  while (Task* other = other_thread(call)) {
    call.world.end_task(*other);
  }
  restore_first_argument(task, path, first_argument);
  call.world.begin_program(task, written);
  return static_cast<std::int64_t>(task[Task::ax]);
}

Result on_exit_group(const Call& call) {
  call.world.machine.catch_up();
  call.task.send(TOOL_RAW_CALL, {SYS_exit_group, call.as_int(0)});
  call.world.end_process(call.task.process);
  return Result::Kind::gone;
}

Result on_exit(const Call& call) {
  Task& task = call.task;
  const Task* other = other_thread(call);
  if (other == nullptr) {
    return on_exit_group(call);
  }
  if (const Address address = task.cleared_at_exit; address != 0) {
    task.ask(TOOL_WRITE, {static_cast<long>(address)}, bytes_of(0));
    wake_futex(call.world, task.process, address, INT_MAX, false);
  }
  const Task last_words = task;
  call.world.end_task(task);
  last_words.send(TOOL_END_THREAD, {other->host});
  return Result::Kind::gone;
}

void account_for_child(const Call& call, int pid, Address usage, bool is_reaped) {
  const auto zombie = call.world.cycles_of_zombies.find(pid);
  const model::Cycle cycles = zombie != call.world.cycles_of_zombies.end() ? zombie->second : 0;
  if (is_reaped) {
    call.task.process.cycles_of_children += cycles;
    call.world.cycles_of_zombies.erase(pid);
  }
  if (usage != 0) {
    const timespec time = length_of(call, cycles);
    call.task.store(usage, rusage{.ru_utime = {time.tv_sec, time.tv_nsec / 1000}});
  }
}

// A negative id stands for a process group.
std::int64_t on_host(const Call& call, int id, int error = ESRCH) {
  try {
    return id > 0 ? call.world.host_of(id) : id < -1 ? -call.world.host_of(-id) : id;
  } catch (const Failure&) {
    throw Failure(error, "");
  }
}

// Null unless the wait is for children that have stopped, and one has. An `id` of 0 means any.
Process* stopped_child(const Call& call, int id, std::uint64_t options) {
  const auto found = std::ranges::find_if(call.world.processes, [&](const Process& each) {
    return each.parent == call.task.process.pid && (id <= 0 || id == each.pid) && each.is_stopped &&
           !each.has_told_of_stop;
  });
  if ((options & WSTOPPED) == 0 || found == call.world.processes.end()) {
    return nullptr;
  }
  found->has_told_of_stop = (options & WNOWAIT) == 0;
  return &*found;
}

Result on_wait4(const Call& call) {
  if (const Process* child = stopped_child(call, call.as_int(0), call[2])) {
    if (call[1] != 0) {
      call.task.store(call[1], W_STOPCODE(SIGSTOP));
    }
    account_for_child(call, child->pid, call[3], false);
    return child->pid;
  }
  const std::int64_t host = call.task.raw(SYS_wait4, on_host(call, call.as_int(0), ECHILD), call[1],
                                          call[2] | WNOHANG, 0);
  if (host <= 0) {
    return host == 0 && (call[2] & WNOHANG) == 0 ? call.block(true) : host;
  }
  const int pid = call.world.id_of(static_cast<pid_t>(host));
  account_for_child(call, pid, call[3], true);
  return pid;
}

Result on_waitid(const Call& call) {
  const int kind = call.as_int(0);
  if (const Process* child = stopped_child(call, kind == P_PID ? call.as_int(1) : 0, call[3])) {
    siginfo_t info{.si_signo = SIGCHLD, .si_code = CLD_STOPPED};
    info.si_pid = child->pid;
    info.si_status = SIGSTOP;
    call.task.store(call[2], info);
    return 0;
  }
  std::string bytes = bytes_of(siginfo_t{});
  const std::int64_t id =
      kind == P_PID || kind == P_PGID ? on_host(call, call.as_int(1), ECHILD) : call.as_int(1);
  const std::int64_t result =
      call.task.raw_with(bytes, SYS_waitid, call[0], id, Inside{}, call[3] | WNOHANG, 0);
  auto info = value_in<siginfo_t>(bytes);
  if (result < 0 || (info.si_pid == 0 && (call[3] & WNOHANG) == 0)) {
    return result < 0 ? result : call.block(true);
  }
  if (info.si_pid != 0) {
    info.si_pid = call.world.id_of(info.si_pid);
    info.si_utime = info.si_stime = 0;
    account_for_child(call, info.si_pid, call[4], (call[3] & WNOWAIT) == 0);
  }
  if (call[2] != 0) {
    call.task.store(call[2], info);
  }
  return 0;
}

Task& task_named(const Call& call) {
  Task* task = call.as_int(0) != 0 ? call.world.task_with(call.as_int(0)) : &call.task;
  if (task == nullptr) {
    throw Failure(ESRCH, "");
  }
  return *task;
}

Result on_sched_getaffinity(const Call& call) {
  const std::size_t size = (call.world.setup.scenario.cpu_count + 63) / 64 * sizeof(long);
  if (static_cast<unsigned>(call[1]) < size) {
    return -EINVAL;
  }
  call.task.write(call[2], bytes_of(task_named(call).affinity).substr(0, size));
  return static_cast<std::int64_t>(size);
}

Result on_sched_setaffinity(const Call& call) {
  Task& task = task_named(call);
  const std::string bytes = call.task.read(
      call[2], std::min<std::size_t>(static_cast<unsigned>(call[1]), sizeof(CpuSet)));
  const CpuSet cpus = value_in<CpuSet>(bytes) &
                      ~CpuSet() >> (CpuSet().size() - call.world.setup.scenario.cpu_count);
  if (cpus.none()) {
    return -EINVAL;
  }
  task.affinity = cpus;
  while (!cpus[task.cpu]) {
    task.cpu = (task.cpu + 1) % cpus.size();
  }
  return 0;
}

Result on_getcpu(const Call& call) {
  for (const unsigned index : {0, 1}) {
    if (call[index] != 0) {
      call.task.store(call[index], index == 0 ? call.task.cpu : 0);
    }
  }
  return 0;
}

Result on_set_tid_address(const Call& call) {
  call.task.cleared_at_exit = call[0];
  return call.task.tid;
}

Result on_sched_yield(const Call& call) {
  call.world.is_turn_over = true;
  return 0;
}

template <unsigned kId>
Result with_host_id(const Call& call) {
  return call.as_int(kId) == 0 ? Result(kForHost) : call.with(kId, on_host(call, call.as_int(kId)));
}

// The group and the session that pmusim was started in keep the host's ids.
Result group_or_session(const Call& call) {
  const bool names_one = call.number == SYS_getpgid || call.number == SYS_getsid;
  const std::int64_t host = call.with(0, names_one ? on_host(call, call.as_int(0)) : 0);
  return host > 0 ? call.world.id_of(static_cast<pid_t>(host)) : host;
}

Result on_setpgid(const Call& call) {
  const bool is_ours = call.world.task_with(call.as_int(1)) != nullptr;
  return call.task.raw(SYS_setpgid, on_host(call, call.as_int(0)),
                       is_ours ? on_host(call, call.as_int(1)) : call.as_int(1));
}

Result on_priority(const Call& call) {
  constexpr int kIoProcess = 1;
  const bool is_for_io = call.number == SYS_ioprio_get || call.number == SYS_ioprio_set;
  const int kind = call.as_int(0) - (is_for_io ? kIoProcess : 0);
  return kind == PRIO_USER ? kForHost : with_host_id<1>(call);
}

constexpr Handler kProcessHandlers[] = {
    {SYS_clone, on_clone},
    {SYS_fork, on_clone},
    {SYS_vfork, on_clone},
    {SYS_execve, on_execve},
    {SYS_exit, on_exit},
    {SYS_exit_group, on_exit_group},
    {SYS_wait4, on_wait4},
    {SYS_waitid, on_waitid},
    {SYS_getpid, [](const Call& call) { return Result(call.task.process.pid); }},
    {SYS_getppid, [](const Call& call) { return Result(call.task.process.parent); }},
    {SYS_gettid, [](const Call& call) { return Result(call.task.tid); }},
    {SYS_set_tid_address, on_set_tid_address},
    {SYS_sched_getaffinity, on_sched_getaffinity},
    {SYS_sched_setaffinity, on_sched_setaffinity},
    {SYS_getcpu, on_getcpu},
    {SYS_sched_yield, on_sched_yield},
    {SYS_getpgid, group_or_session},
    {SYS_getpgrp, group_or_session},
    {SYS_getsid, group_or_session},
    {SYS_setsid, group_or_session},
    {SYS_setpgid, on_setpgid},
    {SYS_getpriority, on_priority},
    {SYS_setpriority, on_priority},
    {SYS_ioprio_get, on_priority},
    {SYS_ioprio_set, on_priority},
    {SYS_pidfd_open, with_host_id<0>},
    {SYS_prlimit64, with_host_id<0>},
    {SYS_sched_setparam, with_host_id<0>},
    {SYS_sched_getparam, with_host_id<0>},
    {SYS_sched_setscheduler, with_host_id<0>},
    {SYS_sched_getscheduler, with_host_id<0>},
    {SYS_sched_setattr, with_host_id<0>},
    {SYS_sched_getattr, with_host_id<0>},
    {SYS_sched_rr_get_interval, with_host_id<0>},
    {SYS_get_robust_list, with_host_id<0>},
    {SYS_process_vm_readv, with_host_id<0>},
    {SYS_process_vm_writev, with_host_id<0>},
    {SYS_migrate_pages, with_host_id<0>},
    {SYS_move_pages, with_host_id<0>},
};

}  // namespace

std::span<const Handler> process_handlers() {
  return kProcessHandlers;
}

}  // namespace pmusim::exec
