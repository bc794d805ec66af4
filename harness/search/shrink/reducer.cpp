#include "harness/search/shrink/reducer.h"

#include <utility>

#include "harness/run/ring_filter.h"
#include "harness/scenario/scenario_reader.h"

namespace pmusim::shrinking {

Reducer::Reducer(EditTester& tester, std::uint64_t most_runs, Filter is_wanted)
    : tester_(tester),
      last_run_(tester.context().runs + std::min(most_runs, model::kNever - tester.context().runs)),
      is_wanted_(std::move(is_wanted)),
      best_(tester.original()) {}

bool Reducer::adopt(std::optional<Draft> draft) {
  if (!draft || (is_wanted_ && !is_wanted_(*draft))) {
    return false;
  }
  best_ = std::move(*draft);
  tried_[one_line(best_.document)] = Effort::search;
  ++adoptions_;
  return true;
}

bool Reducer::attempt(const Edit& edit, Effort effort) {
  Node document;
  try {
    document = edited(best_, edit);
  } catch (const InputError&) {
    return false;
  }
  const auto [known, is_new] = tried_.emplace(one_line(document), effort);
  if (!is_new && std::exchange(known->second, std::max(known->second, effort)) >= effort) {
    return false;
  }
  return adopt(tester_.examine(best_, std::move(document), effort));
}

// An edit that is made leaves the list, so the next one takes its index.
void Reducer::apply(const Pass& pass, Effort effort) {
  Edits edits = pass(best_.document);
  for (std::size_t next = 0; next < edits.size() && !is_spent();) {
    if (attempt(edits[next], effort)) {
      edits = pass(best_.document);
    } else {
      ++next;
    }
  }
}

void Reducer::drop_handovers() {
  for (std::size_t index = best_.schedule.handovers.size(); index-- > 0 && !is_spent();) {
    Draft fewer = best_;
    fewer.schedule.handovers.erase(fewer.schedule.handovers.begin() +
                                   static_cast<std::ptrdiff_t>(index));
    adopt(tester_.examine(fewer, best_.document, Effort::same_schedule));
  }
}

void Reducer::reduce_structure(Effort effort) {
  drop_handovers();
  apply(serialise_lanes, effort);
  for (const std::size_t in_a_row : {1024, 256, 64, 16, 4, 1}) {
    apply([=](const Node& document) { return drop_events(document, in_a_row); }, effort);
    apply([=](const Node& document) { return drop_steps(document, in_a_row); }, effort);
  }
  for (const auto pass : {drop_settings, drop_injections, unwrap_repeats, drop_cpus, drop_tasks}) {
    apply(pass, effort);
  }
}

void Reducer::reduce_details() {
  for (const auto pass : {start_events_enabled, simplify_events, join_counts, simplify_actions,
                          merge_events, scale_numbers, round_numbers}) {
    apply(pass, Effort::same_landmarks);
  }
}

// Where `:u` makes no difference, the failure does not rest on its being ignored.
void Reducer::drop_ring_filters() {
  for (const std::string& event :
       user_events_moved_in_driver(Setup(read_scenario(best_.document, tester_.context().file)))) {
    std::optional<Draft> draft =
        tester_.examine(best_, edited(best_, count_in_both_rings(event)), Effort::same_schedule);
    if (draft && draft->truths == best_.truths) {
      adopt(std::move(draft));
    }
  }
}

// An `expect` says what the steps before it should give, so without any of them it would be wrong.
void Reducer::reduce_around_expectation() {
  apply(loosen_access_anchors, Effort::search);
  apply(serialise_lanes, Effort::same_landmarks);
  apply(nest_lanes, Effort::search);
}

Draft Reducer::reduce() {
  tried_[one_line(best_.document)] = Effort::search;
  const std::size_t last_step = best_.violation.moment.step;
  apply([=](const Node& document) { return cut_steps_after(document, last_step); },
        Effort::same_schedule);
  if (tester_.symptom().check() == Check::expect) {
    reduce_around_expectation();
    return best_;
  }
  apply(disarm_expectations, Effort::same_landmarks);
  apply(spell_out_events, Effort::same_landmarks);
  apply(loosen_access_anchors, Effort::search);
  // Each kind of edit is costlier than the one before, and waits until that has no more to give.
  const std::vector<std::function<void()>> stages = {
      [this] { reduce_structure(Effort::same_landmarks); },
      [this] { apply(nest_lanes, Effort::search); },
      [this] { reduce_details(); },
      [this] { apply(drop_step_pairs, Effort::same_landmarks); },
      [this] { reduce_structure(Effort::search); },
  };
  for (std::size_t stage = 0; stage < stages.size() && !is_spent();) {
    const std::uint64_t before = adoptions_;
    stages[stage]();
    stage = adoptions_ == before ? stage + 1 : 0;
  }
  drop_ring_filters();
  return best_;
}

}  // namespace pmusim::shrinking
