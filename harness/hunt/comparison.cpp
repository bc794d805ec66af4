#include "harness/hunt/comparison.h"

#include <algorithm>

#include "harness/explore/search.h"
#include "harness/hunt/symptom.h"
#include "harness/shrink/nodes.h"
#include "harness/support/number.h"

namespace pmusim::hunt {
namespace {

using namespace shrinking;

constexpr std::int64_t kFarthestShift = 32;
constexpr std::uint64_t kMostSchedulesCompared = 5000;

// 1, -1, 2, -2 and so on.
template <typename Test>
bool any_shift(Test test) {
  for (std::int64_t shift = 1; shift <= kFarthestShift; shift = shift > 0 ? -shift : 1 - shift) {
    if (test(shift)) {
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
  Comparison(const Node& document, Feature wording, Stand stand)
      : document_(document), wording_(wording), stand_(stand) {}

  bool fails_nearby() {
    Trial trial(document_, stand_, kHighestEffortLimit);
    const Setup& setup = trial.setup();
    timings_ = timings_in(document_, setup);
    if (!setup.scenario.schedule && !setup.anywheres.empty()) {
      return false;
    }
    schedule_ = setup.scenario.schedule ? setup.scenario.schedule->schedule : Schedule{};
    if (!schedule_->points.empty()) {
      trial.branch_at(1, *schedule_);
    }
    return !trial.run(*schedule_).violations.empty() ||
           (!schedule_->points.empty() && any_shift([&](std::int64_t shift) {
             Schedule moved = *schedule_;
             for (std::uint64_t& point : moved.points) {
               point = shifted(point, shift);
             }
             return shows(trial.run(moved).violations);
           }));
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
             return any_shift([&](std::int64_t shift) {
               Node nudged = document_;
               Node& number = node_at(nudged, timing);
               number.text = std::to_string(shifted(number_of(number), shift));
               return shows(Trial(nudged, stand_, kUsualEffortLimit).run(*schedule_).violations);
             });
           });
  }

 private:
  bool shows(const std::vector<Violation>& violations) const {
    return std::ranges::any_of(violations, [this](const Violation& violation) {
      return wording_of(violation) == wording_;
    });
  }

  bool fails_in_search(const Node& document) const {
    Trial trial(document, stand_, kHighestEffortLimit);
    bool has_failed = false;
    std::uint64_t schedules = 0;
    Search(trial.setup(), trial.machine(), {}).run([&](const Schedule&, const Referee& referee) {
      has_failed = shows(referee.violations());
      // A run with many NMIs counts as many.
      schedules += 1 + trial.machine().totals().nmis / 8;
      return !has_failed && schedules < kMostSchedulesCompared;
    });
    return has_failed;
  }

  const Node& document_;
  Feature wording_;
  Stand stand_;
  std::optional<Schedule> schedule_;  // absent while an `anywhere` is open
  std::vector<Path> timings_;
};

}  // namespace

bool fails_likewise(const Node& document, Feature wording, Reach reach, Stand stand) {
  Comparison comparison(document, wording, stand);
  return comparison.fails_nearby() ||
         (reach == Reach::everywhere &&
          (comparison.fails_with_other_timing() || comparison.fails_at_another_point()));
}

}  // namespace pmusim::hunt
