#include "harness/programs/exec/remote_machine.h"

#include <sys/prctl.h>
#include <unistd.h>

#include <bit>
#include <cerrno>

#include "harness/programs/server/server.h"

namespace pmusim::exec {
namespace {

using capi::Request;

constexpr std::uint64_t kNanosecondsInASecond = 1'000'000'000;

pid_t fork_server(int socket, const capi::Description& description) {
  const pid_t pid = fork();
  if (pid < 0) {
    throw Failure::of_system("cannot start the machine");
  }
  if (pid == 0) {
    // It keeps none of the program's streams but that for errors.
    dup2(socket, STDIN_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    closefrom(STDERR_FILENO + 1);
    // What a terminal sends is for the program, and the machine must outlive that.
    setpgid(0, 0);
    capi::serve(STDIN_FILENO, description);
    _exit(0);
  }
  return pid;
}

}  // namespace

RemoteMachine::RemoteMachine(const capi::Description& description)
    : server_([&](int socket) { return fork_server(socket, description); }) {
  send(Request::create, {capi::kProtocolVersion});
}

capi::Message RemoteMachine::send(Request request, const capi::Words& words, std::string_view bytes,
                                  int descriptor) {
  is_outlook_stale_ = true;
  try {
    return server_.ask(request, words, bytes, descriptor);
  } catch (const Failure& failure) {
    if (failure.number() == EIO) {
      throw MachineStopped{failure.what()};
    }
    throw;
  }
}

void RemoteMachine::take_outlook(const capi::Message& reply) {
  outlook_ = std::bit_cast<capi::Outlook>(reply.words);
  is_outlook_stale_ = false;
  for (std::size_t at = 0; at < reply.bytes.size(); at += sizeof(capi::SentSignal)) {
    signals_.push_back(value_in<capi::SentSignal>(std::string_view(reply.bytes).substr(at)));
  }
}

void RemoteMachine::tell_of_work() {
  take_outlook(send(Request::run, {std::exchange(instructions_, 0), std::exchange(branches_, 0)},
                    std::string(bytes_of(running_->registers)) + std::exchange(taken_, {})));
}

void RemoteMachine::become(const Task& task) {
  if (instructions_ != 0) {
    tell_of_work();
  }
  if (running_ != &task || cpu_ != task.cpu) {
    send(Request::become, {task.tid, task.cpu});
    running_ = &task;
    cpu_ = task.cpu;
  }
}

capi::Message RemoteMachine::ask(Request request, const capi::Words& words, std::string_view bytes,
                                 int descriptor) {
  if (instructions_ != 0) {
    tell_of_work();
  }
  return send(request, words, bytes, descriptor);
}

capi::Message RemoteMachine::call(const Task& task, Request request, const capi::Words& words,
                                  std::string_view bytes, int descriptor) {
  become(task);
  return send(request, words, bytes, descriptor);
}

capi::Outlook RemoteMachine::outlook_for(const Task& task) {
  if (running_ != &task || cpu_ != task.cpu) {
    become(task);
  }
  if (is_outlook_stale_) {
    tell_of_work();
  }
  capi::Outlook left = outlook_;
  left.instructions -= instructions_;
  left.branches -= branches_;
  return left;
}

void RemoteMachine::add_work(Task& task, std::uint64_t instructions, std::uint64_t branches,
                             std::string_view taken) {
  static_assert(sizeof(tool_branch) == sizeof(capi::TakenBranch));
  taken_ += taken;
  task.cycles += instructions;
  task.process.cycles += instructions;
  instructions_ += static_cast<std::int64_t>(instructions);
  branches_ += static_cast<std::int64_t>(branches);
  if (instructions_ >= outlook_.instructions || branches_ >= outlook_.branches) {
    tell_of_work();
  }
}

void RemoteMachine::put_to_sleep(const Task& task) {
  ask(Request::leave, {task.tid});
  running_ = running_ == &task ? nullptr : running_;
}

void RemoteMachine::end_task(const Task& task) {
  call(task, Request::exit);
  running_ = nullptr;
}

void RemoteMachine::idle_until(model::Cycle deadline) {
  take_outlook(ask(Request::sleep, {static_cast<std::int64_t>(deadline)}));
  // That reply has no room for work.
  is_outlook_stale_ = running_ != nullptr;
}

void RemoteMachine::catch_up() {
  if (running_ != nullptr && (is_outlook_stale_ || instructions_ != 0)) {
    tell_of_work();
  } else if (is_outlook_stale_) {
    idle_until(0);
  }
}

model::Cycle RemoteMachine::now() {
  if (is_outlook_stale_) {
    catch_up();
  }
  return outlook_.now + instructions_;
}

std::uint64_t RemoteMachine::nanoseconds(model::Cycle cycles) const {
  return static_cast<unsigned __int128>(cycles) * kNanosecondsInASecond / frequency_hz_;
}

model::Cycle RemoteMachine::cycles(unsigned __int128 nanoseconds) const {
  // The model's time ends not long after this.
  constexpr model::Cycle kLongest = model::Cycle{1} << 60;
  return std::min<unsigned __int128>(
      (nanoseconds * frequency_hz_ + kNanosecondsInASecond - 1) / kNanosecondsInASecond, kLongest);
}

}  // namespace pmusim::exec
