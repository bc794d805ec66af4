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
  if (call != nullptr && call->kind != Kind::read && call->kind != Kind::rdpmc &&
      call->kind != Kind::poll && call->kind != Kind::fcntl) {
    throw InputError(place, "opening, mapping, draining and closing are the program's own to do");
  }
  if (const auto* process = std::get_if<step::Process>(&step.action);
      process != nullptr && process->makes_task()) {
    throw InputError(place, "pmusim_perf_fork() makes tasks");
  }
}

// Only the driver's tables can translate a cache event, so an open event has to show what it is.
void borrow_selector(Machine& machine, EventIndex index) {
  const perf_event_attr& own = machine.attr(index);
  std::optional<model::Selector>& asked = machine.events[index].asked;
  for (std::size_t other = 0; other < machine.events.size() && !asked; ++other) {
    if (machine.events[other].is_open() && machine.events[other].asked &&
        machine.attr(other).type == own.type && machine.attr(other).config == own.config) {
      asked = machine.events[other].asked;
      asked->user = own.exclude_user == 0;
      asked->kernel = own.exclude_kernel == 0;
    }
  }
}

}  // namespace

EventIndex Work::event_for(const StepContext& context, Event event) {
  event.name = event.spelling.text;
  event.leader.reset();
  event.cpu = context.cpu;
  const std::optional<EventIndex> known = events_.find(event.name);
  const EventIndex index = known ? *known : events_.add(context, std::move(event));
  borrow_selector(context.machine, index);
  return index;
}

void Work::run(const StepContext& context, const std::vector<Step>& steps) {
  for_each_step(steps, [this](const Step& step) {
    check_is_allowed(step);
    session_.setup().check(step);
  });
  for (const Step& step : steps) {
    context.run(step);
  }
}

void Work::retire(const std::string& events, std::uint64_t count) {
  const Place place{"events"};
  std::vector<Event> parsed =
      parse_event_list({.kind = Node::Kind::scalar, .place = place, .text = events});
  kRateLimit.enforce(parsed.size(), place);
  const std::string text = fmt::format("retire: {} of {}", count, printable(events));
  session_.call(text, [&](const StepContext& context) {
    // `run` is user-mode work on counters. Page faults and kernel-mode events need `count`.
    step::Run together{{count}};
    step::Count apart;
    for (Event& event : parsed) {
      const bool is_in_kernel = event.attributes.attr.exclude_user != 0;
      const EventIndex index = event_for(context, std::move(event));
      if (is_in_kernel || !context.machine.facts(index).is_hardware()) {
        apart.entries.push_back({index, {count}});
      } else {
        together.rates.push_back({index, {1}});
      }
    }
    std::vector<Step> steps;
    if (!together.rates.empty()) {
      steps.push_back({.action = together, .cpu = context.cpu, .spelling = {"run", place}});
    }
    if (!apart.entries.empty()) {
      steps.push_back({.action = apart, .cpu = context.cpu, .spelling = {"count", place}});
    }
    run(context, steps);
  });
}

void Work::tick(std::uint64_t ticks) {
  kTickLimit.enforce(ticks, {});
  session_.call(fmt::format("tick: {}", ticks), [&](const StepContext& context) {
    context.run({.action = step::Tick{ticks}, .cpu = context.cpu, .spelling = {"tick"}});
  });
}

void Work::run_steps(const std::string& text) {
  const Node written = parse_document(text, "steps");
  const Node list =
      written.kind == Node::Kind::list
          ? written
          : Node{.kind = Node::Kind::list, .place = written.place, .items = {written}};
  const std::vector<Step> steps = read_steps(list, session_.setup().scenario, events_.references());
  session_.call(steps.size() == 1 ? steps.front().spelling.text : one_line(written),
                [&](const StepContext& context) { run(context, steps); });
}

}  // namespace pmusim::capi
