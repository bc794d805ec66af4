// Follows each of the victim's PEBS overflows to its record, or to where it was lost.
#include "harness/search/triage/mechanisms/mechanisms.h"

#include <algorithm>
#include <vector>

namespace pmusim::causes {
namespace {

using model::Choices;

// What became of one overflow, up to the next.
struct PebsOverflow {
  bool is_triggered = false;
  bool is_skipped = false;
  bool is_recorded = false;
  // Before its record:
  bool has_met_driver = false;
  bool has_met_nmi = false;
  bool is_overwritten = false;
  bool may_have_paused = false;
  bool is_read_after_trigger = false;
};

void advance(PebsOverflow& overflow, const Item& item) {
  using Kind = model::Observation::Kind;
  overflow.is_triggered |= item.is(Kind::pebs_trigger);
  overflow.is_skipped |= item.is(Kind::pebs_skipped);
  overflow.is_recorded |= item.is(Kind::pebs_record);
  overflow.is_overwritten |= is_a<record::Armed>(item);
  // A stop that the same call undoes shows only in its reading of the counter.
  overflow.may_have_paused |= is_a<record::Withdrawn>(item) || is_counter_read(item);
  overflow.is_read_after_trigger |= overflow.is_triggered && is_counter_read(item);
}

std::vector<PebsOverflow> pebs_overflows(const FailedRun& inquiry, std::size_t last) {
  std::vector<PebsOverflow> overflows;
  for (const Item& item : inquiry.between(0, last)) {
    if (inquiry.is_victims(item) && item.is(model::Observation::Kind::overflow)) {
      overflows.emplace_back();
    } else if (!overflows.empty() && !overflows.back().is_recorded) {
      overflows.back().has_met_driver |= item.call != 0;
      overflows.back().has_met_nmi |= inquiry.call_of(item).entry == record::Entry::nmi;
      if (inquiry.is_victims(item)) {
        advance(overflows.back(), item);
      }
    }
  }
  return overflows;
}

// Empty if no choice can have done it.
std::string_view choice_that_lost(const PebsOverflow& overflow, const Choices& choices) {
  constexpr auto kDisarms = Choices::Arming::disarms;
  if (overflow.is_recorded) {
    return {};
  }
  if (overflow.is_skipped && choices.armed_after_full == kDisarms) {
    return "armed-after-full: disarms";
  }
  if (!overflow.has_met_driver) {
    return {};
  }
  const bool is_pending = overflow.is_triggered && !overflow.is_skipped;
  if (is_pending && choices.assist_when_stopped == Choices::StoppedAssist::cancelled) {
    return "assist-when-stopped: cancelled";
  }
  if (!is_pending && choices.armed_after_pebs_off == kDisarms) {
    return "armed-after-pebs-off: disarms";
  }
  if (overflow.has_met_nmi && choices.armed_after_ack == kDisarms) {
    return "armed-after-ack: disarms";
  }
  if (is_pending && choices.assist_when_stopped == Choices::StoppedAssist::waits) {
    return "assist-when-stopped: waits";
  }
  if (!is_pending && overflow.may_have_paused && !overflow.is_overwritten &&
      choices.armed_after_select == kDisarms) {
    return "armed-after-select: disarms";
  }
  return {};
}

std::optional<Cause> cause_of_lost_overflow(std::span<const PebsOverflow> overflows,
                                            const Choices& choices) {
  for (const PebsOverflow& overflow : overflows) {
    if (const std::string_view choice = choice_that_lost(overflow, choices); !choice.empty()) {
      return Cause{"waits for a PEBS record that never comes", "", {std::string(choice)}};
    }
  }
  return std::nullopt;
}

Cause record_after_write() {
  return {"miscounts", "", {"a record that outlived a write to its counter"}};
}

// Whether the victim has a record for which another event's overflow armed the counter.
bool has_inherited_arming(const FailedRun& inquiry) {
  std::vector<const record::Happened*> armings;
  for (const Item& item : inquiry.between(0, inquiry.at)) {
    const auto* happened = item.as<record::Happened>();
    if (item.is(model::Observation::Kind::overflow) && happened->value != 0) {
      armings.push_back(happened);
    } else if (item.is(model::Observation::Kind::pebs_record) && inquiry.is_victims(item)) {
      const auto arming = std::find_if(armings.rbegin(), armings.rend(), [&](const auto* each) {
        return each->counter == happened->counter;
      });
      if (arming != armings.rend() && (*arming)->event != inquiry.victim) {
        return true;
      }
    }
  }
  return false;
}

// Whether the victim overflowed while its counter had the status bit of another event's armed PEBS.
bool has_inherited_status(const FailedRun& inquiry) {
  using Kind = model::Observation::Kind;
  std::vector<model::CounterId> armed;
  for (const Item& item : inquiry.between(0, inquiry.at)) {
    const auto* happened = item.as<record::Happened>();
    if (item.is(Kind::overflow) && happened->value != 0) {
      armed.push_back(happened->counter);
    } else if (item.is(Kind::pebs_record)) {
      std::erase(armed, happened->counter);
    } else if (is_a<record::Left>(item) && inquiry.call_of(item).entry == record::Entry::nmi) {
      std::erase_if(armed, [&](model::CounterId counter) {
        return counter.instance == inquiry.call_of(item).cpu;
      });
    } else if (item.is(Kind::overflow) && inquiry.is_victims(item) &&
               std::ranges::count(armed, happened->counter) != 0) {
      return true;
    }
  }
  return false;
}

// A stretch of work is judged at its end, by when a stuck counter may have come round again.
std::size_t start_of_stretch(const FailedRun& inquiry) {
  std::size_t index = inquiry.at;
  const auto is_boundary = [&](const Item& item) {
    return item.call != 0 || (inquiry.is_victims(item) && is_a<record::Worked>(item));
  };
  while (index > 0 && !is_boundary(inquiry.item(--index))) {
  }
  return index;
}

std::optional<Cause> cause_of_late_record(std::span<const PebsOverflow> overflows,
                                          const Choices& choices) {
  const bool outlives_stop = choices.assist_when_stopped == Choices::StoppedAssist::waits ||
                             choices.assist_when_stopped == Choices::StoppedAssist::late;
  for (const PebsOverflow& overflow : overflows) {
    if (overflow.is_recorded && overflow.is_overwritten &&
        choices.armed_after_write == Choices::Arming::survives) {
      return record_after_write();
    }
    if (overflow.is_recorded && overflow.is_read_after_trigger && !overflow.is_skipped &&
        outlives_stop) {
      return Cause{"miscounts", "", {"an assist that outlived a stop"}};
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Cause> cause_in_choice(const FailedRun& inquiry) {
  // Whatever code the assist interrupts has no part in it.
  if (inquiry.violation.check == Check::no_crash &&
      inquiry.violation.message.starts_with("a PEBS assist") &&
      inquiry.setup.choices.buffer_bound == Choices::BufferBound::record_start) {
    return Cause{"lets a record run past its buffer", "", {"buffer-bound: record-start"}};
  }
  if (inquiry.victim && inquiry.setup.choices.repeat_overflow == Choices::RepeatOverflow::silent &&
      (inquiry.violation.check == Check::no_stuck || inquiry.violation.check == Check::no_lost) &&
      has_inherited_status(inquiry)) {
    return Cause{"leaves an armed counter's status bit set", "", {"repeat-overflow: silent"}};
  }
  if (!inquiry.has_pebs_victim()) {
    return std::nullopt;
  }
  const std::vector<PebsOverflow> overflows = pebs_overflows(
      inquiry, inquiry.violation.check == Check::no_stuck ? start_of_stretch(inquiry) : inquiry.at);
  if (inquiry.is_about_count) {
    if (inquiry.setup.choices.armed_after_write == Choices::Arming::survives &&
        has_inherited_arming(inquiry)) {
      return record_after_write();
    }
    // With no record to come, the counter can go round unseen.
    if (lacks_whole_wraps(inquiry) && overflows.size() > 1) {
      if (std::optional<Cause> cause = cause_of_lost_overflow(
              std::span(overflows).first(overflows.size() - 1), inquiry.setup.choices)) {
        return cause;
      }
    }
    return cause_of_late_record(overflows, inquiry.setup.choices);
  }
  if (inquiry.violation.check == Check::no_lost && inquiry.violation.sides.empty()) {
    return cause_of_lost_overflow(overflows, inquiry.setup.choices);
  }
  // A counter that is stuck now was disarmed after its last overflow, and not written since.
  if (inquiry.violation.check == Check::no_stuck && !overflows.empty() &&
      !overflows.back().is_overwritten) {
    return cause_of_lost_overflow(std::span(overflows).last(1), inquiry.setup.choices);
  }
  return std::nullopt;
}

}  // namespace pmusim::causes
