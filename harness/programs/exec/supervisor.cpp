#include "harness/programs/exec/supervisor.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <thread>

#include "harness/programs/exec/calls/system_call.h"
#include "harness/programs/exec/identity.h"

namespace pmusim::exec {
namespace {

constexpr std::uint64_t kTurnNanoseconds = 3'000'000;
constexpr std::uint64_t kWakeupNanoseconds = 50'000;  // until a woken reader runs
constexpr std::uint64_t kInstructionBytes = 2;        // of SYSCALL and of RDPMC

std::atomic<pid_t> first_process;

class Supervisor {
 public:
  explicit Supervisor(World& world) : world_(world), machine_(world.machine) {}

  void run() {
    while (!world_.tasks.empty()) {
      try {
        if (Task* task = next_task()) {
          give_turn(*task);
        } else if (!world_.tasks.empty()) {
          idle();
        }
      } catch (const ProcessGone& gone) {
        const auto process = std::ranges::find(
            world_.processes, gone.host, [](const Process& each) { return each.link.host(); });
        if (process != world_.processes.end()) {
          world_.end_process(*process);
        }
      }
    }
  }

 private:
  // Whoever has had its turn, or been tried, goes to the back.
  Task* next_task() {
    for (std::size_t left = world_.tasks.size(); left > 0 && !world_.tasks.empty(); --left) {
      machine_.catch_up();
      world_.post_due_signals();
      Task& task = world_.tasks.front();
      world_.tasks.splice(world_.tasks.end(), world_.tasks, world_.tasks.begin());
      if (!task.process.is_stopped && (!task.wait || go_on_with_call(task))) {
        return &task;
      }
    }
    return nullptr;
  }

  // False if the task waits, or is no more.
  bool go_on_with_call(Task& task) {
    const Result result = answer_call(world_, task);
    if (result.kind == Result::Kind::gone || result.kind == Result::Kind::blocked) {
      return false;
    }
    task.wait.reset();
    task.owes_call = result.kind == Result::Kind::for_host;
    if (result.kind == Result::Kind::done) {
      task[Task::ax] = result.value;
    } else if (result.kind == Result::Kind::restarted) {
      task.registers.ip -= kInstructionBytes;
    }
    return true;
  }

  void read_counter(Task& task) {
    try {
      const auto counter = static_cast<std::uint32_t>(task[Task::cx]);
      const std::uint64_t value = machine_.call(task, capi::Request::rdpmc, {counter}).words[0];
      task[Task::ax] = static_cast<std::uint32_t>(value);
      task[Task::dx] = value >> 32;
    } catch (const Failure&) {
      task.registers.ip -= kInstructionBytes;
      world_.post(task, SIGSEGV, SI_KERNEL, true);
    }
  }

  ToolReply run_until_stop(Task& task, model::Cycle end) {
    const capi::Outlook outlook = machine_.outlook_for(task);
    const model::Cycle start = machine_.now();
    world_.post_due_signals();
    world_.send_posted_signals(task);
    // If turns ended only at overflows, each switch would come between a PEBS overflow and its
    // record.
    const long instructions =
        std::min(outlook.instructions, static_cast<long>(std::max(end, start + 1) - start));
    task.send(TOOL_RUN, {instructions, outlook.branches, outlook.care,
                         std::exchange(task.owes_call, false) ? 1 : 0});
    while (true) {
      ToolReply stop = task.process.link.receive();
      const long* words = stop.words;
      if (stop.kind == TOOL_ASKS_TIME) {
        task.send(TOOL_ANSWER, {static_cast<long>(start) + words[0], task.cpu});
      } else if (stop.kind == TOOL_ASKS_CPUID) {
        CpuidWords valgrinds{};
        std::copy_n(words + 4, valgrinds.size(), valgrinds.begin());
        const auto [a, b, c, d] =
            cpuid_for_program(machine_, world_.setup.profile.name, words[2], words[3], valgrinds);
        task.send(TOOL_ANSWER, {a, b, c, d});
      } else {
        return stop;
      }
    }
  }

  void give_turn(Task& task) {
    const int tid = task.tid;
    model::Cycle end = machine_.now() + machine_.cycles(kTurnNanoseconds);
    const std::int64_t wakeups = machine_.wakeups();
    world_.is_turn_over = false;
    do {
      const ToolReply stop = run_until_stop(task, end);
      task.registers = stop.kind != TOOL_KILLED ? stop.registers : task.registers;
      machine_.add_work(task, stop.words[0], stop.words[1], stop.bytes);
      if (stop.kind == TOOL_KILLED) {
        throw ProcessGone{task.process.link.host()};
      }
      if (stop.kind == TOOL_AT_RDPMC) {
        read_counter(task);
      } else if (stop.kind == TOOL_AT_SYSTEM_CALL && !go_on_with_call(task)) {
        if (const Task* waiting = world_.task_with(tid)) {
          machine_.put_to_sleep(*waiting);
        }
        return;
      }
      if (task.process.is_stopped) {
        machine_.put_to_sleep(task);
        return;
      }
      if (machine_.wakeups() != wakeups) {
        end = std::min(end, machine_.now() + machine_.cycles(kWakeupNanoseconds));
      }
      // The host's part of a call must follow the look that found it would not block.
    } while (task.owes_call || (machine_.now() < end && !world_.is_turn_over));
  }

  // All tasks wait. Time leaps to the next deadline, unless input may come first.
  void idle() {
    constexpr std::uint64_t kStepNanoseconds = 1'000'000;
    model::Cycle deadline = model::kNever;
    bool is_for_outside = false;
    for (const Task& task : world_.tasks) {
      if (task.process.is_stopped) {
        continue;
      }
      // A try of one task may have let another go on.
      if (!task.wait || task.wait->is_woken ||
          task.wait->wakeups.value_or(machine_.wakeups()) != machine_.wakeups()) {
        return;
      }
      deadline = std::min({deadline, task.wait->deadline, task.process.alarm});
      is_for_outside |= task.wait->is_for_outside;
    }
    if (deadline == model::kNever || is_for_outside) {
      std::this_thread::sleep_for(std::chrono::nanoseconds(kStepNanoseconds));
      waited_for_outside_ += machine_.cycles(kStepNanoseconds);
      if (deadline == model::kNever || machine_.now() + waited_for_outside_ < deadline) {
        return;
      }
    }
    waited_for_outside_ = 0;
    machine_.idle_until(deadline);
  }

  World& world_;
  RemoteMachine& machine_;
  model::Cycle waited_for_outside_ = 0;  // in real time
};

}  // namespace

void supervise(World& world) {
  Supervisor(world).run();
}

void forward_signals_to(pid_t host) {
  first_process = host;
  for (const int signal : {SIGTERM, SIGHUP}) {
    std::signal(signal, [](int own) { kill(first_process, own); });
  }
  for (const int signal : {SIGINT, SIGQUIT}) {
    std::signal(signal, SIG_IGN);
  }
}

}  // namespace pmusim::exec
