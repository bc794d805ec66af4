#include "harness/search/recheck/neighbourhood.h"

#include <algorithm>
#include <random>
#include <utility>

#include "harness/run/schedules/search.h"
#include "harness/search/shrink/nodes.h"

namespace pmusim::recheck {
namespace {

using shrinking::Path;

// Effort is counted in records. These allow for about a second, unless a run is very long.
constexpr std::uint64_t kEffortOfAWalk = 3'000'000;
constexpr std::uint64_t kEffortOfARun = 200;
constexpr std::uint64_t kEffortOfAPace = 2500;
constexpr std::uint64_t kUsualEffort = 40'000;

constexpr std::int64_t kNearPoints = 24;
constexpr std::int64_t kMostDoubt = 200;
constexpr std::int64_t kNearPointsOfAPair = 6;
constexpr std::int64_t kFarthestTiming = 512;

std::uint64_t shifted(std::uint64_t number, std::int64_t shift) {
  const bool stays = number == Schedule::kNowhere;
  return stays ? number : std::max<std::int64_t>(static_cast<std::int64_t>(number) + shift, 0);
}

// The numbers that decide at which of the driver's points a PMI or an assist comes.
std::vector<Path> timings_in(const Node& document, const Setup& setup) {
  using namespace shrinking;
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
  // Events that are written as one string of perf's have no entries of their own.
  const Node* events = document.find("events");
  for (std::size_t index = 0; events != nullptr && index < events->keys.size(); ++index) {
    const Path event = path_to(document, {}, "events") / index;
    if (setup.scenario.events[index].attributes.attr.exclude_kernel == 0 &&
        setup.facts[index].source == record::EventFacts::Source::counter &&
        node_at(document, event).find("period") != nullptr) {
      paths.push_back(path_to(document, event, "period"));
    }
  }
  // A duration with a unit, such as 20us, is far from any single cycle's luck.
  std::erase_if(paths, [&](const Path& path) {
    const std::string& text = node_at(document, path).text;
    return text.empty() || text.size() > 15 || text.find_first_not_of("0123456789") != text.npos;
  });
  return paths;
}

}  // namespace

Neighbourhood::Neighbourhood(const PortableRun& portable, const Testbed& testbed,
                             ShouldStop should_stop, Visitor visit)
    : portable_(portable),
      testbed_(testbed),
      should_stop_(std::move(should_stop)),
      visit_(std::move(visit)),
      document_(portable.run.document()) {
  Runner& runner = runner_.emplace(document_, portable.run.file, testbed);
  runner.limit_attempts(limits_, &stimuli_);
  placed_ = place(portable, runner, testbed.driver.debug_info());
  in_place_ = runner.attempt(centre());
  stop_ = runner.machine().ended_early() ? in_place_.reason : "";
  limits_.effort = 2 * runner.watchdog().records() + kUsualEffort;
  has_acted_.resize(centre().points.size());
  note_effects();
}

void Neighbourhood::note_effects() {
  const std::vector<Effect> effects = runner_->machine().effects();
  for (std::size_t index = 0; index < has_acted_.size(); ++index) {
    has_acted_[index] = has_acted_[index] || effects[index].has_acted;
  }
}

bool Neighbourhood::has_reached_the_race() const {
  for (std::size_t index = 0; index < has_acted_.size(); ++index) {
    if (!has_acted_[index] && portable_.run.schedule.points[index] != Schedule::kNowhere) {
      return false;
    }
  }
  return (portable_.stimuli & ~stimuli_.seen()) == 0;
}

void Neighbourhood::start_walk(std::uint64_t effort, bool takes_checkpoint) {
  effort_left_ = static_cast<std::int64_t>(effort);
  Runner& runner = runner_.emplace(document_, portable_.run.file, testbed_);
  runner.limit_attempts(limits_, &stimuli_);
  const std::size_t stage = first_varied_stage(runner.setup().scenario, true);
  if (takes_checkpoint && stage < runner.machine().stage_count()) {
    runner.checkpoint_at(stage, {});
  }
}

void Neighbourhood::throw_if_late() const {
  if (should_stop_ && should_stop_()) {
    throw OutOfTime{};
  }
}

bool Neighbourhood::can_go_on() const {
  throw_if_late();
  return effort_left_ > 0;
}

bool Neighbourhood::try_run(const Schedule& schedule, std::optional<std::uint32_t> pace) {
  try {
    const Outcome outcome = runner_->attempt(schedule, {.pace = pace});
    effort_left_ -= static_cast<std::int64_t>(runner_->watchdog().effort() + kEffortOfARun);
    note_effects();
    return visit_(schedule, outcome.violations);
  } catch (const InputError&) {
    // A step in `do` may be impossible at this point.
    start_walk(std::max<std::int64_t>(effort_left_ - kEffortOfAPace, 0), !pace);
    return false;
  }
}

// Interrupts that come at other times change the numbers of the points too.
bool Neighbourhood::try_placed_afresh(std::optional<std::uint32_t> pace) {
  if (choices_in(centre()) == 0) {
    return false;
  }
  const Schedule placed = place(portable_, *runner_, testbed_.driver.debug_info(), pace).schedule;
  effort_left_ -= static_cast<std::int64_t>(runner_->watchdog().effort());
  return placed.points != centre().points && try_run(placed, pace);
}

// Outwards from the centre.
bool Neighbourhood::walk_choice(std::size_t choice, std::uint64_t reach) {
  Schedule schedule = centre();
  const std::uint64_t own = point_of(schedule, choice);
  for (std::uint64_t distance = 1; own != Schedule::kNowhere && distance <= reach && can_go_on();
       ++distance) {
    // What would be below 0 wraps round to a point that the route does not have.
    for (const std::uint64_t point : {own + distance, own - distance}) {
      point_of(schedule, choice) = point;
      if (point < placed_.lengths[choice] && try_run(schedule)) {
        return true;
      }
    }
  }
  return false;
}

bool Neighbourhood::walk_pairs() {
  for (std::size_t second = 1; second < choices_in(centre()); ++second) {
    for (std::int64_t one = -kNearPointsOfAPair; one <= kNearPointsOfAPair; ++one) {
      for (std::int64_t other = -kNearPointsOfAPair; other <= kNearPointsOfAPair; ++other) {
        Schedule schedule = centre();
        point_of(schedule, second - 1) = shifted(point_of(schedule, second - 1), one);
        point_of(schedule, second) = shifted(point_of(schedule, second), other);
        if (one != 0 && other != 0 && can_go_on() && try_run(schedule)) {
          return true;
        }
      }
    }
  }
  return false;
}

bool Neighbourhood::walk_nearby_points() {
  for (std::size_t choice = 0; choice < choices_in(centre()); ++choice) {
    start_walk(kEffortOfAWalk / 10, true);
    if (walk_choice(choice,
                    kNearPoints + std::min<std::uint64_t>(placed_.doubts[choice], kMostDoubt))) {
      return true;
    }
  }
  return false;
}

bool Neighbourhood::walk_every_point() {
  for (std::size_t choice = 0; choice < choices_in(centre()); ++choice) {
    start_walk(kEffortOfAWalk, true);
    if (walk_choice(choice, placed_.lengths[choice])) {
      return true;
    }
  }
  start_walk(kEffortOfAWalk / 2, true);
  return walk_pairs();
}

bool Neighbourhood::walk_orders_of_cpus() {
  if (!centre().points.empty() || shrinking::steps_doing(document_, "parallel").empty()) {
    return false;
  }
  start_walk(kEffortOfAWalk, false);
  bool is_found = false;
  try {
    Search(*runner_, {}).run([&](const Schedule& schedule, const RunChecks& checks) {
      is_found = visit_(schedule, checks.violations());
      effort_left_ -=
          static_cast<std::int64_t>(kEffortOfARun * 3 + (limits_.effort - kUsualEffort) / 2);
      return !is_found && effort_left_ > 0 && !(should_stop_ && should_stop_());
    });
  } catch (const InputError&) {
    return false;  // a step is impossible in some order
  }
  if (!is_found) {
    throw_if_late();
  }
  return is_found;
}

// Another pace moves an NMI, and with it the numbers of later points, so those are moved too.
bool Neighbourhood::walk_paces(std::uint32_t first, std::uint32_t count) {
  start_walk(count * kEffortOfAPace * 2, false);
  std::minstd_rand random(first + 1);
  for (std::uint32_t pace = first; pace < first + count && can_go_on(); ++pace) {
    Schedule schedule = centre();
    if (const std::size_t choices = choices_in(schedule); choices > 0 && pace % 2 == 1) {
      const std::size_t choice = random() % choices;
      const auto reach = static_cast<std::int64_t>(
          2 + std::min<std::uint64_t>(placed_.doubts[choice], kMostDoubt));
      point_of(schedule, choice) =
          shifted(point_of(schedule, choice),
                  static_cast<std::int64_t>(random() % (2 * reach + 1)) - reach);
    }
    if (try_run(schedule, pace) || (pace % 4 == 2 && try_placed_afresh(pace))) {
      return true;
    }
  }
  return false;
}

// Each of the small shifts both ways, and then every eighth.
bool Neighbourhood::walk_timings() {
  const Node written = document_;
  bool is_found = false;
  for (const Path& timing : timings_in(written, runner_->setup())) {
    effort_left_ = kEffortOfAWalk / 4;
    for (std::int64_t shift = 1; shift <= kFarthestTiming && !is_found && can_go_on();
         shift = shift > 0 ? -shift : -shift + (-shift < kNearPoints ? 1 : 8)) {
      document_ = written;
      std::string& number = shrinking::node_at(document_, timing).text;
      number = std::to_string(shifted(std::stoull(number), shift));
      try {
        start_walk(effort_left_, false);
        is_found = try_run(centre(), std::nullopt) || try_placed_afresh(std::nullopt);
      } catch (const InputError&) {
        continue;  // as for a period of 0
      }
    }
  }
  document_ = written;
  start_walk(0, false);
  return is_found;
}

}  // namespace pmusim::recheck
