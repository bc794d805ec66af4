#include "harness/programs/server/work.h"

#include <fmt/format.h>

#include "harness/programs/protocol/message.h"
#include "harness/scenario/event_syntax.h"
#include "harness/scenario/limits.h"
#include "harness/scenario/step_reader.h"
#include "harness/support/strings.h"

namespace pmusim::capi {
namespace {

void check_is_allowed(const Step& step) {
  using Kind = step::Call::Kind;
  const Place& place = step.spelling.place;
  if (!step.during.empty() || step.is_any_of<step::Parallel>()) {
    throw InputError(place, "'during' and 'parallel' are for scenario files");
  }
  const auto* call = std::get_if<step::Call>(&step.action);
  if (call != nullptr && call->kind != Kind::read && call->kind != Kind::rdpmc) {
    throw InputError(place, "opening, mapping, draining and closing are the program's own to do");
  }
}

// Only the driver's tables can translate a cache event, so an open event has to show what it is.
void borrow_selector(const Controls& controls, const Setup& setup, EventIndex slot) {
  std::vector<Ledger::Account>& accounts = controls.books.ledger.state.accounts;
  const perf_event_attr& own = setup.scenario.events[slot].attributes.attr;
  for (std::size_t other = 0; other < accounts.size() && !accounts[slot].asked; ++other) {
    const perf_event_attr& attr = setup.scenario.events[other].attributes.attr;
    if (controls.calls.is_open(other) && attr.type == own.type && attr.config == own.config &&
        accounts[other].asked) {
      accounts[slot].asked = accounts[other].asked;
      accounts[slot].asked->user = own.exclude_user == 0;
      accounts[slot].asked->kernel = own.exclude_kernel == 0;
    }
  }
}

}  // namespace

EventIndex Work::slot_for(const Controls& controls, Event event) {
  event.name = event.spelling.text;
  event.leader.reset();
  event.cpu = controls.cpu;
  const std::optional<EventIndex> known = slots_.find(event.name);
  const EventIndex slot = known ? *known : slots_.fill(controls, std::move(event));
  borrow_selector(controls, session_.setup(), slot);
  return slot;
}

void Work::run(const Controls& controls, const std::vector<Step>& steps) {
  for_each_step(steps, [this](const Step& step) {
    check_is_allowed(step);
    session_.setup().check(step);
  });
  for (const Step& step : steps) {
    controls.run(step);
  }
}

void Work::retire(const std::string& events, std::uint64_t count) {
  const Place place{"events"};
  std::vector<Event> parsed =
      parse_event_list({.kind = Node::Kind::scalar, .place = place, .text = events});
  kRateLimit.enforce(parsed.size(), place);
  const std::string text = fmt::format("retire: {} of {}", count, printable(events));
  session_.call(text, [&](const Controls& controls) {
    // `run` is user-mode work on counters. Page faults and kernel-mode events need `count`.
    step::Run together{{count}};
    step::Count apart;
    for (Event& event : parsed) {
      const bool is_in_kernel = event.attributes.attr.exclude_user != 0;
      const EventIndex slot = slot_for(controls, std::move(event));
      if (is_in_kernel ||
          session_.setup().facts[slot].source != record::EventFacts::Source::counter) {
        apart.entries.push_back({slot, {count}});
      } else {
        together.rates.push_back({slot, {1}});
      }
    }
    std::vector<Step> steps;
    if (!together.rates.empty()) {
      steps.push_back({.action = together, .cpu = controls.cpu, .spelling = {"run", place}});
    }
    if (!apart.entries.empty()) {
      steps.push_back({.action = apart, .cpu = controls.cpu, .spelling = {"count", place}});
    }
    run(controls, steps);
  });
}

void Work::tick(std::uint64_t ticks) {
  kTickLimit.enforce(ticks, {});
  session_.call(fmt::format("tick: {}", ticks), [&](const Controls& controls) {
    controls.run({.action = step::Tick{ticks}, .cpu = controls.cpu, .spelling = {"tick"}});
  });
}

void Work::run_steps(const std::string& text) {
  const Node written = parse_document(text, "steps");
  const Node list =
      written.kind == Node::Kind::list
          ? written
          : Node{.kind = Node::Kind::list, .place = written.place, .items = {written}};
  const std::vector<Step> steps = read_steps(list, session_.setup().scenario, slots_.references());
  session_.call(steps.size() == 1 ? steps.front().spelling.text : one_line(written),
                [&](const Controls& controls) { run(controls, steps); });
}

}  // namespace pmusim::capi
