#include "harness/programs/exec/calls/system_call.h"

#include <sys/syscall.h>

#include <cerrno>

namespace pmusim::exec {
namespace {

using Answers = std::array<Result (*)(const Call&), TOOL_SYSTEM_CALLS>;

// They would use the host's clock or the host's own ids, or block behind pmusim's back.
constexpr std::pair<long, const char*> kUnsupported[] = {{SYS_timer_create, "timer_create()"},
                                                         {SYS_timerfd_create, "timerfd_create()"},
                                                         {SYS_ptrace, "ptrace()"},
                                                         {SYS_io_setup, "io_setup()"},
                                                         {SYS_semop, "semop()"},
                                                         {SYS_semtimedop, "semtimedop()"},
                                                         {SYS_msgrcv, "msgrcv()"},
                                                         {SYS_mq_timedreceive, "mq_receive()"},
                                                         {SYS_unshare, "unshare()"},
                                                         {SYS_execveat, "execveat()"}};

// A kernel may lack these, so programs do without them.
constexpr long kAbsent[] = {
    SYS_clone3,   SYS_rseq,         SYS_bpf,    SYS_io_uring_setup, SYS_pidfd_send_signal,
    SYS_openat2,  SYS_epoll_pwait2, SYS_splice, SYS_sendfile,       SYS_tee,
    SYS_vmsplice, SYS_close_range};

Result refuse_unsupported(const Call& call) {
  return call.unsupported(
      std::ranges::find(kUnsupported, call.number, &std::pair<long, const char*>::first)->second);
}

Answers all_answers() {
  Answers answers{};
  for (const auto handlers : {clock_handlers(), event_handlers(), path_handlers(),
                              process_handlers(), signal_handlers(), stream_handlers()}) {
    for (const auto& [number, answer] : handlers) {
      answers.at(number) = answer;
    }
  }
  for (const auto& [number, name] : kUnsupported) {
    answers.at(number) = refuse_unsupported;
  }
  for (const long number : kAbsent) {
    answers.at(number) = [](const Call& /*call*/) { return Result(-ENOSYS); };
  }
  return answers;
}

const Answers& answers() {
  static const Answers all = all_answers();
  return all;
}

}  // namespace

std::int64_t Call::with(unsigned index, std::int64_t argument) const {
  std::string none;
  return with(index, argument, none);
}

bool Call::has_waited(std::optional<timespec> length) const {
  if (length && wait().deadline == model::kNever) {
    wait().deadline = world.machine.now() + cycles_in(*this, *length);
  }
  return world.machine.now() >= wait().deadline;
}

bool Call::has_signal_under(std::uint64_t mask) const {
  world.send_posted_signals(task);
  return task.ask(TOOL_SIGNAL, {1, static_cast<long>(mask)}).words[0] != 0;
}

Result Call::block(bool may_restart) const {
  wait();
  world.send_posted_signals(task);
  const ToolReply pending = task.ask(TOOL_SIGNAL);
  if (pending.words[0] == 0) {
    return Result::Kind::blocked;
  }
  return may_restart && (pending.words[1] & SA_RESTART) != 0 ? Result(Result::Kind::restarted)
                                                             : Result(-EINTR);
}

std::int64_t Call::unsupported(const std::string& what) const {
  return world.refuse("not supported under exec: " + what, ENOSYS);
}

Result answer_call(World& world, Task& task) {
  const std::uint64_t number = task[Task::ax];
  if (number >= answers().size() || answers()[number] == nullptr) {
    return -ENOSYS;
  }
  try {
    return answers()[number]({world, task, static_cast<long>(number)});
  } catch (const Failure& failure) {
    const bool is_a_gap =
        std::string_view(failure.what()).starts_with(Failure::not_modelled("").what());
    // A tool takes ENOSYS for a kernel with no perf at all.
    const int error = is_a_gap && failure.number() == ENOSYS ? EOPNOTSUPP : failure.number();
    return is_a_gap ? world.refuse(failure.what(), error) : -error;
  }
}

const std::string& watched_calls() {
  static const std::string watched = [] {
    std::string flags;
    for (const auto answer : answers()) {
      flags += answer != nullptr ? '\1' : '\0';
    }
    return flags;
  }();
  return watched;
}

}  // namespace pmusim::exec
