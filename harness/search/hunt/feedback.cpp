#include "harness/search/hunt/feedback.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace pmusim::hunt {
namespace {

enum class Topic : std::uint8_t { block, step, nmi, path, path_and_state, hardware };

bool has_jumped(const coverage::BlockHit& hit, std::span<const coverage::BlockHit> hits) {
  return std::ranges::none_of(hits, [&](const coverage::BlockHit& next) {
    return next.block == hit.block + 1 && next.level == hit.level && next.times >= hit.times;
  });
}

}  // namespace

unsigned class_of(const record::EventFacts& facts) {
  using Origin = record::EventFacts::Source;
  const unsigned mode = !facts.is_sampling ? 0 : facts.period != 0 ? 1 : 2;
  if (facts.source != Origin::counter) {
    return 10 + (facts.source == Origin::clock ? 3 : 0) + mode;
  }
  return (facts.in_snapshot_group ? 5 : 0) + (facts.precise_level > 0 ? 2 : 0) + mode;
}

void Feedback::begin(const TestCase& test, std::span<const record::EventFacts> facts) {
  *this = Feedback(*recorder_, *patch_);
  recorder_->take();
  test_ = &test;
  steps.resize(test.steps.size() + 2);
  for (const record::EventFacts& event : facts) {
    events_.push_back({class_of(event)});
  }
}

void Feedback::take(const record::Stamp& /*stamp*/, const record::Record& record) {
  std::visit([this](const auto& held) { on(held); }, record);
}

Closeness Feedback::take_blocks() {
  Closeness closest = Closeness::far;
  const std::span<const coverage::BlockHit> hits = recorder_->take();
  for (const coverage::BlockHit& hit : hits) {
    const unsigned times = std::min<unsigned>(std::bit_width(hit.times), 3);
    features.push_back(feature_of(Topic::block, hit.block, hit.level, times));
    const auto reach = [&](PatchTargets::Target target) {
      targets.insert(target);
      if (const auto exposed = patch_->outside_nmi(target);
          exposed && hit.level != coverage::Level::nmi) {
        targets.insert(*exposed);
        steps[stage_].runs_change_outside_nmi = true;
      }
      closest = std::max(closest, patch_->closeness(target));
      if (patch_->closeness(target) != Closeness::far) {
        path_ += feature_of(target, hit.block, hit.level, std::min(times, 2U));
      }
    };
    std::ranges::for_each(patch_->targets_at(hit.block), reach);
    if (const auto at_jump = patch_->targets_at_jump(hit.block);
        !at_jump.empty() && has_jumped(hit, hits)) {
      std::ranges::for_each(at_jump, reach);
    }
  }
  steps[stage_].closeness = std::max(steps[stage_].closeness, closest);
  return closest;
}

// Which classes of event are in which state, whatever their number and order.
Feature Feedback::state_of_all() const {
  std::uint64_t present = 0;
  for (const EventState& event : events_) {
    for (unsigned bit = 0; bit < 4; ++bit) {
      present |= std::uint64_t{event.state >> bit & 1U} << (4 * event.event_class + bit);
    }
  }
  return present;
}

void Feedback::on(const record::StepBegan& began) {
  if (began.depth != 0) {
    return;
  }
  stage_ = began.number;
  state_at_step_ = state_of_all();
  step_ = 0;
  if (stage_ >= 1 && stage_ <= test_->steps.size()) {
    const TestStep& step = test_->steps[stage_ - 1];
    const TestEvent* subject = test_->find(step.event);
    const EventState event =
        subject != nullptr ? events_[subject - test_->events.data()] : EventState{};
    const bool is_hotplug = step.verb == Verb::offline || step.verb == Verb::online;
    offline_ ^= is_hotplug ? 1U << step.amount : 0;
    step_ = feature_of(step.verb, event.event_class, event.state, is_hotplug ? offline_ : 0);
    features.push_back(feature_of(Topic::step, step_));
  }
}

void Feedback::on(const record::StepEnded& ended) {
  if (ended.depth != 0) {
    return;
  }
  if (!std::exchange(has_booted_, true)) {
    recorder_->take();
  }
  take_blocks();
  if (const Feature path = std::exchange(path_, 0); path != 0) {
    features.push_back(feature_of(Topic::path, path, step_));
    features.push_back(feature_of(Topic::path_and_state, path, state_at_step_));
  }
}

void Feedback::on(const record::Entered& entered) {
  steps[stage_].enters_driver = true;
  if (entered.entry == record::Entry::nmi) {
    const int interrupted = entries_.empty() ? -1 : static_cast<int>(entries_.back());
    features.push_back(feature_of(Topic::nmi, interrupted, state_of_all()));
  }
  entries_.push_back(entered.entry);
}

void Feedback::on(const record::Left& left) {
  entries_.resize(std::max<std::size_t>(entries_.size(), 1) - 1);
  for (EventState& event : events_) {
    event.state &= left.entry == record::Entry::nmi ? ~overflowed : ~0;
  }
}

void Feedback::on(const record::Happened& happened) {
  using Seen = model::Observation::Kind;
  if (happened.event && happened.what == Seen::overflow && happened.value == 0) {
    events_[*happened.event].state |= overflowed;
  } else if (happened.event && happened.what == Seen::pebs_record) {
    events_[*happened.event].state |= has_record;
  } else if (happened.what == Seen::pebs_skipped || happened.what == Seen::pmi_dropped ||
             happened.what == Seen::nmi_merged) {
    features.push_back(feature_of(Topic::hardware, happened.what, step_));
  }
}

void Feedback::on(const record::Sampled& sampled) {
  events_[sampled.event].state &= ~has_record;
}

void Feedback::on(const record::Assigned& assigned) {
  EventState& event = events_[assigned.event];
  event.state |= event.counter && *event.counter != assigned.counter ? moved : 0;
  event.counter = assigned.counter;
}

void Feedback::on(const record::Withdrawn& withdrawn) {
  events_[withdrawn.event].state |= withdrawn.is_throttled ? throttled : 0;
}

void Feedback::on(const record::Worked& worked) {
  events_[worked.event].state &= worked.was_running ? ~(throttled | moved) : ~0;
}

}  // namespace pmusim::hunt
