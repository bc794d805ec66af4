// Time, sleeps and alarms, all by the machine's clock; and random bytes, by the seed.
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/times.h>

#include <cerrno>

#include "harness/programs/exec/calls/system_call.h"
#include "harness/records/excess.h"

namespace pmusim::exec {
namespace {

constexpr std::int64_t kBillion = 1'000'000'000;
constexpr std::uint64_t kNanosecondsInAClockTick = 10'000'000;

bool is_wall_clock(clockid_t clock) {
  return clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI ||
         clock == CLOCK_REALTIME_ALARM;
}

timespec time_on(const Call& call, clockid_t clock) {
  // A negative one is the processor time of a thread or a process, or of the caller if it has no
  // id.
  constexpr int kThreadBit = 4;
  if (clock < 0 || clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID) {
    const int id = clock < 0 ? ~(clock >> 3) : 0;
    const Task* task = id != 0 ? call.world.task_with(id) : &call.task;
    if (task == nullptr) {
      throw Failure(EINVAL, "");
    }
    const bool is_of_thread =
        clock < 0 ? (clock & kThreadBit) != 0 : clock == CLOCK_THREAD_CPUTIME_ID;
    return length_of(call, is_of_thread ? task->cycles : task->process.cycles);
  }
  if (clock > CLOCK_TAI) {
    throw Failure(EINVAL, "");
  }
  timespec time = length_of(call, call.world.machine.now());
  time.tv_sec += is_wall_clock(clock) ? kEpochSeconds : 0;
  return time;
}

timeval in_microseconds(const timespec& time) {
  return {time.tv_sec, time.tv_nsec / 1000};
}

model::Cycle cycles_in_timer(const Call& call, const timeval& length) {
  return cycles_in(call, timespec{length.tv_sec, length.tv_usec * 1000});
}

Result on_clock_gettime(const Call& call) {
  call.task.store(call[1], time_on(call, call.as_int(0)));
  return 0;
}

Result on_gettimeofday(const Call& call) {
  if (call[0] != 0) {
    call.task.store(call[0], in_microseconds(time_on(call, CLOCK_REALTIME)));
  }
  if (call[1] != 0) {
    call.task.store(call[1], std::uint64_t{0});
  }
  return 0;
}

Result on_time(const Call& call) {
  const std::int64_t seconds = time_on(call, CLOCK_REALTIME).tv_sec;
  if (call[0] != 0) {
    call.task.store(call[0], seconds);
  }
  return seconds;
}

Result on_getrusage(const Call& call) {
  const Process& process = call.task.process;
  const model::Cycle cycles = call.as_int(0) == RUSAGE_CHILDREN ? process.cycles_of_children
                              : call.as_int(0) == RUSAGE_THREAD ? call.task.cycles
                                                                : process.cycles;
  call.task.store(call[1], rusage{.ru_utime = in_microseconds(length_of(call, cycles))});
  return 0;
}

Result on_times(const Call& call) {
  const auto ticks = [&](model::Cycle cycles) {
    return static_cast<clock_t>(call.world.machine.nanoseconds(cycles) / kNanosecondsInAClockTick);
  };
  if (call[0] != 0) {
    call.task.store(call[0], tms{.tms_utime = ticks(call.task.process.cycles),
                                 .tms_cutime = ticks(call.task.process.cycles_of_children)});
  }
  return ticks(call.world.machine.now());
}

Result sleep_for(const Call& call, Address length, Address rest) {
  if (call.has_waited(call.is_first_try() ? std::optional(call.task.load<timespec>(length))
                                          : std::nullopt)) {
    return 0;
  }
  const Result result = call.block(false);
  if (result.kind == Result::Kind::done && rest != 0) {
    call.task.store(rest, length_of(call, excess(call.wait().deadline, call.world.machine.now())));
  }
  return result;
}

Result on_clock_nanosleep(const Call& call) {
  if ((call[1] & TIMER_ABSTIME) == 0) {
    return sleep_for(call, call[2], call[3]);
  }
  call.wait().deadline = cycle_at(call, call.as_int(0), call.task.load<timespec>(call[2]));
  return call.has_waited({}) ? Result(0) : call.block(false);
}

itimerval alarm_of(const Call& call) {
  const Process& process = call.task.process;
  const model::Cycle left =
      process.alarm != model::kNever ? excess(process.alarm, call.world.machine.now()) : 0;
  return {in_microseconds(length_of(call, process.alarm_interval)),
          in_microseconds(length_of(call, left))};
}

void set_alarm(const Call& call, const itimerval& timer) {
  const model::Cycle length = cycles_in_timer(call, timer.it_value);
  call.task.process.alarm = length != 0 ? call.world.machine.now() + length : model::kNever;
  call.task.process.alarm_interval = cycles_in_timer(call, timer.it_interval);
}

Result on_alarm(const Call& call) {
  const timeval left = alarm_of(call).it_value;
  set_alarm(call, {.it_value = {static_cast<unsigned>(call[0])}});
  return left.tv_sec + (left.tv_usec != 0 ? 1 : 0);
}

Result get_or_set_timer(const Call& call) {
  if (call.as_int(0) != ITIMER_REAL) {
    return call.unsupported("timers on processor time");
  }
  const itimerval old = alarm_of(call);
  const bool sets = call.number == SYS_setitimer;
  if (sets) {
    set_alarm(call, call[1] != 0 ? call.task.load<itimerval>(call[1]) : itimerval{});
  }
  if (const Address to = call[sets ? 2 : 1]; to != 0) {
    call.task.store(to, old);
  }
  return 0;
}

Result on_getrandom(const Call& call) {
  std::string bytes(std::min<std::uint64_t>(call[1], TOOL_MOST_BYTES), '\0');
  std::ranges::generate(bytes, [&] { return static_cast<char>(call.world.random()); });
  call.task.write(call[0], bytes);
  return std::ssize(bytes);
}

constexpr Handler kClockHandlers[] = {
    {SYS_clock_gettime, on_clock_gettime},
    {SYS_gettimeofday, on_gettimeofday},
    {SYS_time, on_time},
    {SYS_getrusage, on_getrusage},
    {SYS_times, on_times},
    {SYS_nanosleep, [](const Call& call) { return sleep_for(call, call[0], call[1]); }},
    {SYS_clock_nanosleep, on_clock_nanosleep},
    {SYS_alarm, on_alarm},
    {SYS_setitimer, get_or_set_timer},
    {SYS_getitimer, get_or_set_timer},
    {SYS_getrandom, on_getrandom},
};

}  // namespace

model::Cycle cycles_in(const Call& call, const timespec& length) {
  if (length.tv_sec < 0 || length.tv_nsec < 0 || length.tv_nsec >= kBillion) {
    throw Failure(EINVAL, "");
  }
  return call.world.machine.cycles(static_cast<unsigned __int128>(length.tv_sec) * kBillion +
                                   length.tv_nsec);
}

model::Cycle cycle_at(const Call& call, clockid_t clock, const timespec& time) {
  const std::int64_t seconds = time.tv_sec - (is_wall_clock(clock) ? kEpochSeconds : 0);
  return seconds < 0 ? 0 : cycles_in(call, timespec{seconds, time.tv_nsec});
}

timespec length_of(const Call& call, model::Cycle cycles) {
  const auto nanoseconds = static_cast<std::int64_t>(call.world.machine.nanoseconds(cycles));
  return {nanoseconds / kBillion, nanoseconds % kBillion};
}

std::span<const Handler> clock_handlers() {
  return kClockHandlers;
}

}  // namespace pmusim::exec
