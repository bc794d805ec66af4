// The program's processes and threads. Ids are the machine's, unless they are called the host's.
#pragma once

#include <bitset>
#include <csignal>
#include <cstdint>
#include <cstring>
#include <list>
#include <optional>
#include <vector>

#include "harness/drivers/include/pmusim_driver.h"
#include "harness/programs/exec/link.h"
#include "harness/programs/protocol/message.h"
#include "model/core/types.h"

namespace pmusim::exec {

using Address = std::uint64_t;
using CpuSet = std::bitset<256>;
using capi::Failure;

struct EventMapping {
  Address start;
  std::uint64_t size;
  std::int64_t event;
};

struct Process {
  Process(const Listener& listener, pid_t host) : link(listener, host) {}

  Link link;
  int pid = 0;
  int parent = 1;
  std::string program;  // its path
  std::vector<EventMapping> mappings;
  model::Cycle cycles = 0;
  model::Cycle cycles_of_children = 0;  // that it has waited for
  model::Cycle alarm = model::kNever;
  model::Cycle alarm_interval = 0;
  bool holds_up_parent = false;  // after a vfork()
  bool is_stopped = false;
  bool has_told_of_stop = false;  // to its parent's wait
};

// What a system call that cannot end yet remembers until it is tried again.
struct Wait {
  model::Cycle deadline = model::kNever;
  std::uint64_t progress = 0;
  std::optional<std::int64_t> wakeups;  // of readers, when it last polled its events
  Address futex = 0;
  bool is_futex_shared = false;
  bool is_woken = false;
  bool is_for_outside = false;  // something that no task can bring about
};

struct Signal {
  siginfo_t info;
  bool is_for_thread;
};

// The arguments of a call that a task makes for pmusim. Each Inside is an offset into some bytes
// that go to the task and come back.
struct Inside {
  std::size_t offset = 0;
};

// A thread. While it stands, it can be made to read, write and make calls. Those throw ProcessGone,
// and Failure for a bad address.
class Task {
 public:
  enum Register : std::uint8_t { ax, cx, dx, bx, sp, bp, si, di, r8, r9, r10 };

  Task(Process& own, pid_t host_id) : process(own), host(host_id) {}

  std::uint64_t& operator[](Register which) { return registers.general[which]; }
  std::uint64_t& argument(unsigned index);

  void send(tool_command command, const std::array<long, 8>& words = {},
            std::string_view bytes = {}) const;
  ToolReply ask(tool_command command, const std::array<long, 8>& words = {},
                std::string_view bytes = {}) const;
  // Makes the system call that it stands at, as its registers have it, and returns the result.
  std::int64_t make_call();
  // Likewise through Valgrind, which has to know of mappings. The registers stay as they are.
  std::int64_t make_other_call(long number, const std::array<std::uint64_t, 6>& arguments);

  // A system call of the host's that Valgrind does not see.
  template <typename... Arguments>
  std::int64_t raw_with(std::string& bytes, long number, Arguments... arguments) const {
    std::array<long, 8> words{number};
    unsigned index = 0;
    (put_argument(words, index++, arguments), ...);
    ToolReply reply = ask(TOOL_RAW_CALL, words, bytes);
    bytes = std::move(reply.bytes);
    return reply.words[0];
  }

  template <typename... Arguments>
  std::int64_t raw(long number, Arguments... arguments) const {
    std::string none;
    return raw_with(none, number, arguments...);
  }

  std::string read_some(Address address, std::size_t size) const;  // as far as it is mapped
  std::string read(Address address, std::size_t size) const;
  std::string read_text(Address address) const;
  void write(Address address, std::string_view bytes) const;

  template <typename Value>
  Value load(Address address) const;
  template <typename Value>
  void store(Address address, const Value& value) const;

  // The mappings that reach into that range, cut to it.
  std::vector<pmusim_region> regions(Address start = 0, Address end = ~Address{0}) const;

  Process& process;
  pid_t host;
  int tid = 0;
  std::string name;
  tool_registers registers{};
  std::optional<Wait> wait;
  bool owes_call = false;       // which it makes when it next runs
  std::vector<Signal> signals;  // to be sent when it is next spoken to
  CpuSet affinity;
  unsigned cpu = 0;
  Address cleared_at_exit = 0;
  model::Cycle cycles = 0;

  template <typename Argument>
  static void put_argument(std::array<long, 8>& words, unsigned index, Argument argument) {
    if constexpr (std::is_same_v<Argument, Inside>) {
      words[1 + index] = static_cast<long>(argument.offset);
      words.back() |= 1L << index;
    } else {
      words[1 + index] = static_cast<long>(argument);
    }
  }
};

template <typename Value>
std::string bytes_of(const Value& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <typename Value>
Value value_in(std::string_view bytes) {
  Value value{};
  bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
  return value;
}

template <typename Value>
Value Task::load(Address address) const {
  return value_in<Value>(read(address, sizeof(Value)));
}

template <typename Value>
void Task::store(Address address, const Value& value) const {
  write(address, bytes_of(value));
}

}  // namespace pmusim::exec
