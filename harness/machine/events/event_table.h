#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "harness/drivers/image/image.h"
#include "harness/drivers/include/pmusim_driver.h"
#include "harness/machine/events/unmodelled.h"
#include "harness/machine/setup.h"

namespace pmusim {

// Above this, it costs too much to look at every event in each call.
inline constexpr std::size_t kManyEvents = 64;

// An event as it is given to the driver.
struct EncodedEvent {
  EventAttributes attributes;
  model::Unit unit = model::Unit::core;
  std::optional<unsigned> core_type;  // the only one that can count it, on a hybrid processor
  // Absent for a software event, and for one that only the driver's own tables can translate.
  std::optional<model::Selector> selector;
  pmusim_request_to_open plain{};  // for a plain driver
  std::vector<Unmodelled> unmodelled;
  std::optional<model::FreeCounter> free_counter;
  unsigned sharers = 1;                    // how many CPUs in a row have the same counter
  const model::intel::Box* box = nullptr;  // of Intel's uncore
};

// The second buffer of a trace. Its positions only grow.
struct AuxArea {
  std::shared_ptr<const std::vector<Address>> pages;
  std::uint64_t head = 0;
  std::uint64_t tail = 0;
  bool has_started = false;  // by an ITRACE_START record
};

struct RingBuffer {
  Address user_page = 0;
  std::shared_ptr<const std::vector<Address>> pages;  // of the data
  std::uint64_t size_bytes = 0;
  std::uint64_t decoded = 0;
  std::uint64_t samples_written = 0;
  std::uint64_t samples_drained = 0;
  std::uint64_t lost = 0;
  std::uint64_t without_room = 0;  // its own records, in whichever ring
  std::int64_t untold_losses = 0;  // of records, for which it has had no LOST record
  unsigned writes_since_loss = 0;
  std::optional<std::uint64_t> count_of_last_child;  // in a READ record
  std::vector<TaskIndex> mapped_by;                  // a process for each mapping
  std::vector<TaskIndex> kept_at_fork;               // those whose children get their mapping too
  std::vector<EventIndex> other_writers;  // that have been redirected to it, and can be told apart
  model::Cycle mapped_at = 0;
  bool is_shared = false;  // another event has been told to write to it
  AuxArea aux;
};

// What execution knows of one event.
struct EventState {
  struct File {
    std::int64_t fd = -1;
    std::optional<std::uint64_t> last_read;
    std::optional<unsigned> last_poll;
    std::optional<TaskIndex> owner;  // that opened it, for prctl()
    unsigned descriptors = 1;        // the user's; with none, only mappings hold the file
    unsigned holders = 0;            // calls under way, which keep the event from being freed
    bool is_in_transit = false;      // it is being opened or closed
  };

  bool is_open() const { return file.fd >= 0; }
  bool has_descriptor() const { return is_open() && file.descriptors > 0; }

  File file;
  std::optional<model::Selector> asked;  // what it should count
  std::optional<TaskIndex> task;         // that has it now: two tasks can exchange equal events
  bool is_retired = false;

  // The rest starts afresh when the driver creates the event.
  bool exists = false;      // from inside the open until the driver frees it
  bool is_enabled = false;  // by the last call that said so
  bool is_detached =
      false;  // its CPU went offline, or its task exited or removed it, which is final
  bool awaits_exec = false;  // which enables it
  EventIndex leader = 0;
  std::vector<EventIndex> group;       // of a leader: itself and its members, as they were opened
  Address handle = 0;                  // the driver's event
  std::uint64_t id = 0;                // in records and reads; 0 if the driver gives none
  std::optional<std::uint64_t> count;  // as the driver last stored it; absent if it only samples
  std::optional<unsigned> metric;      // its byte of PERF_METRICS, if it is a topdown metric
  std::optional<model::CounterId> counter;  // the last that it had
  bool is_running = false;
  std::uint64_t overflows = 0;
  std::uint64_t pebs_triggers = 0;
  std::uint64_t signals = 0;
  RingBuffer ring;
  std::optional<EventIndex> output;  // whose ring it has been redirected to

  // Of an event that was opened.
  std::vector<EventIndex> children;     // its copies that exist
  std::uint64_t count_of_children = 0;  // that have ended
  bool has_unlike_children = false;     // some copy of its group has, or had, other members
};

// The events of a run. An event's index is its identity, here and in the records. Adding an event
// invalidates references to the others.
class EventTable {
 public:
  explicit EventTable(const Setup& setup) : setup_(setup), of_cpu_(setup.scenario.cpu_count) {}

  // `event` is an index into the setup's events: the next, or one that has been retired.
  void add(EventIndex event, EncodedEvent encoded);
  void retire(EventIndex event);  // it is closed, and will never be opened again

  void create(EventIndex event, EventIndex leader, Address handle);
  // Returns its members, each of which becomes a group of its own.
  std::vector<EventIndex> leave_group(EventIndex event);
  std::vector<EventIndex> free(EventIndex event);  // likewise
  void give(EventIndex event, TaskIndex task);

  std::size_t size() const { return states_.size(); }
  EventState& operator[](EventIndex event) { return states_[event]; }
  const EventState& operator[](EventIndex event) const { return states_[event]; }
  const EncodedEvent& encoded(EventIndex event) const { return encoded_[event]; }
  std::optional<EventIndex> find(Address handle) const;
  // Whether any event has been of that kind.
  bool has_branch_stacks() const { return has_branch_stacks_; }
  bool has_polled_counter() const { return has_polled_counter_; }
  bool has_traces() const { return has_traces_; }
  bool has_frequencies() const { return has_frequencies_; }

  // Those that can see its work, whether or not they are open.
  std::span<const EventIndex> of_cpu(unsigned cpu) const { return of_cpu_[cpu]; }
  std::span<const EventIndex> of_task(TaskIndex task) const {
    return task < of_task_.size() ? of_task_[task] : std::span<const EventIndex>();
  }
  std::span<const EventIndex> group_of(EventIndex event) const {
    return states_[states_[event].leader].group;
  }
  std::vector<EventIndex> with_members(EventIndex event) const {
    return states_[event].group.empty() ? std::vector{event} : states_[event].group;
  }

  // A family is an event that was opened, its root, with the copies that tasks have inherited.
  EventIndex root_of(EventIndex event) const {
    return setup_.scenario.events[event].parent.value_or(event);
  }
  std::vector<EventIndex> with_children(std::vector<EventIndex> events) const;
  std::optional<EventIndex> relative_in(TaskIndex task, EventIndex event) const;
  std::uint64_t count_with_children(EventIndex event) const;
  // The event whose ring gets its records.
  EventIndex ring_owner(EventIndex event) const {
    return states_[root_of(event)].output.value_or(root_of(event));
  }

  const std::vector<EventState>& save() const { return states_; }
  void restore(const std::vector<EventState>& saved);  // drops those that were added since

 private:
  void list(EventIndex event, TaskIndex task);

  const Setup& setup_;
  std::vector<EventState> states_;
  std::vector<EncodedEvent> encoded_;
  std::vector<std::vector<EventIndex>> of_cpu_;
  std::vector<std::vector<EventIndex>> of_task_;  // each in order
  bool has_given_ = false;
  bool has_branch_stacks_ = false;
  bool has_polled_counter_ = false;
  bool has_traces_ = false;
  bool has_frequencies_ = false;
};

}  // namespace pmusim
