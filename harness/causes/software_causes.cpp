// Clocks that fall, software events that sample too often, and samples of a group that is changing.
#include <algorithm>

#include "harness/causes/mechanisms.h"

namespace pmusim::causes {
namespace {

// A clock falls if it is given a time that was taken before something else brought it up to date.
std::string_view what_overtook_clock(const Inquiry& inquiry) {
  const Item& shown = inquiry.item(inquiry.at);
  const auto* store = shown.as<record::CountStored>();
  const auto earlier = inquiry.last_before(inquiry.at, is_a<record::CountStored>);
  if (store == nullptr || static_cast<std::int64_t>(store->after - store->before) >= 0 ||
      !earlier) {
    return {};
  }
  const auto last_change = inquiry.last_before(inquiry.at, is_a<record::PeriodChanged>);
  if (last_change && !inquiry.item(*last_change).as<record::PeriodChanged>()->period) {
    return "a stop for a new period";
  }
  const Items since = inquiry.between(*earlier, inquiry.at);
  if (std::ranges::none_of(since, is_a<record::Sampled>)) {
    return {};
  }
  // Calls are numbered as they begin.
  return since.front().call > shown.call    ? "a sample that interrupted its update"
         : since.front().call == shown.call ? "a sample from a drain in the call that stops it"
                                            : "";
}

bool is_member_being_closed(const Inquiry& inquiry) {
  std::set<record::Event> closing;
  for (const Item& item : inquiry.between(0, inquiry.at)) {
    if (is_a<record::Closing>(item) && inquiry.is_in_victims_group(*item.event)) {
      closing.insert(*item.event);
    } else if (is_a<record::Settled>(item)) {
      closing.erase(*item.event);
    }
  }
  return !closing.empty();
}

}  // namespace

std::optional<Cause> cause_in_software(const Inquiry& inquiry) {
  if (!inquiry.victim) {
    return std::nullopt;
  }
  const record::EventFacts::Source source = inquiry.setup.facts[*inquiry.victim].source;
  if (source == record::EventFacts::Source::clock) {
    if (const std::string_view what = what_overtook_clock(inquiry); !what.empty()) {
      return Cause{"takes a clock back", "", {std::string(what)}};
    }
  }
  if (source == record::EventFacts::Source::software &&
      inquiry.violation.check == Check::no_phantom &&
      inquiry.last_before(inquiry.at, is_a<record::PeriodChanged>)) {
    return Cause{"gives a sample without a cause", "", {"a software event's new period"}};
  }
  if (inquiry.violation.check == Check::sample_fields && inquiry.is_about_count &&
      inquiry.call_of(inquiry.item(inquiry.at)).interrupted != 0 &&
      is_member_being_closed(inquiry)) {
    return Cause{"puts a wrong count in a sample", "", {"a member that is leaving the group"}};
  }
  return std::nullopt;
}

}  // namespace pmusim::causes
