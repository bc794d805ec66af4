#include "harness/run/runner.h"

#include <fmt/format.h>

#include <chrono>
#include <utility>

#include "harness/run/digest.h"
#include "harness/run/schedules/search.h"

namespace pmusim {
namespace {

constexpr std::chrono::seconds kSlow{10};

Verdict verdict_of(const Outcome& outcome) {
  return !outcome.violations.empty() ? Verdict::fail
         : outcome.reason.empty()    ? Verdict::pass
                                     : Verdict::inconclusive;
}

// A race that never happened is no pass.
Outcome doubting_idle_injections(Outcome outcome, const InjectionEffects& effects,
                                 const Setup& setup) {
  const std::map<unsigned, std::string> complaints = effects.complaints(setup);
  if (outcome.verdict == Verdict::pass && !complaints.empty()) {
    outcome.verdict = Verdict::inconclusive;
    outcome.reason = complaints.begin()->second;
  }
  return outcome;
}

}  // namespace

std::vector<std::string> unsearched_caveats(const Scenario& scenario) {
  if (scenario.explore.keys.empty()) {
    return {};
  }
  return {fmt::format("`explore` ({}) was not searched; only `pmusim explore` does that",
                      fmt::join(scenario.explore.keys, ", "))};
}

void Runner::rewind(const Schedule& schedule, const std::vector<record::Sink*>& sinks) {
  machine_.power_cycle();
  machine_.set_sinks(sinks);
  machine_.follow(schedule);
}

void Runner::replay(const Schedule& schedule, const std::vector<record::Sink*>& sinks) {
  rewind(schedule, sinks);
  machine_.run_until(machine_.stage_count());
}

void Runner::replay_inspected(const Schedule& schedule, const std::vector<record::Sink*>& sinks,
                              Inspector& inspector, bool traps_every_point) {
  rewind(schedule, sinks);
  machine_.set_inspector(&inspector);
  if (traps_every_point) {
    machine_.set_survey([](const Visit&) {});
  }
  machine_.run_until(machine_.stage_count());
  machine_.set_sinks({});
}

Outcome Runner::run(const Schedule& schedule) {
  Referee referee(setup_);
  Digest digest;
  replay(schedule, {&referee, &digest});
  machine_.set_sinks({});
  const std::optional<std::string> missing = machine_.not_modelled();
  Outcome outcome{.reason = missing.value_or(machine_.why_inconclusive().value_or("")),
                  .violations = referee.violations(),
                  .remarks = referee.remarks(),
                  .schedule = schedule,
                  .own_violations = referee.violations().size(),
                  .totals = machine_.totals(),
                  .digest = digest.hex()};
  outcome.verdict = verdict_of(outcome);
  for (std::size_t event = 0; event < setup_.facts.size(); ++event) {
    outcome.events.push_back(machine_.totals_of(event));
  }
  return outcome;
}

Outcome Runner::conclude(const Tally& tally) {
  // With no whole schedule, any run shows which `anywhere` cannot be reached.
  const Schedule shown = !tally.sightings.empty()
                             ? tally.sightings.front().schedule
                             : tally.first_inconclusive.value_or(tally.first.value_or(
                                   Schedule{std::vector<std::uint64_t>(setup_.anywheres.size())}));
  Outcome outcome = run(shown);
  const Schedule* replayed = &shown;
  for (const Tally::Sighting& sighting : tally.sightings) {
    if (*std::exchange(replayed, &sighting.schedule) != sighting.schedule) {
      for (const Violation& violation : run(sighting.schedule).violations) {
        add_violation(outcome.violations, violation);
      }
    }
  }
  if (outcome.reason.empty() && tally.first_inconclusive) {
    outcome.reason = run(*tally.first_inconclusive).reason;
  }
  outcome.remarks = tally.remarks;
  if (tally.unreached > 0 && tally.unreached < tally.schedules) {
    outcome.remarks.push_back({"a schedule did not reach every anchor", tally.unreached});
  }
  outcome.search = {tally.schedules, tally.failing};
  return outcome;
}

Outcome Runner::run_stored(const StoredSchedule& stored) {
  const std::string& image = machine_.image_hash();
  Outcome outcome = run_only(stored.schedule);
  // Another image has its points elsewhere. A failure there is still one, but a pass shows nothing.
  if (stored.image.text != image && outcome.verdict != Verdict::fail) {
    outcome.verdict = Verdict::inconclusive;
    outcome.reason = fmt::format(
        "{}: this schedule was recorded on the image {}, and this is {}; `pmusim "
        "explore` searches for it again",
        to_string(stored.image.place), stored.image.text, image);
  }
  return outcome;
}

Outcome Runner::run_only(const Schedule& schedule) {
  Outcome outcome = run(schedule);
  InjectionEffects effects;
  effects.add(machine_.effects());
  return doubting_idle_injections(std::move(outcome), effects, setup_);
}

Outcome Runner::run() {
  const Scenario& scenario = setup_.scenario;
  Outcome outcome = scenario.schedule          ? run_stored(*scenario.schedule)
                    : setup_.anywheres.empty() ? run_only({})
                                               : run_everywhere();
  outcome.caveats = unsearched_caveats(scenario);
  return outcome;
}

Outcome Runner::run_everywhere() {
  auto started = std::chrono::steady_clock::now();
  Tally tally;
  Search search(setup_, machine_, {.preemptions = std::nullopt, .tries_every_hit = true});
  search.visit_idle = [&](const Schedule& schedule, std::span<const Remark> remarks,
                          std::span<const Effect> effects) {
    tally.add_idle(schedule, remarks, effects);
    return true;
  };
  const bool is_whole = search.run(
      [&](const Schedule& schedule, const Referee& referee) {
        tally.add(schedule, referee, machine_);
        if (when_slow && std::chrono::steady_clock::now() - started > kSlow) {
          std::exchange(when_slow, nullptr)(tally.schedules);
        }
        return !should_stop || !should_stop();
      },
      [&, is_first = true]() mutable {
        // The boot and the set-up come before the first unit, and are no part of the search.
        started = std::exchange(is_first, false) ? std::chrono::steady_clock::now() : started;
        return Search::Claim::take;
      });
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - started;
  Outcome outcome = conclude(tally);
  outcome.search->seconds = elapsed.count();
  if (!is_whole && outcome.verdict == Verdict::pass) {
    outcome.verdict = Verdict::inconclusive;
    outcome.reason = "the search was stopped";
  }
  return doubting_idle_injections(std::move(outcome), tally.effects, setup_);
}

}  // namespace pmusim
