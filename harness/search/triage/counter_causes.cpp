// Follows a counter that stands still, runs wild or gives the wrong samples back to its last start.
#include <algorithm>

#include "harness/search/triage/circumstances.h"

namespace pmusim::causes {
namespace {

bool is_arming(const Item& item) {
  return is_a<record::Armed>(item) || item.is(model::Observation::Kind::pebs_reload);
}

bool has_pmi_vanished(const FailedRun& run, std::size_t since) {
  const Items items = run.between(since, run.at);
  const auto last = std::find_if(items.rbegin(), items.rend(), [](const Item& item) {
    const auto* entered = item.as<record::Entered>();
    return item.is(model::Observation::Kind::pmi_dropped) ||
           (entered != nullptr && entered->entry == record::Entry::nmi);
  });
  return last != items.rend() && !is_a<record::Entered>(*last);
}

Cause cause_of_no_arming(const FailedRun& run) {
  // What came before the overflow cannot be why nothing answered it.
  const std::size_t armed = run.last_before(run.at, is_a<record::Armed>).value_or(0);
  const Items since_armed = run.between(armed, run.at);
  const auto overflow = std::ranges::find_if(since_armed, [&](const Item& item) {
    return run.is_victims(item) && item.is(model::Observation::Kind::overflow);
  });
  const std::size_t since =
      armed + (overflow == since_armed.end() ? 0 : overflow - since_armed.begin());
  if (has_pmi_vanished(run, since)) {
    return {"does not re-arm a counter", "", {"an LVTPC that was left masked"}};
  }
  // After either of these the handler is done with the overflow, and the rest cannot mend it.
  const std::set<std::string> circumstances = circumstances_since(run, since);
  for (const char* decisive : {"a reported loss", "throttling"}) {
    if (circumstances.contains(decisive)) {
      Cause cause{"does not re-arm a counter", "", {decisive}};
      if (run.last_before(run.at, is_a<record::Assigned>) > since) {
        cause.circumstances.emplace("a move to another counter");
      }
      return cause;
    }
  }
  return {"does not re-arm a counter", "", circumstances};
}

std::size_t last_start(const FailedRun& run) {
  return run.last_before(run.at, is_arming).value_or(0);
}

// A start that should not have been is explained by what came since the one before.
std::size_t last_start_but_one(const FailedRun& run) {
  return run.last_before(last_start(run), is_arming).value_or(0);
}

// "its CPU", of "a sample of A gives its CPU as 1, but it was 0".
std::string field_in(const std::string& message) {
  const std::size_t begin = message.rfind(" its ");
  return begin == std::string::npos ? ""
                                    : message.substr(begin + 5, message.rfind(" as ") - begin - 5);
}

}  // namespace

Cause cause_of_bad_counter(const FailedRun& run) {
  const Item& shown = run.item(run.at);
  if (is_a<record::Assigned>(shown)) {
    return run.last_before(run.at, is_a<record::Assigned>)
               ? Cause{"programs another event", "", {"a move from another counter"}}
               : Cause{"programs another event"};
  }
  if (is_a<record::Stray>(shown)) {
    // The counter may have lost its owner by now, so how the race met that event is unknown.
    std::set<std::string> circumstances = circumstances_since(run, last_start_but_one(run));
    if (circumstances.contains("throttling")) {
      circumstances = {"throttling"};
    }
    return {"leaves a counter running", "", std::move(circumstances)};
  }
  const auto* worked = shown.as<record::Worked>();
  if (run.violation.check == Check::group_coherent) {
    return {"stops or starts part of a group", "", circumstances_since(run, last_start(run))};
  }
  if (worked != nullptr && worked->counted < worked->wanted && !worked->is_excused) {
    return {worked->was_running ? "lets a counter miss occurrences" : "does not start a counter",
            "", circumstances_since(run, last_start(run))};
  }
  return cause_of_no_arming(run);
}

Cause cause_of_bad_sample(const FailedRun& run) {
  const Violation& violation = run.violation;
  if (violation.sides.empty()) {
    return {
        violation.check == Check::no_lost ? "gives too few samples"
                                          : "gives a sample without a cause",
        "",
        circumstances_since(run, violation.check == Check::no_lost ? 0 : last_start_but_one(run))};
  }
  const std::size_t ended = run.timeline.index_of(violation.sides.front().moment);
  if (violation.check == Check::sample_fields) {
    return {"gives a sample the wrong " + field_in(violation.message), "",
            circumstances_since(run, ended)};
  }
  const auto* period = run.item(ended).as<record::PeriodEnded>();
  if (period != nullptr && period->is_record) {
    return {"drops a PEBS record", "", circumstances_since(run, ended)};
  }
  return last_start(run) < ended
             ? cause_of_no_arming(run)
             : Cause{"re-arms without a sample", "", circumstances_since(run, ended)};
}

}  // namespace pmusim::causes
