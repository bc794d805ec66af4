#include "harness/search/triage/failed_run.h"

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

unsigned pebs_format(const Setup& setup) {
  return setup.profile.core_types.front().perf_capabilities >> 8 & 0xf;
}

}  // namespace

FailedRun::FailedRun(const Setup& scenario_setup, const Timeline& failed_run,
                     const DebugInfo& symbols)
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

bool FailedRun::is_in_victims_group(record::Event event) const {
  const std::vector<Event>& events = setup.scenario.events;
  return !victim ||
         events[event].leader.value_or(event) == events[*victim].leader.value_or(*victim);
}

Items FailedRun::between(std::size_t first, std::size_t last) const {
  return timeline.items().subspan(first, last + 1 - first);
}

std::optional<std::size_t> FailedRun::last_before(std::size_t index, const Test& test) const {
  while (index-- > 0) {
    if (is_victims(item(index)) && test(item(index))) {
      return index;
    }
  }
  return std::nullopt;
}

bool FailedRun::has_read_counter(std::size_t call, std::size_t before) const {
  return last_before(before,
                     [&](const Item& each) { return each.call == call && is_counter_read(each); })
      .has_value();
}

const Step* FailedRun::step_behind(std::size_t call) const {
  const Step* step = nullptr;
  for (const Item& item : timeline.items()) {
    if (item.call == call) {
      break;
    }
    step = is_a<record::StepBegan>(item) ? item.step : step;
  }
  return step;
}

const std::string& FailedRun::function_at(record::Site site) const {
  return debug_info.telling_frame({&site, 1}).function;
}

bool lacks_whole_wraps(const FailedRun& run) {
  const Violation& violation = run.violation;
  return violation.check == Check::exact && violation.count && violation.truth > violation.count &&
         ((*violation.truth - *violation.count) & model::kCounterMask) == 0;
}

bool shows_no_arming(const FailedRun& run) {
  const auto* worked = run.item(run.at).as<record::Worked>();
  return run.violation.check == Check::no_stuck && worked != nullptr &&
         (worked->counted >= worked->wanted || worked->is_excused);
}

std::uint64_t shortfall_of_count(const Violation& violation) {
  return violation.check == Check::exact && violation.count && violation.truth > violation.count
             ? *violation.truth - *violation.count
             : 0;
}

bool records_copy_status(const FailedRun& run) {
  constexpr unsigned kFirstFormatWithNames = 3;
  return pebs_format(run.setup) < kFirstFormatWithNames;
}

bool has_architectural_pebs(const FailedRun& run) {
  constexpr unsigned kArchitecturalFormat = 15;
  return pebs_format(run.setup) == kArchitecturalFormat;
}

bool is_counter_read(const Item& item) {
  const auto* reading = item.as<record::Reading>();
  return reading != nullptr && !reading->in_record_of;
}

}  // namespace pmusim::causes
