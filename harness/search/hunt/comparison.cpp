#include "harness/search/hunt/comparison.h"

#include <algorithm>
#include <array>

#include "harness/run/schedules/search.h"
#include "harness/scenario/scenario_reader.h"
#include "harness/search/hunt/symptom.h"
#include "harness/search/shrink/nodes.h"
#include "harness/support/number.h"

namespace pmusim::hunt {
namespace {

using namespace shrinking;

constexpr std::int64_t kDenseShifts = 32;
constexpr std::int64_t kFarthestShift = 512;
constexpr std::uint64_t kMostSchedulesCompared = 5000;

// Tries shifts both ways: each of the small ones, and then every eighth.
template <typename Test>
bool any_shift(std::int64_t farthest, Test test) {
  for (std::int64_t shift = 1; shift <= farthest; shift += shift < kDenseShifts ? 1 : 8) {
    if (test(shift) || test(-shift)) {
      return true;
    }
  }
  return false;
}

std::uint64_t shifted(std::uint64_t number, std::int64_t shift) {
  return shift < 0 && number < static_cast<std::uint64_t>(-shift) ? 0 : number + shift;
}

// The numbers that decide at which of the driver's points a PMI or an assist comes.
std::vector<Path> timings_in(const Node& document, const Setup& setup) {
  std::vector<Path> paths;
  for (const Setting& setting : setup.scenario.hardware) {
    if (model::find_choice(setting.name.text)->kind == model::Choice::Kind::duration) {
      paths.push_back(path_to(document, path_to(document, {}, "hardware"), setting.name.text));
    }
  }
  for (const Path& step : steps_doing(document, "set")) {
    const Path entries = step / action_index(node_at(document, step));
    if (node_at(document, entries).keys.front().text.starts_with("hardware.")) {
      paths.push_back(entries / 0);
    }
  }
  for (std::size_t index = 0; index < setup.facts.size(); ++index) {
    const Path event = path_to(document, {}, "events") / index;
    if (setup.scenario.events[index].attributes.attr.exclude_kernel == 0 &&
        setup.facts[index].source == record::EventFacts::Source::counter &&
        node_at(document, event).find("period") != nullptr) {
      paths.push_back(path_to(document, event, "period"));
    }
  }
  return paths;
}

class Comparison {
 public:
  Comparison(const Node& document, Feature wording, const TimedTestbed& testbed)
      : document_(document), wording_(wording), testbed_(testbed) {
    const Setup setup(read_scenario(document, {}));
    timings_ = timings_in(document, setup);
    if (setup.scenario.schedule || setup.anywheres.empty()) {
      schedule_ = setup.scenario.schedule ? setup.scenario.schedule->schedule : Schedule{};
    }
  }

  bool fails_nearby() const {
    if (!schedule_) {
      return false;
    }
    Runner runner(document_, {}, testbed_);
    runner.limit_attempts(kLongRun);
    if (schedule_->points.empty()) {
      return !runner.attempt(*schedule_).violations.empty();
    }
    take_checkpoint(runner);
    return !runner.attempt(*schedule_).violations.empty() ||
           any_shift(kDenseShifts, [&](std::int64_t shift) {
             return shows(runner.attempt(moved(shift)).violations);
           });
  }

  bool stops_nearby(const std::string& gist) const {
    Runner runner(document_, {}, testbed_);
    runner.limit_attempts(kLongRun);
    take_checkpoint(runner);
    const auto stops = [&](std::int64_t shift) {
      return gist_of(runner.attempt(moved(shift)).reason) == gist;
    };
    return stops(0) || (!schedule_->points.empty() && any_shift(kDenseShifts, stops));
  }

  bool fails_at_another_point() const {
    Node loose = document_;
    erase_key(loose, "schedule");
    const std::vector<Path> injections = all_injections(loose);
    const bool had_handovers = schedule_ && !schedule_->handovers.empty();
    if (injections.empty()) {
      return (had_handovers || !steps_doing(loose, "parallel").empty()) && fails_in_search(loose);
    }
    return std::ranges::any_of(injections, [&](const Path& injection) {
      Node opened = loose;
      put(node_at(opened, injection), "at", scalar_node("anywhere"));
      return fails_in_search(opened);
    });
  }

