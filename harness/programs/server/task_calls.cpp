#include "harness/programs/server/task_calls.h"

#include <cerrno>
#include <limits>

#include "harness/programs/server/refusal.h"
#include "harness/support/strings.h"

namespace pmusim::capi {

TaskIndex TaskCalls::living_task(std::int64_t pid) {
  const Placement& placement = session_.machine().view().placement;
  const std::optional<TaskIndex> task = placement.task_with(pid);
  if (!task || !placement.is_alive(*task)) {
    throw Failure(ESRCH, fmt::format("no task has the pid {}", pid));
  }
  return *task;
}

Message TaskCalls::become(const Message& request) {
  const TaskIndex task = living_task(request.words[0]);
  const Placement& placement = session_.machine().view().placement;
  const std::uint64_t cpu = request.words[1] == -1 ? placement.last_cpu(task) : request.words[1];
  if (cpu >= session_.setup().scenario.cpu_count || !placement.is_online(cpu)) {
    throw Failure(EINVAL, fmt::format("CPU {} is not online", static_cast<std::int64_t>(cpu)));
  }
  session_.caller = task;
  if (placement.task_on(cpu) != task) {
    session_.call(fmt::format("switch: {}", request.words[0]),
                  [&](const StepContext& context) { context.scheduler.switch_to(cpu, task); });
  }
  return {};
}

Message TaskCalls::leave(const Message& request) {
  const TaskIndex task = living_task(request.words[0]);
  if (session_.machine().view().placement.is_running(task)) {
    session_.call(fmt::format("sleep: {}", request.words[0]),
                  [&](const StepContext& context) { context.scheduler.leave(task); });
  }
  return {};
}

Message TaskCalls::fork(const Message& request) {
  constexpr std::size_t kMostTasks = 16384;  // the driver's heap has room for so many
  const bool is_thread = request.words[0] != 0;
  const std::size_t child = session_.machine().view().placement.task_count();
  if (child == kMostTasks) {
    throw Failure(EAGAIN,
                  Failure::not_modelled(fmt::format("more than {} tasks", kMostTasks)).what());
  }
  session_.call(fmt::format("{}: {}", is_thread ? "thread" : "fork", Placement::pid(child)),
                [&](const StepContext& context) {
                  context.machine.placement.add_task(context.cpu, Placement::Life::unborn);
                  unless_refused(context.processes.fork(context.cpu, child, is_thread), "fork");
                });
  return {Placement::pid(child)};
}

Message TaskCalls::exec(const Message& request) {
  session_.call("exec: " + printable(request.bytes), [&](const StepContext& context) {
    unless_refused(context.processes.exec(context.cpu, session_.caller, request.bytes), "exec");
  });
  return {};
}

Message TaskCalls::exit(const Message& /*request*/) {
  session_.call(fmt::format("exit: {}", Placement::pid(session_.caller)),
                [&](const StepContext& context) {
                  unless_refused(context.processes.exit(context.cpu, session_.caller), "exit");
                });
  return {};
}

Message TaskCalls::rename(const Message& request) {
  session_.call("rename: " + printable(request.bytes), [&](const StepContext& context) {
    unless_refused(context.processes.rename(context.cpu, session_.caller, request.bytes), "prctl");
  });
  return {};
}

Message TaskCalls::map(const Message& request) {
  pmusim_region region{};
  request.bytes.copy(reinterpret_cast<char*>(&region), sizeof region - 1);
  session_.call("map: " + printable(region.name), [&](const StepContext& context) {
    unless_refused(context.processes.map(context.cpu, session_.caller, region), "mmap");
  });
  return {};
}

}  // namespace pmusim::capi
