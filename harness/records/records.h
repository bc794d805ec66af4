#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <variant>

#include "model/core/branches.h"
#include "model/core/observation.h"

// The stream that a run produces, and all that checks, traces and reports know of it. Views and
// spans last only while the record is being delivered.
namespace pmusim::record {

using Event = std::uint16_t;  // an index into the scenario's events
using Site = std::uint64_t;   // an instruction of the image; 0 for none
using Activation = unsigned;  // one system call, interrupt or NMI; counts from 1
using model::Cycle;

// What memory holds until it is initialised.
inline constexpr std::uint32_t kUninitialisedWord = 0xfefefefe;

// Exact for hardware events. A clock is known only to within the calls that start and stop it.
struct Range {
  std::uint64_t low = 0;
  std::uint64_t high = 0;

  bool holds(std::uint64_t value) const { return low <= value && value <= high; }
};

// ---- The scenario

struct StepBegan {
  unsigned number;  // of the top-level step: 0 is the set-up, and one past the last is the end
  unsigned depth;
  std::string_view text;
};

struct StepEnded {
  unsigned depth;
  bool is_quiet;  // no CPU is in the middle of driver code
};

struct Injected {
  std::span<const Site> backtrace;
};

struct Note {
  std::string_view text;
};

struct Unexpected {
  std::optional<Event> event;
  std::string_view text;
};

// ---- The driver

enum class Entry : std::uint8_t { system_call, interrupt, tick, timer, nmi, user_code };

constexpr bool is_interrupt(Entry entry) {
  return entry != Entry::system_call && entry != Entry::user_code;
}

struct Entered {
  Entry entry;
  std::uint32_t pid;
  std::uint32_t previous_pid;  // differs from `pid` only inside a context switch
};

struct Left {
  Entry entry;
};

struct RegisterAccess {
  enum class Instruction : std::uint8_t {
    rdmsr,
    wrmsr,
    rdpmc,
    apic_write,
    io_read,
    io_write,
    debug_write
  };
  Instruction instruction;
  std::uint32_t address;
  std::uint64_t value;
  bool faulted;
  Site site;
};

struct Logged {
  std::string_view text;
};

struct Trouble {
  enum class Kind : std::uint8_t { warning, crash, hang, unknown_nmi, leak, race };
  Kind kind;
  std::string_view text;
  // A 0 stands between an interrupt and what it interrupted. A leak has that of its allocation.
  std::span<const Site> backtrace;
  // If it is about freed memory, the backtraces of the calls that allocated and freed that.
  std::span<const Site> allocated;
  std::span<const Site> freed;
  std::span<const Site> changed;  // of a race: the store; `backtrace` is that of the load
};

// The raw counter value that the next difference will start from.
struct BaselineStored {
  Event event;
  std::uint64_t value;
  Activation activation;
};

struct CountStored {
  Event event;
  std::uint64_t before;
  std::uint64_t after;
  Range truth;
  bool is_reset;
  Activation activation;
  Site site;
};

struct HeadStored {
  Event event;
  std::uint64_t before;
  std::uint64_t after;
  Site site;
};

struct GroupValue {
  Event event;
  std::uint64_t value;
};

struct Sampled {
  Event event;
  std::optional<std::uint64_t> ip;
  std::optional<std::uint32_t> pid;  // the thread's own
  std::optional<std::uint32_t> cpu;
  std::optional<std::uint64_t> period;
  std::span<const GroupValue> values;
  std::span<const std::uint64_t> branches;  // three words for each, the newest first
  std::optional<bool> is_of_guest;
  std::optional<std::uint64_t> time;
  std::optional<std::uint64_t> time_enabled;
  std::optional<std::uint64_t> time_running;
  std::uint64_t nanoseconds = 0;     // when it was published
  bool may_repeat_branches = false;  // so many were taken that their addresses have come round
};

// The next branch of a trace, from a sample or from an AUX area.
struct BranchTraced {
  Event event;
  std::uint64_t from;
  std::uint64_t to;
};

struct LossReported {
  Event event;
  std::uint64_t samples;
};

// The event has a ring, whose reader has asked to be woken after so many bytes, or samples.
struct Mapped {
  Event event;
  std::uint64_t watermark;
  std::uint64_t wakeup_events;  // 0 if samples are not counted
  std::uint64_t head = 0;       // records can be written within the call
};

// The event's samples go to no ring, or to one that is not its own alone.
struct Unfollowed {
  Event event;
};

// A sampling software event has counted. No record says when its period ends.
struct MayHaveOverflowed {
  Event event;
};

// The hardware has had no room for the latest branches of the event's trace.
struct TraceCut {
  Event event;
};

struct Woken {
  Event event;
};

// A record of the event's ring that is no sample. `type` is a PERF_RECORD_*.
struct SideBand {
  Event event;
  std::uint32_t type;
  std::uint32_t pid;          // the thread's own; 0 for a switch, and if it is about no task
  std::string_view contents;  // its other fields, in words
};

// The event sends SIGIO from now on, or no longer.
struct Listening {
  Event event;
  bool is_on;
};

struct Trapped {  // by SIGTRAP
  std::uint32_t pid;
  std::uint64_t address;
  std::uint32_t type;
  std::uint64_t data;
};

struct Notified {  // by SIGIO
  Event event;
  int code;
};

// User space can get hold of something that it should not.
struct Exposed {
  enum class Kind : std::uint8_t { uninitialised, kernel_address, count, permission };
  Kind kind;
  Event event;
  std::string_view where;
};

// A record of the event's ring, or what a read of it has returned, breaks perf's format.
struct Malformed {
  Event event;
  std::string_view what;
  std::string_view flaw;
  bool is_wrong_value = false;  // in a sample that has the right layout
};

// ---- The hardware

struct Happened {
  model::Observation::Kind what;
  std::optional<Event> event;
  model::CounterId counter;
  std::uint64_t value;
};

// A VM entry or exit.
struct GuestSwitched {
  bool enters;
};

struct Assigned {
  Event event;
  model::CounterId counter;
  model::Selector programmed;
  bool is_as_asked;
};

// A counter value that software can get hold of.
struct Reading {
  Event event;
  std::uint64_t value;
  std::uint64_t age;  // all that the event's counters had counted by then; it never falls
  std::uint64_t truth;
  std::optional<Event> in_record_of;  // else it was read by an instruction
  Site site;
};

// The event's counter runs from a value that software has written.
struct Armed {
  Event event;
  std::uint64_t distance;  // to the next overflow
  std::uint64_t total;     // the truth, were there no resets
  bool in_nmi;
  std::uint64_t in_doubt = 0;  // of the total, what may call for no sample
};

struct GroupTruth {
  Event event;
  Range count;
  std::uint64_t at_last_record = 0;  // of its group
};

// An overflow or a PEBS record, which calls for a sample.
struct PeriodEnded {
  Event event;
  bool is_record;
  std::uint64_t ip;
  std::uint64_t total;
  std::uint32_t pid;
  std::uint32_t previous_pid;
  std::span<const GroupTruth> truths;       // of the values that the sample will hold
  std::span<const model::Branch> branches;  // that its branch stack begins with
  bool is_filtered = false;                 // IBS has sampled something that the event excludes
  bool is_of_guest = false;                 // one runs, and the event does not exclude it
  bool is_early = false;                    // for BRS, which has not had all of its branches
  std::uint64_t nanoseconds = 0;
  // The event's times, if its sample will hold them and no driver code was changing them.
  std::optional<Range> time_enabled;
  std::optional<Range> time_running;
};

// ---- The oracle

// The event was stopped or restarted, by something that began at `since`.
struct Withdrawn {
  Event event;
  Cycle since;
  bool is_throttled;
  bool keeps_records = false;  // only its counter was reloaded
};

struct Opened {
  Event event;
};

struct Closing {
  Event event;
  bool is_counting;
  std::uint64_t toward_periods = 0;
};

struct PeriodChanged {
  Event event;
  std::optional<std::uint64_t> period;  // absent when the call begins
  // Of the truth, were there no resets: what surely calls for samples, and the most that it can be.
  Range total;
};

struct WasReset {
  Event event;
};

// A stretch of work outside driver code, for an event that the steps have switched on.
struct Worked {
  Event event;
  Event leader;
  std::uint64_t stretch;  // the same for all events of one stretch
  std::uint64_t wanted;
  std::uint64_t counted;
  bool was_running;
  bool is_excused;                        // multiplexed out or throttled
  std::optional<std::uint64_t> distance;  // to the overflow at the start, unless one was in hand
};

// The event has counted some work of the guest, or of the host, which it excludes.
struct Miscounted {
  Event event;
  std::uint64_t counted;
  bool is_of_guest;
};

// Made-up branches, by their numbers, that the event's trace has to hold, or may.
struct BranchesTaken {
  Event event;
  std::uint64_t code;
  std::uint64_t first;
  std::uint64_t end;
  bool are_due;
};

// The sysctl perf_event_max_sample_rate has a new value, which allows so many samples in a tick.
struct LimitChanged {
  std::uint64_t per_tick;
  std::uint64_t still_allowed = 0;  // while the call that lowers it may not have returned
};

// The driver has been found to hold the event throttled.
struct Throttled {
  Event event;
  std::span<const Event> group;
};

// A tick has ended on a CPU where the steps have the event switched on.
struct Ticked {
  Event event;
  Event leader;
  std::uint64_t nanoseconds;
  std::uint64_t occurrences;  // all so far
  bool is_throttled;
  bool is_crowded_out;
  // If it is crowded out: in how many ticks in a row it can be, where that is bounded. The bound
  // holds while `changes`, which counts the calls that may have switched its rivals, stays.
  std::optional<std::uint64_t> longest_wait;
  std::uint64_t changes = 0;
};

// A call that began at `since` has to have written this record.
struct SideBandDue {
  SideBand record;
  Cycle since;
};

struct Polled {
  Event event;
  unsigned result;  // POLLIN and its like
  // Whether no task has the event any more. Absent if it has no ring, or a call overlapped.
  std::optional<bool> has_ended;
};

struct Misinherited {
  Event event;
  std::string_view flaw;
};

struct Stray {
  model::CounterId counter;
  std::optional<Event> last_owner;
};

// The event is off, so its count is final.
struct Settled {
  Event event;
  std::uint64_t count;
  Range truth;
  std::uint64_t toward_periods;  // since it was opened, less what PEBS reloads overwrote
  // Other driver code may be writing a record, and a ring shows no later one until that is done.
  bool is_ring_busy = false;
  std::uint64_t most_occurrences = 0;  // since it was opened, whatever was reset or exchanged
};

struct ValueRead {
  Event event;
  bool is_from_page;
  std::optional<std::uint64_t> value;  // absent if RDPMC faulted
  Range truth;                         // from the start of the call to its end
  std::uint64_t truth_at_last_record;  // of its group, before the call; for IBS, at its last start
  Cycle since = 0;                     // when the call began
  bool was_throttled = false;
};

struct TimeRead {
  Event event;
  bool is_running_time;  // else time_enabled
  std::uint64_t nanoseconds;
  Range truth;
  bool is_from_page = false;
};

using Record =
    std::variant<StepBegan, StepEnded, Injected, Note, Unexpected, Entered, Left, RegisterAccess,
                 Logged, Trouble, BaselineStored, CountStored, HeadStored, Sampled, LossReported,
                 Happened, Assigned, Reading, Armed, PeriodEnded, Withdrawn, Opened, Closing,
                 PeriodChanged, WasReset, Worked, Stray, Settled, ValueRead, TimeRead, Mapped,
                 Unfollowed, Woken, Exposed, Malformed, LimitChanged, Throttled, Ticked, SideBand,
                 Listening, Trapped, Notified, SideBandDue, Polled, Misinherited, BranchTraced,
                 GuestSwitched, Miscounted, BranchesTaken, MayHaveOverflowed, TraceCut>;

struct Stamp {
  Cycle cycle = 0;
  unsigned cpu = 0;
};

class Sink {
 public:
  virtual ~Sink() = default;
  virtual void take(const Stamp& stamp, const Record& record) = 0;
};

}  // namespace pmusim::record
