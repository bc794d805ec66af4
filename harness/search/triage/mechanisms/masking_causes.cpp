// Intel's handler starts the counters before it unmasks the LVTPC. A counter whose period ends in
// between runs on from 0 with no NMI to come.
#include "harness/search/triage/mechanisms/mechanisms.h"

#include <algorithm>
#include <vector>

namespace pmusim::causes {
namespace {

using Masked = model::Observation::Kind;

bool leaves_counter_at_zero(const Item& item) {
  return (item.is(Masked::overflow) || item.is(Masked::pebs_reload)) &&
         item.as<record::Happened>()->value == 0;
}

// The victim's last such end of a period that its NMI went on to leave unserved.
std::optional<std::size_t> last_masked_period(const FailedRun& inquiry) {
  std::optional<std::size_t> harm;
  std::optional<std::size_t> ended;
  bool is_dropped = false;
  for (std::size_t index = 0; index <= inquiry.at; ++index) {
    const Item& item = inquiry.item(index);
    const bool is_victims = inquiry.is_victims(item);
    if (is_victims && is_a<record::Opened>(item)) {
      harm.reset();
    } else if (is_victims && leaves_counter_at_zero(item) &&
               inquiry.call_of(item).entry == record::Entry::nmi) {
      ended = index;
      is_dropped = false;
    } else if (ended && item.call == inquiry.item(*ended).call) {
      is_dropped |= item.is(Masked::pmi_dropped);
      harm = is_dropped && is_a<record::Left>(item) ? ended : harm;
      if (is_a<record::Left>(item) || (is_victims && is_counter_read(item))) {
        ended.reset();
      }
    }
  }
  return harm;
}

// A reloaded counter asks again with each record, unless the dropped PMI was for the last that fit.
std::optional<std::size_t> last_masked_full_buffer(const FailedRun& inquiry) {
  const auto skipped = inquiry.last_before(
      inquiry.at, [](const Item& item) { return item.is(Masked::pebs_skipped); });
  if (skipped <= inquiry.last_before(inquiry.at, is_a<record::Opened>)) {
    return std::nullopt;
  }
  for (std::size_t index = skipped.value_or(0); index > 0; --index) {
    const Item& item = inquiry.item(index);
    if (inquiry.item(index - 1).is(Masked::pebs_threshold)) {
      const bool is_masked =
          item.is(Masked::pmi_dropped) && inquiry.call_of(item).entry == record::Entry::nmi;
      return is_masked ? std::optional(index) : std::nullopt;
    }
  }
  return std::nullopt;
}

// The overflow's status bit stays set until the next NMI, and may silence any later one there.
std::optional<std::size_t> last_silenced_period(const FailedRun& inquiry) {
  if (inquiry.setup.choices.repeat_overflow != model::Choices::RepeatOverflow::silent) {
    return std::nullopt;
  }
  std::optional<std::size_t> harm;
  std::vector<const Item*> unserved;
  const auto counter_of = [](const Item& item) { return item.as<record::Happened>()->counter; };
  for (std::size_t index = 0; index <= inquiry.at; ++index) {
    const Item& item = inquiry.item(index);
    const Call& call = inquiry.call_of(item);
    const bool is_in_nmi = call.entry == record::Entry::nmi;
    std::erase_if(unserved, [&](const Item* each) {
      return is_in_nmi && counter_of(*each).instance == call.cpu &&
             (is_a<record::Entered>(item) || (is_counter_read(item) && item.event == each->event));
    });
    if (inquiry.is_victims(item) && is_a<record::Opened>(item)) {
      harm.reset();
    }
    if (!item.is(Masked::overflow) || !leaves_counter_at_zero(item)) {
      continue;
    }
    const auto is_there = [&](const Item* each) { return counter_of(*each) == counter_of(item); };
    if (inquiry.is_victims(item) && std::ranges::any_of(unserved, is_there)) {
      harm = index;
    }
    // A period's end is on record between the overflow and its PMI.
    if (is_in_nmi &&
        std::ranges::any_of(inquiry.between(index, std::min(index + 2, inquiry.at)),
                            [](const Item& each) { return each.is(Masked::pmi_dropped); })) {
      unserved.push_back(&item);
    }
  }
  return harm;
}

bool can_follow_masked_period(const FailedRun& inquiry, std::size_t harm) {
  const Violation& violation = inquiry.violation;
  const auto is_rearmed_by = [&](std::size_t index) {
    return inquiry.last_before(index, is_a<record::Armed>) > harm;
  };
  const auto* worked = inquiry.item(inquiry.at).as<record::Worked>();
  switch (violation.check) {
    case Check::no_stuck:
      return worked != nullptr && worked->counted >= worked->wanted && !is_rearmed_by(inquiry.at);
    case Check::no_lost: {
      if (violation.sides.empty()) {
        return true;
      }
      const std::size_t ended = inquiry.timeline.index_of(violation.sides.front().moment);
      return ended > harm && !is_rearmed_by(ended);
    }
    default:
      return lacks_whole_wraps(inquiry);
  }
}

}  // namespace

std::optional<Cause> cause_in_masking(const FailedRun& inquiry) {
  const auto harm = inquiry.victim
                        ? std::max({last_masked_period(inquiry), last_masked_full_buffer(inquiry),
                                    last_silenced_period(inquiry)})
                        : std::nullopt;
  if (!harm || !can_follow_masked_period(inquiry, *harm)) {
    return std::nullopt;
  }
  return Cause{"does not re-arm a counter", "", {"a PMI just before the handler's unmasking"}};
}

}  // namespace pmusim::causes
