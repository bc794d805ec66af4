#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "harness/scenario/event.h"
#include "harness/scenario/page_fields.h"
#include "harness/support/number.h"

namespace pmusim {

struct Step;

struct Anchor {
  enum class Kind { anywhere, line, entry, rdpmc, rdmsr, wrmsr, call, text, access };

  Kind kind = Kind::anywhere;
  Text function;  // `in`
  bool after = false;
  Text operand;              // the register, callee or snippet; for `line`, the path suffix
  std::uint64_t number = 0;  // the line, or N of `access N`
  std::uint64_t hit = 1;
  Text spelling;  // on one line, for messages
};

struct Injection {
  Anchor at;
  std::vector<Step> steps;
  unsigned id = 0;  // numbers a scenario's injections from 0, in written order
};

namespace step {

struct Call {
  enum class Kind {
    open,
    read,
    mmap,
    close,
    drain,
    rdpmc,
    munmap,
    poll,
    fcntl,
    madvise,
    dup,
    close_fd
  };
  Kind kind;
  EventIndex event;
  // For `rdpmc`: the offset of a 32-bit page field. Unless that field holds the reader's own CPU
  // number, the reader falls back on read().
  std::optional<unsigned> cpu_field;
};

// Also `enable`, `disable`, `reset` and `period`.
struct Ioctl {
  EventIndex event;
  unsigned request;  // PERF_EVENT_IOC_*
  std::uint64_t argument = 0;
  std::optional<EventIndex> argument_event;  // for SET_OUTPUT
};

struct Switch {
  TaskIndex task;
};

// `fork` and `thread` make the task; it does each of the others itself.
struct Process {
  enum class Kind { fork, thread, exec, exit, rename, map, setuid };

  Kind kind;
  TaskIndex task;

  bool makes_task() const { return kind <= Kind::thread; }
};

struct Cgroups {
  enum class Kind { mkdir, rmdir, move };

  Kind kind;
  CgroupIndex cgroup;
  TaskIndex task = 0;  // that moves there
};

struct Prctl {
  bool enables;
};

// From `enter` or `mediated` until `exit`, the CPU's work is a guest's.
struct Vm {
  enum class Kind { enter, mediated, exit };
  Kind kind;
};

struct Tick {
  std::uint64_t times;
};

struct Hotplug {
  unsigned cpu;
  bool online;
};

struct Set {
  enum class Space { sysctl, sysfs, hardware };
  struct Entry {
    Space space;
    Setting setting;  // the name is without its prefix
  };
  std::vector<Entry> entries;
};

struct RecycleRmid {
  EventIndex from;
  std::optional<EventIndex> to;
};

struct Count {
  struct Entry {
    EventIndex event;
    Duration occurrences;
  };
  std::vector<Entry> entries;
};

struct Run {
  struct Rate {
    EventIndex event;
    Fraction per_cycle;
  };
  Duration length;
  std::vector<Rate> rates;  // at most 16
};

struct Overflow {
  EventIndex event;
};

struct Assist {
  EventIndex event;
};

struct FillPebs {
  EventIndex event;
  std::uint64_t room;  // at least 1
};

struct Pmi {
  bool hold;  // else deliver
};

struct OtherNmi {};

// The CPU's next request of that kind fails.
struct Fail {
  enum class Kind { allocation, mapping, user_copy, any };  // as in pmusim_fallible
  Kind kind;
};

// `wrmsr: {NAME: V}`. The step may say `returns: GP` where the write must fault.
struct WriteRegisters {
  struct Entry {
    Text name;
    std::uint64_t value;
  };
  std::vector<Entry> entries;
};

// `rdmsr: NAME`, `rdpmc: INDEX`, `apic: {NAME: V}` and `poke: {ADDRESS: V}`.
struct Probe {
  enum class Kind { rdmsr, rdpmc, write_apic, poke };
  struct Entry {
    Text name;
    std::uint32_t address = 0;  // unless only the CPU's profile knows the name
    std::uint64_t value = 0;
  };
  Kind kind;
  std::vector<Entry> entries;
};

struct Expect {
  enum class Subject {
    count,
    read,
    samples,
    lost,
    truth,
    counter,
    throttled,
    poll,
    signals,
    exited,
    page,  // of an event
    nmis,
    msr_reads,
    msr_writes,
    value,  // of the last `rdmsr` or `rdpmc: INDEX`
    msr,
    cpuid,
    apic,
    memory,
    sysfs,
    sysctl
  };
  struct Entry {
    Subject subject;
    EventIndex event = 0;
    Text detail;           // the page field, register, path or name
    Text key;              // as written
    std::string spelling;  // of the value
    // Unset where the value is text, which only sysfs and sysctl allow. A negative bound is in
    // two's complement, and sets `is_signed`.
    std::optional<std::uint64_t> low, high;
    bool is_signed = false;
    PageField page_field;       // what `detail` names, for Subject::page
    std::uint32_t address = 0;  // likewise for memory and apic; for cpuid, the leaf
    std::uint32_t subleaf = 0;
    unsigned cpuid_word = 0;
  };
  std::vector<Entry> entries;
};

struct Repeat {
  std::uint64_t times;
  std::vector<Step> steps;
};

struct Parallel {
  struct Lane {
    unsigned cpu;
    std::vector<Step> steps;
  };
  std::vector<Lane> lanes;
};

}  // namespace step

struct Step {
  using Action =
      std::variant<step::Call, step::Ioctl, step::Switch, step::Tick, step::Hotplug, step::Set,
                   step::RecycleRmid, step::Count, step::Run, step::Overflow, step::Assist,
                   step::FillPebs, step::Pmi, step::OtherNmi, step::WriteRegisters, step::Probe,
                   step::Expect, step::Repeat, step::Parallel, step::Fail, step::Process,
                   step::Cgroups, step::Prctl, step::Vm>;

  Action action;
  std::optional<unsigned> cpu;  // its own, or that of the `repeat` or lane that it is in
  std::vector<Injection> during;
  int returns = 0;  // the announced errno, positive; `GP` is EIO, as the kernel reports a #GP
  Text spelling;    // the action on one line, without `during`: "count: {A: 2, C: 1}"
  unsigned id = 0;  // numbers all of a scenario's steps, nested ones too, from 0 in written order

  bool is_software() const;

  template <typename... Actions>
  bool is_any_of() const {
    return (std::holds_alternative<Actions>(action) || ...);
  }
};

// The event that a step is about; of several, the first.
std::optional<EventIndex> subject_of(const Step& step);

// Whether any of the steps, or one inside them, has a {line: ...} anchor.
bool has_line_anchor(const std::vector<Step>& steps);

// "EINVAL" for 22; the number itself if it has no name.
std::string errno_name(int number);

// EINVAL, -EINVAL or 22. Throws InputError.
int parse_errno(const Text& name);

}  // namespace pmusim
