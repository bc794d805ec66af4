#include "harness/oracle/checks/wakeups.h"

#include <fmt/format.h>
#include <poll.h>

#include <utility>

#include "harness/records/excess.h"

namespace pmusim::checks {

void Wakeups::on(Witness& /*witness*/, const record::Opened& opened) {
  rings_[opened.event] = {};
  has_listened_[opened.event] = false;
}

void Wakeups::on(Witness& /*witness*/, const record::Listening& asked) {
  has_listened_[asked.event] = true;
}

void Wakeups::on(Witness& /*witness*/, const record::Mapped& mapped) {
  rings_[mapped.event] = {.watermark = mapped.watermark,
                          .wakeup_events = mapped.wakeup_events,
                          .calls_at_mapping = calls_};
  Ring& ring = rings_[mapped.event];
  ring.head = ring.head_at_wakeup = ring.head_at_poll = mapped.head;
}

void Wakeups::on(Witness& /*witness*/, const record::Closing& closing) {
  rings_[closing.event].watermark = 0;
}

void Wakeups::on(Witness& /*witness*/, const record::Entered& entered) {
  calls_ += entered.entry == record::Entry::system_call ? 1 : 0;
}

void Wakeups::on(Witness& /*witness*/, const record::HeadStored& store) {
  Ring& ring = rings_[store.event];
  ring.head = store.after;
  if (!std::exchange(ring.is_written, true)) {
    written_.push_back(store.event);
  }
}

void Wakeups::on(Witness& witness, const record::Sampled& sample) {
  ++rings_[witness.facts[sample.event].parent.value_or(sample.event)].samples;
}

void Wakeups::on(Witness& witness, const record::Polled& poll) {
  Ring& ring = rings_[poll.event];
  const auto report = [&](std::string_view what) {
    witness.report({Check::wakeups, poll.event,
                    fmt::format("poll() on {} {}", witness.name(poll.event), what)});
  };
  const bool is_hung_up = (poll.result & POLLHUP) != 0;
  const bool is_readable = (poll.result & POLLIN) != 0;
  if (poll.has_ended && *poll.has_ended != is_hung_up) {
    report(is_hung_up ? "gives POLLHUP while a task still has it"
                      : "gives no POLLHUP although no task has it");
  }
  // Polls that overlap share one POLLIN.
  const bool is_alone = calls_ == calls_when_quiet_ + 1;
  if (poll.has_ended == false && poll.result == 0 && is_alone && ring.watermark != 0 &&
      ring.head_when_quiet > ring.head_at_poll + 2 * ring.watermark &&
      witness.samples.are_followed(poll.event)) {
    report("gives no POLLIN although the watermark has been passed");
  }
  if (is_readable && ring.watermark != 0 && ring.head == 0) {
    report("gives POLLIN for a ring that is empty");
  }
  ring.head_at_poll = ring.head;
}

void Wakeups::on(Witness& witness, const record::Woken& woken) {
  Ring& ring = rings_[woken.event];
  ring.head_at_wakeup = ring.head;
  ring.samples_at_wakeup = ring.samples;
  // By perf_event_open(2), each overflow is signalled, and that wakes the reader too.
  if (ring.watermark == 0 || has_listened_[woken.event] ||
      !witness.samples.are_followed(woken.event)) {
    return;
  }
  // Any call may have a reason of its own, such as a REFRESH that then runs out.
  const std::uint64_t most = ring.head / ring.watermark +
                             (ring.wakeup_events != 0 ? ring.samples / ring.wakeup_events : 0) +
                             (calls_ - ring.calls_at_mapping) + 1;
  if (++ring.wakeups > most) {
    witness.report(
        {Check::wakeups, woken.event,
         fmt::format(
             "the reader of {} has been woken {} times for {} bytes, where the watermark is {}",
             witness.name(woken.event), ring.wakeups, ring.head, ring.watermark)});
  }
}

void Wakeups::on(Witness& witness, const record::StepEnded& ended) {
  if (!ended.is_quiet) {
    return;
  }
  calls_when_quiet_ = calls_;
  for (const record::Event event : written_) {
    Ring& ring = rings_[event];
    ring.head_when_quiet = ring.head;
    ring.is_written = false;
    const std::uint64_t bytes = excess(ring.head, ring.head_at_wakeup);
    const std::uint64_t samples = ring.samples - ring.samples_at_wakeup;
    if (ring.watermark == 0 || !witness.samples.are_followed(event)) {
      continue;
    }
    // A wake-up by `wakeup_events` moves the kernel's mark by a byte.
    if (bytes > ring.watermark + (ring.wakeup_events != 0 ? ring.wakeups : 0)) {
      witness.report(
          {Check::wakeups, event,
           fmt::format("the reader of {} is not woken after {} bytes, where the watermark is {}",
                       witness.name(event), bytes, ring.watermark)});
    } else if (ring.wakeup_events != 0 && samples >= ring.wakeup_events) {
      witness.report(
          {Check::wakeups, event,
           fmt::format("the reader of {} is not woken after {} samples, where wakeup_events is {}",
                       witness.name(event), samples, ring.wakeup_events)});
    }
  }
  written_.clear();
}

}  // namespace pmusim::checks
