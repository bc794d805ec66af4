#include "harness/search/shrink/candidate.h"

#include <utility>

#include "harness/machine/stop.h"
#include "harness/run/schedules/search.h"
#include "harness/scenario/scenario_reader.h"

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

Candidate::Candidate(Workbench& bench, const Node& document, std::uint64_t most_records)
    : bench_(bench),
      setup_(read_scenario(document, bench.file)),
      machine_(setup_, bench.driver, bench.platform, false),
      referee_(setup_),
      most_records_(most_records),
      misuse_(setup_.scenario) {}

void Candidate::take(const record::Stamp& stamp, const record::Record& record) {
  if (records_++ == most_records_) {
    throw Inconclusive{"it is too long"};
  }
  bench_.runs += records_ % kRecordsPerRun == 0 ? 1 : 0;
  misuse_.take(stamp, record);
  referee_.take(stamp, record);
}

void Candidate::rewind() {
  if (start_) {
    machine_.return_to_checkpoint();
    referee_ = start_->referee;
    records_ = start_->records;
    misuse_ = start_->misuse;
    return;
  }
  if (std::exchange(is_used_, true)) {
    machine_.power_cycle();
    referee_ = Referee(setup_);
    records_ = 0;
    misuse_ = Misuse(setup_.scenario);
  }
  machine_.set_sinks({this});
  if (const std::size_t stage = first_varied_stage(setup_.scenario, true);
      stage < machine_.stage_count()) {
    machine_.run_until(stage);
    machine_.push_checkpoint();
    start_ = {referee_, records_, misuse_};
  }
}

void Candidate::finish(const Schedule& schedule) {
  ++bench_.runs;
  machine_.follow(schedule);
  machine_.run_until(machine_.stage_count());
}

const std::vector<Violation>& Candidate::run(const Schedule& schedule) {
  rewind();
  finish(schedule);
  return referee_.violations();
}

Route Candidate::route_of(std::size_t anywhere, Schedule schedule, bool with_points) {
  rewind();
  RouteScout scout(anywhere);
  machine_.set_scout(&scout);
  if (with_points) {
    machine_.set_survey([&](const Visit& visit) { scout.see(visit); });
  }
  schedule.points[anywhere] = Schedule::kNowhere;
  try {
    finish(schedule);
  } catch (const InputError&) {
    // Later steps may need the injection, but the route is known by then.
    lend_machine();
  }
  machine_.set_survey({});
  machine_.set_scout(nullptr);
  return std::move(scout.route);
}

Simulation& Candidate::lend_machine() {
  start_.reset();
  is_used_ = true;
  return machine_;
}

}  // namespace pmusim::shrinking