  bool fails_with_other_timing() const {
    return schedule_ && std::ranges::any_of(timings_, [&](const Path& timing) {
             return any_shift(kFarthestShift,
                              [&](std::int64_t shift) { return fails_with(timing, shift); });
           });
  }

  bool needs_exact_timing() const {
    constexpr auto kShifts = std::to_array<std::int64_t>({-31, -17, -11, -5, 5, 11, 17, 31});
    constexpr int kFewestFailing = 3;
    return schedule_ && std::ranges::any_of(timings_, [&](const Path& timing) {
             return std::ranges::count_if(kShifts, [&](std::int64_t shift) {
                      return fails_with(timing, shift);
                    }) < kFewestFailing;
           });
  }

 private:
  void throw_if_late() const {
    if (testbed_.is_past(Phase::comparing)) {
      throw OutOfTime{};
    }
  }

  void take_checkpoint(Runner& runner) const {
    const std::vector<Step>& steps = runner.setup().scenario.steps;
    const auto host =
        std::ranges::find_if(steps, [](const Step& step) { return !step.during.empty(); });
    const bool can_skip_steps = schedule_->handovers.empty() && host != steps.end();
    runner.checkpoint_at(can_skip_steps ? host - steps.begin() + 1 : 1, *schedule_);
  }

  Schedule moved(std::int64_t shift) const {
    throw_if_late();
    Schedule schedule = *schedule_;
    for (std::uint64_t& point : schedule.points) {
      point = shifted(point, shift);
    }
    return schedule;
  }

  bool fails_with(const Path& timing, std::int64_t shift) const {
    throw_if_late();
    Node nudged = document_;
    Node& number = node_at(nudged, timing);
    number.text = std::to_string(shifted(number_of(number), shift));
    try {
      Runner runner(nudged, {}, testbed_);
      runner.limit_attempts(kUsualRun);
      return shows(runner.attempt(*schedule_).violations);
    } catch (const InputError&) {
      return false;  // as for a period of 0
    }
  }

  bool shows(const std::vector<Violation>& violations) const {
    return std::ranges::any_of(violations, [this](const Violation& violation) {
      return wording_of(violation) == wording_;
    });
  }

  bool fails_in_search(const Node& document) const {
    Runner runner(document, {}, testbed_);
    bool has_failed = false;
    std::uint64_t schedules = 0;
    Search(runner, {}).run([&](const Schedule&, const RunChecks& checks) {
      has_failed = shows(checks.violations());
      // A run with many NMIs counts as many.
      schedules += 1 + runner.machine().totals().nmis / 8;
      return !has_failed && schedules < kMostSchedulesCompared &&
             !testbed_.is_past(Phase::comparing);
    });
    if (!has_failed) {
      throw_if_late();
    }
    return has_failed;
  }

  const Node& document_;
  Feature wording_;
  TimedTestbed testbed_;
  std::optional<Schedule> schedule_;  // absent while an `anywhere` is open
  std::vector<Path> timings_;
};

}  // namespace

bool fails_likewise(const Node& document, Feature wording, Reach reach,
                    const TimedTestbed& testbed) {
  const Comparison comparison(document, wording, testbed);
  return comparison.fails_nearby() ||
         (reach == Reach::everywhere &&
          (comparison.fails_with_other_timing() || comparison.fails_at_another_point()));
}

bool stops_likewise(const Node& document, const std::string& gist, const TimedTestbed& testbed) {
  return Comparison(document, 0, testbed).stops_nearby(gist);
}

bool is_coincidence(const Node& document, Feature wording, const TimedTestbed& testbed) {
  return Comparison(document, wording, testbed).needs_exact_timing();
}

}  // namespace pmusim::hunt
