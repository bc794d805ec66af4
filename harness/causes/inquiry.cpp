#include "harness/causes/inquiry.h"

namespace pmusim::causes {
namespace {

// A sample's wrong value is the fault of the event whose value it is, and only the message says
// which.
std::optional<record::Event> misreported_event(const Setup& setup, const Violation& violation) {
  for (std::size_t event = 0; violation.check == Check::sample_fields && event < setup.facts.size();
       ++event) {
    if (violation.message.find(" gives " + setup.facts[event].name + "'s value") !=
        std::string::npos) {
      return event;
    }
  }
  return std::nullopt;
}

}  // namespace

Inquiry::Inquiry(const Setup& scenario_setup, const Timeline& failed_run, const DebugInfo& symbols)
    : setup(scenario_setup),
      timeline(failed_run),
      debug_info(symbols),
      violation(*failed_run.violation()),
      at(failed_run.index_of(violation.moment)),
      victim(misreported_event(setup, violation)),
      is_about_count(victim || violation.check == Check::monotonic ||
                     (violation.check == Check::exact && !is_a<record::Assigned>(item(at)))) {
  victim = victim ? victim : violation.event;
}

bool Inquiry::is_in_victims_group(record::Event event) const {
  const std::vector<Event>& events = setup.scenario.events;
  return !victim ||
         events[event].leader.value_or(event) == events[*victim].leader.value_or(*victim);
}

Items Inquiry::between(std::size_t first, std::size_t last) const {
  return timeline.items().subspan(first, last + 1 - first);
}

std::optional<std::size_t> Inquiry::last_before(std::size_t index, const Test& test) const {
  while (index-- > 0) {
    if (is_victims(item(index)) && test(item(index))) {
      return index;
    }
  }
  return std::nullopt;
}

bool Inquiry::has_read_counter(std::size_t call, std::size_t before) const {
  return last_before(before,
                     [&](const Item& each) { return each.call == call && is_counter_read(each); })
      .has_value();
}

const std::string& Inquiry::function_at(record::Site site) const {
  return debug_info.telling_frame({&site, 1}).function;
}

bool lacks_whole_wraps(const Inquiry& inquiry) {
  const Violation& violation = inquiry.violation;
  return violation.check == Check::exact && violation.count && violation.truth > violation.count &&
         ((*violation.truth - *violation.count) & model::kCounterMask) == 0;
}

bool is_counter_read(const Item& item) {
  const auto* reading = item.as<record::Reading>();
  return reading != nullptr && !reading->in_record_of;
}

}  // namespace pmusim::causes
