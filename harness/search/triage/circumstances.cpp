#include "harness/search/triage/circumstances.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "harness/records/excess.h"

namespace pmusim::causes {
namespace {

using Seen = model::Observation::Kind;
using Source = record::EventFacts::Source;

// Empty if it is no dealing of the driver's with an event.
std::string_view dealing_in(const Item& item) {
  if (is_counter_read(item) || is_a<record::BaselineStored>(item) ||
      is_a<record::CountStored>(item)) {
    return "an update";
  }
  if (is_a<record::Armed>(item)) {
    return "a start";
  }
  return is_a<record::HeadStored>(item) || is_a<record::Sampled>(item) ? "a sample's output" : "";
}

bool is_dealing(const Item& item) {
  return !dealing_in(item).empty();
}

std::string_view happening_in(const FailedRun& run, const Item& item) {
  if (const auto* withdrawn = item.as<record::Withdrawn>()) {
    return withdrawn->is_throttled && run.is_in_victims_group(withdrawn->event) ? "throttling" : "";
  }
  if (is_a<record::PeriodChanged>(item) && run.is_in_victims_group(*item.event)) {
    return "a new period";
  }
  if (!run.is_victims(item)) {
    return {};
  }
  const bool minds_count = run.is_about_count || run.violation.check == Check::user_read;
  return is_a<record::WasReset>(item) && minds_count ? "a reset"
         : is_a<record::LossReported>(item)          ? "a reported loss"
         : item.is(Seen::pebs_skipped)               ? "a full PEBS buffer"
                                                     : "";
}

std::set<std::string> rarities_of(const Scenario& scenario) {
  std::set<std::string> rarities;
  const auto add_choice = [&](const Setting& choice) {
    // Delays only widen windows that an injection or a held PMI can open as well.
    if (choice.name.text != "pmi-skid" && choice.name.text != "assist-delay" &&
        choice.name.text != "frequency") {
      rarities.insert(fmt::format("{}: {}", choice.name.text, choice.value.text));
    }
  };
  std::ranges::for_each(scenario.hardware, add_choice);
  for (const Event& event : scenario.events) {
    const perf_event_attr& attr = event.attributes.attr;
    if (attr.freq == 0 && attr.sample_period > UINT32_MAX) {
      rarities.emplace("a period beyond 32 bits");
    }
  }
  for_each_step(scenario.steps, [&](const Step& step) {
    const auto* ioctl = std::get_if<step::Ioctl>(&step.action);
    if (step.is_any_of<step::Hotplug>()) {
      rarities.emplace("CPU hotplug");
    } else if (ioctl != nullptr && ioctl->request == PERF_EVENT_IOC_REFRESH &&
               ioctl->argument != 0) {
      rarities.emplace("a refresh");
    } else if (const auto* set = std::get_if<step::Set>(&step.action)) {
      for (const step::Set::Entry& entry : set->entries) {
        if (entry.space == step::Set::Space::hardware) {
          add_choice(entry.setting);
        } else if (entry.space == step::Set::Space::sysfs) {
          rarities.insert("a write to " + entry.setting.name.text);
        }
      }
    }
  });
  return rarities;
}

void add_those_that_hold(std::set<std::string>& words,
                         std::initializer_list<std::pair<bool, const char*>> candidates) {
  for (const auto& [holds, word] : candidates) {
    if (holds) {
      words.emplace(word);
    }
  }
}

// Those that a small scenario has only if it needs them.
void add_rare_traits(const FailedRun& run, record::Event victim, std::set<std::string>& traits) {
  const std::vector<record::EventFacts>& all = run.setup.facts;
  const std::optional<EventIndex> leader = run.setup.scenario.events[victim].leader;
  const auto assigned = run.last_before(run.at + 1, is_a<record::Assigned>);
  add_those_that_hold(
      traits,
      {{all[victim].in_snapshot_group, "counter snapshots"},
       {leader && all[*leader].source != Source::counter, "software leader"},
       {assigned && run.item(*assigned).as<record::Assigned>()->counter.unit != model::Unit::core,
        "uncore"}});
}

void add_common_traits(const FailedRun& run, record::Event victim, std::set<std::string>& traits) {
  const Setup& setup = run.setup;
  const record::EventFacts& facts = setup.facts[victim];
  const bool is_precise = facts.precise_level > 0;
  const auto precise_events =
      std::ranges::count_if(setup.facts, [](const auto& each) { return each.precise_level > 0; });
  add_those_that_hold(
      traits, {{facts.source == Source::clock, "clock"},
               {facts.source == Source::software, "software event"},
               {facts.source == Source::counter && !is_precise, "plain counter"},
               {is_precise, "PEBS"},
               {is_precise && facts.period != 0, "fixed period"},
               {is_precise && precise_events > 1, "beside other PEBS"},
               {is_precise && has_architectural_pebs(run), "architectural PEBS"},
               {setup.scenario.events[victim].start == Event::Start::closed, "opened late"}});
}

}  // namespace

std::set<std::string> races_since(const FailedRun& run, std::size_t first) {
  std::set<std::string> races;
  std::size_t latest = 0;
  for (std::size_t index = first; index <= run.at; ++index) {
    const Item& item = run.item(index);
    const Call& call = run.call_of(item);
    const std::size_t outer = std::max(call.interrupted, call.overtaken);
    if (outer == 0 || !run.is_victims(item) || !is_dealing(item) ||
        std::exchange(latest, item.call) == item.call) {
      continue;
    }
    const auto before = run.last_before(
        index, [&](const Item& each) { return each.call == outer && is_dealing(each); });
    races.insert(fmt::format("{} inside {}",
                             call.overtaken != 0                ? "another CPU"
                             : call.entry == record::Entry::nmi ? "an NMI"
                                                                : "an interrupt",
                             before ? dealing_in(run.item(*before)) : "a call"));
  }
  return races;
}

bool is_bystander(const std::string& circumstance) {
  return circumstance.ends_with(" inside a call");
}

std::set<std::string> circumstances_since(const FailedRun& run, std::size_t first) {
  std::set<std::string> circumstances = races_since(run, first);
  // Throttling is on record only when its call ends, which may be after the violation.
  for (const Item& item : run.timeline.items().subspan(first)) {
    const bool counts = &item <= &run.item(run.at) || is_a<record::Withdrawn>(item);
    if (const std::string_view happening = happening_in(run, item); counts && !happening.empty()) {
      circumstances.emplace(happening);
    }
  }
  if (!std::ranges::all_of(circumstances, is_bystander)) {
    std::erase_if(circumstances, is_bystander);
  }
  return circumstances;
}

bool has_waiting_record(const FailedRun& run, std::size_t index,
                        const std::function<bool(record::Event)>& of) {
  std::uint64_t waiting = 0;
  for (const Item& item : run.between(0, index)) {
    if (!item.event || !of(*item.event) || run.setup.facts[*item.event].precise_level == 0) {
      continue;
    }
    if (const auto* ended = item.as<record::PeriodEnded>()) {
      waiting += ended->is_record ? 1 : 0;
    } else if (const auto* loss = item.as<record::LossReported>()) {
      waiting = excess(waiting, loss->samples);
    } else if (is_a<record::Sampled>(item)) {
      waiting = excess(waiting, 1);
    }
  }
  return waiting > 0;
}

void complete_from_scenario(const FailedRun& run, Cause& cause) {
  if (cause.circumstances.empty()) {
    cause.circumstances = rarities_of(run.setup.scenario);
    // The function is then where the harm shows, not where it is done.
    cause.function = cause.circumstances.empty() ? cause.function : "";
  }
  if (run.victim) {
    add_rare_traits(run, *run.victim, cause.traits);
  }
  if (run.victim && cause.circumstances.empty()) {
    add_common_traits(run, *run.victim, cause.traits);
  }
}

}  // namespace pmusim::causes
