#include "harness/search/shrink/candidate.h"

#include <utility>

#include "harness/run/schedules/search.h"

namespace pmusim::shrinking {
namespace {

constexpr std::size_t kLongestRoute = 200'000;

class RouteScout final : public Scout {
 public:
  explicit RouteScout(std::size_t anywhere) : anywhere_(anywhere) {}

  // The machine shows a point here just before it offers it.
  void see(const Visit& visit) {
    latest_ = {visit.kind, visit.msr, visit.activation, {visit.stack.begin(), visit.stack.end()}};
  }

  // Later rounds of a `repeat` number their points from 0 again, and add only those that are new.
  void could_inject(unsigned anywhere, std::uint64_t point, std::uint64_t instruction) override {
    if (anywhere == anywhere_ && point >= route.instructions.size() && point < kLongestRoute) {
      route.instructions.resize(point + 1, instruction);
      if (latest_) {
        route.points.resize(point + 1, *latest_);
      }
    }
  }
  void injected(unsigned /*anywhere*/) override {}
  bool follows_lanes() const override { return false; }
  void could_hand_over(const LanePoint& /*point*/) override {}
  void handed_over(std::size_t /*handovers_so_far*/) override {}

  Route route;

 private:
  std::size_t anywhere_;
  std::optional<PassedPoint> latest_;
};

}  // namespace

Candidate::Candidate(ShrinkContext& context, const Node& document, std::uint64_t most_records)
    : runner(document, context.file, context.testbed),
      context_(context),
      first_varied_stage_(first_varied_stage(runner.setup().scenario, true)) {
  runner.limit_attempts({.records = most_records}, this);
}

void Candidate::take(const record::Stamp& /*stamp*/, const record::Record& /*record*/) {
  context_.runs += runner.watchdog().records() % kRecordsPerRun == 0 ? 1 : 0;
}

std::vector<Violation> Candidate::run(const Schedule& schedule, Runner::Attempt how) {
  if (first_varied_stage_ < runner.machine().stage_count()) {
    runner.checkpoint_at(first_varied_stage_, {});
  }
  ++context_.runs;
  return runner.attempt(schedule, std::move(how)).violations;
}

Route Candidate::route_of(std::size_t anywhere, Schedule schedule, bool with_points) {
  RouteScout scout(anywhere);
  Runner::Attempt how{.scout = &scout};
  if (with_points) {
    how.survey = [&](const Visit& visit) { scout.see(visit); };
  }
  schedule.points[anywhere] = Schedule::kNowhere;
  try {
    run(schedule, std::move(how));
  } catch (const InputError&) {
    // Later steps may need the injection, but the route is known by then.
    runner.power_on();
  }
  return std::move(scout.route);
}

}  // namespace pmusim::shrinking
