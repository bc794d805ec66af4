#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <variant>

#include "harness/drivers/include/pmusim_driver.h"
#include "harness/machine/events/sample_format.h"
#include "harness/scenario/step.h"
#include "model/core/debug_registers.h"
#include "model/core/work.h"

// All that execution announces. It never asks the listener anything.
namespace pmusim {

// The driver code that a CPU is in. All zero outside it.
struct CodeLocation {
  record::Activation activation = 0;
  record::Entry entry = record::Entry::user_code;
  model::Cycle since = 0;
  record::Site site = 0;
  std::uint64_t points = 0;  // that the activation has passed
};

inline bool has_counter(const model::Observation& seen) {
  return seen.kind <= model::Observation::Kind::pebs_skipped;
}

// The calls into the driver that change events or read them. Spans and references are valid until
// the call has ended.
namespace call {

struct Open {
  EventIndex event;
};
struct Close {
  EventIndex event;
};
struct EnableOrDisable {
  std::span<const EventIndex> targets;
  std::optional<EventIndex> named;  // by an ioctl's descriptor; prctl() names none
  bool enables = false;
  std::uint64_t limit = 0;  // of REFRESH
  bool is_for_group = false;
};
struct Reset {
  std::span<const EventIndex> targets;
  EventIndex named;
};
struct SetPeriod {
  EventIndex event;
  std::uint64_t period;
};
struct Read {
  std::span<const EventIndex> events;
  const ReadResult& result;   // filled in before the call ends
  bool is_from_page = false;  // if so, the call fails where RDPMC faults
};
// A whole context switch, from before the placement changes. SwitchIn is inside it.
struct SwitchOut {
  TaskIndex previous, next;
};
struct SwitchIn {
  TaskIndex previous, next;
  bool migrates;
};
struct Hotplug {
  std::span<const EventIndex> events;  // that the CPU has, or may be given meanwhile
};
struct PageFault {
  bool is_major;
};

struct Access {  // that a breakpoint may be set on
  model::MemoryAccess memory;
};

struct PmuHandover {};  // to a mediated guest, or back

struct Fork {
  TaskIndex parent, child;
  bool is_thread;
};

struct Exec {
  TaskIndex task;
};

struct Exit {
  TaskIndex task;
};

struct Rename {
  std::string_view name;
  bool is_exec;
};

struct Map {
  const pmusim_region& region;
  const bool& has_met_failure;  // of an allocation; filled in before the call ends
};

struct MakeCgroup {
  std::string_view path;
  const bool& has_met_failure;  // as for Map
};

struct Move {  // to another cgroup
  TaskIndex task;
};

struct Unmap {
  std::span<const EventIndex> events;  // that lose their rings
};

struct Poll {
  EventIndex event;
};

using Any = std::variant<Open, Close, EnableOrDisable, Reset, SetPeriod, Read, SwitchOut, SwitchIn,
                         Hotplug, PageFault, step::RecycleRmid, Fork, Exec, Exit, Rename, Map,
                         MakeCgroup, Move, Unmap, Poll, Access, PmuHandover>;

// Is given the call's result when it ends, unless the run ends first.
using Ended = std::function<void(std::int64_t result)>;

}  // namespace call

// A store by the driver to one of the words of an event that execution watches.
struct WatchedStore {
  enum class Field : std::uint8_t { count, baseline, lost, head };

  EventIndex event;
  Field field;
  std::uint64_t before;
  std::uint64_t after;
  record::Stamp stamp;
  CodeLocation location;
};

struct CounterStart {
  EventIndex event;
  bool is_new_owner;
  std::optional<record::Entry> written_in;  // if the counter was written while it was stopped
};

// Execution updates its own tables (see MachineView) before it announces a change to them.
// `is_quiet` means that no CPU is in driver code.
class ExecutionListener {
 public:
  virtual ~ExecutionListener() = default;

  virtual void event_added(EventIndex event) = 0;    // to the table
  virtual void event_created(EventIndex event) = 0;  // by the driver, inside an open
  // After event_created(). `from` is the forking task's own relative of it, if that has one.
  virtual void event_inherited(EventIndex event, std::optional<EventIndex> from) = 0;
  // At a switch, `leaving` has gone to the next task and `arriving` to the previous one.
  virtual void events_swapped(unsigned cpu, EventIndex leaving, EventIndex arriving) = 0;
  virtual void event_left_group(EventIndex event, std::span<const EventIndex> former_members) = 0;
  virtual void event_detached(EventIndex event) = 0;
  virtual void event_freed(EventIndex event, std::span<const EventIndex> former_members) = 0;

  virtual call::Ended call_began(unsigned cpu, const call::Any& call) = 0;
  // Around each system call, interrupt and NMI. The outermost interrupts only user code.
  virtual void entry_began(unsigned cpu, record::Entry entry) = 0;
  virtual void entry_ended(unsigned cpu, const CodeLocation& location, bool is_outermost,
                           bool is_quiet) = 0;
  virtual void count_will_be_stored(EventIndex event) = 0;
  virtual void stored(const WatchedStore& store) = 0;

  virtual void time_will_pass() = 0;                         // other than by driver code
  virtual void work_began(unsigned cpu, bool is_quiet) = 0;  // not for injected work
  virtual void work_ended(unsigned cpu, const model::Work& work, model::Cycle cycles) = 0;
  virtual void step_found_counter_stopped(unsigned cpu, EventIndex event) = 0;
  virtual void step_expects_truth(unsigned cpu, const step::Expect::Entry& entry) = 0;
  virtual void became_quiet(unsigned cpu) = 0;  // at the end of a step

  // `owner` is the event that has the observation's counter.
  virtual void observed(const model::Observation& seen, std::optional<EventIndex> owner,
                        const CodeLocation& location) = 0;
  virtual void counter_started(const CounterStart& start, const model::Observation& seen,
                               const CodeLocation& location) = 0;
  virtual void counter_stopped(EventIndex event, std::uint64_t odometer) = 0;
  // `is_reloaded` if the slots counter starts from a value that software has written.
  virtual void metric_runs_on(EventIndex event, std::optional<unsigned> cpu, bool is_reloaded) = 0;
};

}  // namespace pmusim
