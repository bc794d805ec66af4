#include "harness/search/recheck/routes.h"

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>

#include "harness/drivers/symbols/program.h"
#include "harness/support/line_diff.h"
#include "harness/support/strings.h"

namespace pmusim::recheck {
namespace {

constexpr std::size_t kLongestRoute = 200'000;
// The diff is quadratic where two routes have little in common.
constexpr std::size_t kLongestCompared = 6000;
constexpr std::size_t kLookAhead = 400;

class RouteRecorder final : public Scout {
 public:
  RouteRecorder(std::optional<unsigned> anywhere, std::optional<unsigned> lane)
      : anywhere_(anywhere), lane_(lane) {}

  void could_inject(unsigned anywhere, std::uint64_t point, std::uint64_t instruction) override {
    if (anywhere == anywhere_) {
      add(point, instruction);
    }
  }
  void could_hand_over(const LanePoint& point) override {
    if (point.cpu == lane_) {
      add(point.point, point.site << kKindBits);
    }
  }
  bool follows_lanes() const override { return lane_.has_value(); }
  void injected(unsigned /*anywhere*/) override {}
  void handed_over(std::size_t /*handovers_so_far*/) override {}

  static constexpr unsigned kKindBits = 8;
  std::vector<std::uint64_t> instructions;  // an address, and then the kind of point

 private:
  // Later rounds of a `repeat` number their points from 0 again.
  void add(std::uint64_t point, std::uint64_t instruction) {
    if (point >= instructions.size() && point < kLongestRoute) {
      instructions.resize(point + 1, instruction);
    }
  }

  std::optional<unsigned> anywhere_;
  std::optional<unsigned> lane_;
};

std::uint64_t source_hash(std::uint64_t instruction, const DebugInfo& debug_info) {
  const Address site = instruction >> RouteRecorder::kKindBits;
  std::size_t hash = instruction - (site << RouteRecorder::kKindBits);
  if (site == 0) {
    return hash;
  }
  for (const SourceFrame* frame :
       {&debug_info.frames_at(site).front(), &debug_info.telling_frame({&site, 1})}) {
    const symbols::SourceFile* source = debug_info.program().sources().read(frame->file);
    boost::hash_combine(hash, source != nullptr ? trimmed(source->code(frame->line))
                                                : std::string_view(frame->function));
  }
  return hash;
}

std::vector<std::string> lines_of_route(const Route& route, std::size_t first, std::size_t end) {
  std::vector<std::string> lines;
  for (std::size_t point = first; point < std::min(end, route.size()); ++point) {
    lines.push_back(std::to_string(route[point]));
  }
  return lines;
}

}  // namespace

std::size_t choices_in(const Schedule& schedule) {
  return schedule.points.size() + schedule.handovers.size();
}

std::uint64_t& point_of(Schedule& schedule, std::size_t choice) {
  return choice < schedule.points.size()
             ? schedule.points[choice]
             : schedule.handovers[choice - schedule.points.size()].point;
}

Route route_of(Runner& runner, Schedule schedule, std::size_t choice, const DebugInfo& debug_info,
               std::optional<std::uint32_t> pace) {
  const bool is_injection = choice < schedule.points.size();
  const std::size_t handover = choice - schedule.points.size();
  RouteRecorder recorder(
      is_injection ? std::optional<unsigned>(choice) : std::nullopt,
      is_injection ? std::nullopt : std::optional(schedule.handovers[handover].cpu));
  if (is_injection) {
    schedule.points[choice] = Schedule::kNowhere;
  } else {
    schedule.handovers.resize(handover);
  }
  try {
    runner.attempt(schedule, {.scout = &recorder, .pace = pace});
  } catch (const InputError&) {
    runner.power_on();  // later steps may need the injection, but the route is known by then
  }
  std::unordered_map<std::uint64_t, std::uint64_t> hashes;
  Route route = std::move(recorder.instructions);
  for (std::uint64_t& point : route) {
    const auto [known, is_new] = hashes.try_emplace(point);
    point = known->second = is_new ? source_hash(point, debug_info) : known->second;
  }
  return route;
}

Counterpart counterpart_of(std::uint64_t point, const Route& from, const Route& to) {
  const std::size_t same = std::ranges::mismatch(from, to).in1 - from.begin();
  if (point < same || point >= from.size() || to.empty()) {
    return {point};
  }
  if (point - same > kLongestCompared) {
    return {std::min<std::uint64_t>(point, to.size() - 1), kLookAhead};
  }
  const std::size_t growth = to.size() - std::min(to.size(), from.size());
  const std::size_t end = point + kLookAhead;
  const int own = static_cast<int>(point - same);
  Counterpart found{point};
  for (const LineChange& change :
       diff_lines(lines_of_route(from, same, end),
                  lines_of_route(to, same, end + std::min(growth, kLongestCompared)))) {
    if (own >= change.old_first + change.old_count) {
      found.point += change.new_count - change.old_count;
    } else if (own >= change.old_first) {
      found = {same + change.new_first +
                   static_cast<std::uint64_t>(own - change.old_first) * change.new_count /
                       change.old_count,
               static_cast<std::uint64_t>(change.new_count)};
    }
  }
  found.point = std::min<std::uint64_t>(found.point, to.size() - 1);
  return found;
}

}  // namespace pmusim::recheck
