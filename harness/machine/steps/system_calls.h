#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "harness/machine/cpu/cpus.h"
#include "harness/machine/events/event_encoder.h"

namespace pmusim {

// The steps on one event, as a user program would make them. Each returns a negative errno, or
// something that is not negative.
class SystemCalls {
 public:
  struct Descriptor {
    std::int64_t fd = -1;
    std::optional<std::uint64_t> last_read;
    bool has_limit = false;            // from REFRESH; disabling the event does not lift it
    unsigned period_calls = 0;         // under way
    std::uint64_t longest_period = 0;  // that one of them, or of those they overlap, has set
    unsigned holders = 0;              // calls under way, which keep the event from being freed
    bool is_in_transit = false;        // it is being opened or closed
  };
  using State = std::vector<Descriptor>;

  SystemCalls(const Rig& rig, Books& books, Cpus& cpus);

  void encode_events(Settings& settings);
  // For a closed event that has been replaced by another since the set-up.
  void encode_event(Settings& settings, EventIndex event);

  // Maps a sampling event's ring too.
  std::int64_t open(unsigned cpu, EventIndex event, bool is_enabled);
  // With the caller's own arguments for pmusim_open(), which mean what the event says. Maps
  // nothing.
  std::int64_t open_verbatim(unsigned cpu, EventIndex event, const Arguments& arguments);
  std::int64_t ioctl(unsigned cpu, const step::Ioctl& ioctl);
  // PR_TASK_PERF_EVENTS_ENABLE or _DISABLE. `owned` are the events that the CPU's task has opened.
  std::int64_t prctl(unsigned cpu, bool enables, const std::vector<EventIndex>& owned);
  // Leaves what it read in the CPU's buffer.
  std::int64_t read(unsigned cpu, EventIndex event, std::uint64_t most_bytes = ~std::uint64_t{0});
  std::int64_t mmap(unsigned cpu, EventIndex event);
  std::int64_t close(unsigned cpu, EventIndex event);
  std::int64_t drain(EventIndex event);
  std::int64_t rdpmc(unsigned cpu, const step::Call& call, const Place& place);

  std::int64_t recycle_rmid(unsigned cpu, const step::RecycleRmid& recycle);

  bool is_open(EventIndex event) const { return state[event].fd >= 0; }
  const EventAttributes& attributes_of(EventIndex event) const {
    return event < encoded_.size() ? encoded_[event].attributes : rig_.event(event).attributes;
  }

  State state;

 private:
  struct Opening {
    EventIndex event = 0;
    EventIndex leader = 0;
  };

  // What is true of an event when a read of it starts.
  struct Before {
    EventIndex event;
    model::Cycle cycle;
    record::Range truth;
    std::uint64_t zero;  // the total at the last reset
    std::uint64_t truth_at_last_record;
    std::uint64_t enabled_ns;
    std::uint64_t running_ns;
    bool is_throttled;
    std::uint64_t unseen;
  };

  // A system call that enables or disables events.
  struct Switching {
    bool enables = false;
    bool sets_limit = false;
    std::vector<EventIndex> targets;
    std::vector<EventIndex> affected;  // the targets and their members
    std::function<std::int64_t()> call;
    std::function<bool(EventIndex)> has_surely_reached;  // asked after the call
  };

  std::uint64_t fd_of(EventIndex event) const { return state[event].fd; }
  std::int64_t holding(EventIndex event, const std::function<std::int64_t()>& call);
  void encode(EventEncoder& encoder, EventIndex event);
  std::vector<EventIndex> with_members(EventIndex event) const;
  std::vector<EventIndex> affected_by_opening(EventIndex event) const;
  void note_created(unsigned cpu, const Arguments& words);
  Address write_attributes(unsigned cpu, EventIndex event, bool is_enabled);
  std::int64_t call_open(unsigned cpu, Opening opening, bool is_enabled);
  std::int64_t open_by(EventIndex event, bool is_enabled,
                       const std::function<std::int64_t()>& call);
  std::int64_t call_ioctl(unsigned cpu, const step::Ioctl& ioctl);
  std::uint64_t switches_of(const std::vector<EventIndex>& events) const;
  bool has_surely_reached(const step::Ioctl& ioctl, const std::vector<EventIndex>& targets,
                          EventIndex event) const;
  std::int64_t switch_on_or_off(unsigned cpu, const Switching& switching);
  std::int64_t change_period(unsigned cpu, const step::Ioctl& ioctl);
  std::int64_t carry_out(unsigned cpu, const step::Ioctl& ioctl);
  std::int64_t read_group(unsigned cpu, EventIndex event, std::uint64_t most_bytes);
  Before before_read(EventIndex event) const;
  void note_value(unsigned cpu, const Before& before, std::optional<std::uint64_t> value,
                  bool is_from_page);
  void note_times(unsigned cpu, const Before& before, const ReadResult& result);

  const Rig& rig_;
  Books& books_;
  Cpus& cpus_;
  std::vector<EncodedEvent> encoded_;
  std::vector<Opening> opening_;  // on each CPU
};

}  // namespace pmusim
