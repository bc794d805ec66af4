// The calls that send signals or wait for them, and futexes.
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <climits>

#include "harness/programs/exec/calls/system_call.h"

namespace pmusim::exec {
namespace {

// `id` is that of a thread or of a process.
Result send_to(const Call& call, int id, int signal, bool is_for_thread,
               std::optional<siginfo_t> given = {}) {
  World& world = call.world;
  if (signal < 0 || signal >= NSIG) {
    return -EINVAL;
  }
  const Process* process = is_for_thread ? nullptr : world.process_with(id);
  Task* task = process != nullptr ? &world.first_task_of(*process) : world.task_with(id);
  if (task == nullptr || signal == 0) {
    return task != nullptr || world.cycles_of_zombies.contains(id) ? 0 : -ESRCH;
  }
  if (signal == SIGTSTP || signal == SIGTTIN || signal == SIGTTOU) {
    return call.unsupported("job control");
  }
  // To the host, a process that gets no turns is as good as stopped.
  if (signal == SIGSTOP || signal == SIGCONT) {
    task->process.has_told_of_stop &= task->process.is_stopped;
    task->process.is_stopped = signal == SIGSTOP;
  }
  if (signal == SIGSTOP) {
    return 0;
  }
  if (signal == SIGKILL) {
    const bool is_own = &task->process == &call.task.process;
    world.machine.catch_up();
    kill(task->process.link.host(), SIGKILL);
    world.end_process(task->process);
    return is_own ? Result(Result::Kind::gone) : 0;
  }
  siginfo_t details{};
  details.si_code = is_for_thread ? SI_TKILL : SI_USER;
  details.si_pid = call.task.process.pid;
  details.si_uid = getuid();
  details = given.value_or(details);
  world.post(*task, signal, details.si_code, is_for_thread, details);
  return 0;
}

// A group is the program's processes that the host has in it, and never one outside.
Result send_to_group(const Call& call, int id, int signal) {
  World& world = call.world;
  const pid_t own = call.task.process.link.host();
  const bool is_known = world.task_with(-id) != nullptr || world.cycles_of_zombies.contains(-id);
  const pid_t group = id == 0 ? getpgid(own) : is_known ? world.host_of(-id) : -id;
  std::vector<int> members;
  for (const Process& process : world.processes) {
    const pid_t host = process.link.host();
    if (id == -1 ? host != own : getpgid(host) == group) {
      // The caller may not outlive its own.
      members.insert(host == own ? members.end() : members.begin(), process.pid);
    }
  }
  Result result = -ESRCH;
  for (const int member : members) {
    result = send_to(call, member, signal, false);
  }
  return result;
}

Result on_kill(const Call& call) {
  return call.as_int(0) > 0 ? send_to(call, call.as_int(0), call.as_int(1), false)
                            : send_to_group(call, call.as_int(0), call.as_int(1));
}

Result on_sigsuspend(const Call& call) {
  call.wait();
  return call.has_signal_under(call.task.load<std::uint64_t>(call[0])) ? kForHost
                                                                       : Result::Kind::blocked;
}

Result on_sigtimedwait(const Call& call) {
  const bool has_timeout = call.is_first_try() && call[2] != 0;
  const bool is_late = call.has_waited(
      has_timeout ? std::optional(call.task.load<timespec>(call[2])) : std::nullopt);
  call.world.send_posted_signals(call.task);
  std::string bytes = bytes_of(siginfo_t{}) + bytes_of(timespec{});
  const std::int64_t signal =
      call.task.raw_with(bytes, call.number, call[0], Inside{}, Inside{sizeof(siginfo_t)}, call[3]);
  if (signal == -EAGAIN && !is_late) {
    return call.block(false);
  }
  if (auto info = value_in<siginfo_t>(bytes); signal > 0 && call[1] != 0) {
    if (signal == SIGCHLD && info.si_code > 0) {
      info.si_pid = call.world.id_of(info.si_pid);
    }
    TOOL_UNDISGUISE(info, info.si_pid);
    call.task.store(call[1], info);
  }
  return signal;
}

Result wait_on_futex(const Call& call, bool is_absolute, bool is_shared) {
  if (call.is_first_try()) {
    if (call.task.load<int>(call[0]) != call.as_int(2)) {
      return -EAGAIN;
    }
    Wait wait{.futex = call[0], .is_futex_shared = is_shared};
    if (call[3] != 0) {
      const auto time = call.task.load<timespec>(call[3]);
      const clockid_t clock =
          (call[1] & FUTEX_CLOCK_REALTIME) != 0 ? CLOCK_REALTIME : CLOCK_MONOTONIC;
      wait.deadline = is_absolute ? cycle_at(call, clock, time)
                                  : call.world.machine.now() + cycles_in(call, time);
    }
    call.wait() = wait;
  }
  return call.wait().is_woken  ? 0
         : call.has_waited({}) ? Result(-ETIMEDOUT)
                               : call.block(call[3] == 0);
}

// A waiter must bear with a wake-up that was not for it, so to wake it serves for requeueing it.
Result on_futex(const Call& call) {
  const bool is_shared = (call[1] & FUTEX_PRIVATE_FLAG) == 0;
  const auto wake = [&](Address address, int most) {
    return wake_futex(call.world, call.task.process, address, most, is_shared);
  };
  switch (const int operation = call.as_int(1) & FUTEX_CMD_MASK) {
    case FUTEX_WAIT:
    case FUTEX_WAIT_BITSET:
      return wait_on_futex(call, operation == FUTEX_WAIT_BITSET, is_shared);
    case FUTEX_WAKE:
      return wake(call[0], call.as_int(2));
    case FUTEX_WAKE_BITSET:
    case FUTEX_REQUEUE:
    case FUTEX_CMP_REQUEUE:
      return wake(call[0], INT_MAX);
    case FUTEX_WAKE_OP: {
      const std::int64_t result = call.with(1, call.as_int(1));
      return result < 0 ? result : wake(call[0], INT_MAX) + wake(call[4], INT_MAX);
    }
    default:
      return call.unsupported("futexes with priority inheritance");
  }
}

constexpr Handler kSignalHandlers[] = {
    {SYS_kill, on_kill},
    {SYS_tkill,
     [](const Call& call) { return send_to(call, call.as_int(0), call.as_int(1), true); }},
    {SYS_tgkill,
     [](const Call& call) { return send_to(call, call.as_int(1), call.as_int(2), true); }},
    {SYS_rt_sigqueueinfo,
     [](const Call& call) {
       return send_to(call, call.as_int(0), call.as_int(1), false,
                      call.task.load<siginfo_t>(call[2]));
     }},
    {SYS_rt_tgsigqueueinfo,
     [](const Call& call) {
       return send_to(call, call.as_int(1), call.as_int(2), true,
                      call.task.load<siginfo_t>(call[3]));
     }},
    {SYS_pause, [](const Call& call) { return call.block(false); }},
    {SYS_rt_sigsuspend, on_sigsuspend},
    {SYS_rt_sigtimedwait, on_sigtimedwait},
    {SYS_futex, on_futex},
};

}  // namespace

// Another process may have the word at any address, so all its shared futexes are woken.
int wake_futex(World& world, const Process& process, Address address, int most, bool is_shared) {
  int woken = 0;
  for (Task& task : world.tasks) {
    if (!task.wait || task.wait->futex == 0 || task.wait->is_woken) {
      continue;
    }
    if (&task.process != &process) {
      task.wait->is_woken = is_shared && task.wait->is_futex_shared;
    } else if (task.wait->futex == address && woken < most) {
      task.wait->is_woken = true;
      ++woken;
    }
  }
  return woken;
}

std::span<const Handler> signal_handlers() {
  return kSignalHandlers;
}

}  // namespace pmusim::exec
