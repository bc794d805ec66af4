// The system calls that pmusim answers, changes or makes wait. The host gets all others as they
// are.
#pragma once

#include <ctime>
#include <span>

#include "harness/programs/exec/world.h"

namespace pmusim::exec {

struct Result {
  enum class Kind : std::uint8_t {
    done,
    for_host,   // which makes it as the program has asked, and will not block
    blocked,    // its handler is called again later, with the task's Wait as it has left it
    restarted,  // after a signal's handler
    gone,       // the task has ended
  };

  Result(std::int64_t returned) : value(returned) {}  // NOLINT(google-explicit-constructor)
  Result(Kind own) : kind(own) {}                     // NOLINT(google-explicit-constructor)

  Kind kind = Kind::done;
  std::int64_t value = 0;
};

inline constexpr Result::Kind kForHost = Result::Kind::for_host;

struct Call {
  std::uint64_t operator[](unsigned index) const { return task.argument(index); }
  int as_int(unsigned index) const { return static_cast<int>(task.argument(index)); }
  // The same call of the host's, with one argument replaced.
  template <typename Argument>
  std::int64_t with(unsigned index, Argument argument, std::string& bytes) const;
  std::int64_t with(unsigned index, std::int64_t argument) const;

  bool is_first_try() const { return !task.wait; }
  Wait& wait() const { return task.wait ? *task.wait : task.wait.emplace(); }
  // On the first try, sets the deadline to so long from now. Says whether that has come.
  bool has_waited(std::optional<timespec> length) const;
  // Blocks, unless a signal ends the call.
  Result block(bool may_restart) const;
  // Whether a signal would end the call under that mask.
  bool has_signal_under(std::uint64_t mask) const;
  std::int64_t unsupported(const std::string& what) const;

  World& world;
  Task& task;
  long number;
};

// A handler may throw Failure for its result.
struct Handler {
  long number;
  Result (*answer)(const Call& call);
};

std::span<const Handler> clock_handlers();
std::span<const Handler> event_handlers();
std::span<const Handler> path_handlers();
std::span<const Handler> process_handlers();
std::span<const Handler> signal_handlers();
std::span<const Handler> stream_handlers();

Result answer_call(World& world, Task& task);
const std::string& watched_calls();  // for TOOL_WATCH

// What some handlers share.
inline constexpr std::int64_t kEpochSeconds = 1'700'000'000;       // CLOCK_REALTIME at power-on
model::Cycle cycles_in(const Call& call, const timespec& length);  // throws Failure
model::Cycle cycle_at(const Call& call, clockid_t clock, const timespec& time);
timespec length_of(const Call& call, model::Cycle cycles);
Result read_event(const Call& call, const EventFiles::File& file);
Result control_event(const Call& call, EventFiles::File& file);  // fcntl()
int wake_futex(World& world, const Process& process, Address address, int most, bool is_shared);

template <typename Argument>
std::int64_t Call::with(unsigned index, Argument argument, std::string& bytes) const {
  std::array<long, 8> words{number};
  for (unsigned i = 0; i < 6; ++i) {
    words[1 + i] = static_cast<long>((*this)[i]);
  }
  Task::put_argument(words, index, argument);
  ToolReply reply = task.ask(TOOL_RAW_CALL, words, bytes);
  bytes = std::move(reply.bytes);
  return reply.words[0];
}

}  // namespace pmusim::exec
