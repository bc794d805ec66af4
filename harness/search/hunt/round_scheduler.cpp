#include "harness/search/hunt/round_scheduler.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include "harness/report/json_line.h"
#include "harness/run/interruption.h"
#include "harness/run/shared_value.h"
#include "harness/run/worker_pool.h"
#include "harness/scenario/scenario_reader.h"

namespace pmusim::hunt {
namespace {

// The search leaves the end of the time to the failures that it has found.
constexpr double kShareForFailures = 0.05;
constexpr double kMostSecondsForFailures = 10;
// Past the time, for what is left of shrinking and of comparing.
constexpr double kSecondsToShrink = 0.5;
constexpr double kSecondsToCompare = 1;
// A round looks at the clock between runs, so one that is this late is stuck in a run.
constexpr double kSecondsOfGrace = 60;

Phase phase_at(double seconds, double budget) {
  const double reserve = std::min(budget * kShareForFailures, kMostSecondsForFailures);
  return seconds < budget - reserve             ? Phase::searching
         : seconds < budget + kSecondsToShrink  ? Phase::shrinking
         : seconds < budget + kSecondsToCompare ? Phase::comparing
                                                : Phase::over;
}

HuntTotals totals_of(const RoundResult& round, const HuntRequest& request,
                     const DebugInfo& debug_info) {
  HuntTotals totals{round};
  for (const auto& [cause, known, shrunk, times] : round.findings) {
    const Setup setup(read_scenario(shrunk.document, shrunk.file));
    Finding& finding = totals.findings.emplace_back(
        Finding{reported_failure(shrunk, request.image, request.reproducer_home, debug_info),
                known.value_or(cause.key()), times});
    finding.known.emplace(known);
    finding.diagnosis = cause;
    finding.violation =
        outcome_json(setup, {.violations = {shrunk.violation}}, {}, debug_info)["violations"]
            .at(0)
            .as_object();
  }
  for (const Shrunk& shrunk : round.unverified) {
    totals.unverified.push_back(
        reported_failure(shrunk, request.image, request.reproducer_home, debug_info));
  }
  return totals;
}

class RoundScheduler {
 public:
  RoundScheduler(RoundRunner& rounds, const HuntRequest& request)
      : rounds_(rounds), request_(request), budget_(request.seconds), sum_(request.fails_fast) {}

  RoundSum run(std::chrono::steady_clock::time_point started,
               const std::function<void(const HuntTotals&)>& on_round) {
    const Interruption interruption;
    const auto deliver = [&](std::size_t turn, const OrError<Message>& message) {
      receive(turn, message);
      on_round(sum_.totals);
    };
    do {
      start_rounds();
    } while (workers_.listen(std::chrono::milliseconds(20), deliver) &&
             watch_the_clock(std::chrono::steady_clock::now() - started));
    sum_.finish();
    return std::move(sum_);
  }

 private:
  // In memory that the workers and their parent share.
  struct Counters {
    std::atomic<std::uint64_t> first_unwanted_turn = ~std::uint64_t{0};
    std::atomic<std::uint64_t> scenarios = 0;
    std::atomic<std::uint64_t> schedules = 0;
    std::atomic<bool> has_new_finding = false;
    std::atomic<int> builds = 0;  // under way
    std::atomic<Phase> phase = Phase::searching;
  };
  // The JSON of a round's HuntTotals, and its blocks.
  using Message = std::pair<std::string, std::vector<coverage::Block>>;

  Round round_at(std::uint64_t turn) const {
    return round_of(turn * request_.shard.count + request_.shard.index - 1, request_.scenarios);
  }

  // However short the time, the first round tries to run one scenario.
  bool is_wanted(std::uint64_t turn, std::uint64_t scenarios_done) const {
    const bool is_first = turn == 0 && scenarios_done == 0;
    return turn < shared_->first_unwanted_turn &&
           shared_->phase <= (is_first ? Phase::shrinking : Phase::searching);
  }

  void stop_from(std::uint64_t turn) {
    shared_->first_unwanted_turn = std::min(turn, shared_->first_unwanted_turn.load());
  }

  // Workers are numbered as they start, so a worker's number is its round's turn.
  void start_rounds() {
    for (; workers_.running() < request_.jobs && is_wanted(next_turn_, 0) &&
           round_at(next_turn_).scenarios > 0;
         ++next_turn_) {
      if (const auto error = error_from(
              [&] { workers_.start([&](const auto& send) { send(run_round(next_turn_)); }); })) {
        receive(next_turn_, *error);
        stop_from(next_turn_ + 1);
      }
    }
  }

  Message run_round(std::uint64_t turn) {
    std::uint64_t scenarios = 0;
    std::uint64_t schedules = 0;
    const auto goes_on = [&](const RoundResult& so_far) {
      shared_->scenarios += so_far.scenarios - std::exchange(scenarios, so_far.scenarios);
      shared_->schedules += so_far.schedules - std::exchange(schedules, so_far.schedules);
      const bool has_found = so_far.has_new_finding();
      if (has_found) {
        shared_->has_new_finding = true;
      }
      return is_wanted(turn, so_far.scenarios) && !(has_found && request_.fails_fast);
    };
    const RoundResult result = rounds_.run(
        request_.seed, round_at(turn), goes_on, [this] { return shared_->phase.load(); },
        [this](bool is_building) { shared_->builds += is_building ? 1 : -1; });
    return {json_line(to_json(totals_of(result, request_, rounds_.driver().debug_info()))),
            result.blocks};
  }

  void receive(std::uint64_t turn, const OrError<Message>& message) {
    RoundSum::Report report;
    if (const auto error = error_from([&] {
          const auto [json, blocks] = value_or_raise(message);
          report = {from_json<HuntTotals>(boost::json::parse(json)), blocks};
        })) {
      report.loss = fmt::format("round {}: {}", round_at(turn).number, error->what());
    }
    if (request_.fails_fast && report.totals.has_new_finding()) {
      stop_from(turn + 1);
    }
    sum_.add(turn, std::move(report));
  }

  // False if the hunt must end without waiting for its rounds.
  bool watch_the_clock(std::chrono::duration<double> elapsed) {
    const double passed = elapsed.count() - std::exchange(last_elapsed_, elapsed.count());
    // Building a kernel is not counted.
    const double seconds = sum_.seconds +=
        shared_->builds > 0 && !sum_.was_interrupted ? 0 : passed;
    if (Interruption::has_come() && !std::exchange(sum_.was_interrupted, true)) {
      budget_ = std::min(seconds, budget_.value_or(seconds));
    }
    if (budget_) {
      shared_->phase = phase_at(seconds, *budget_);
    }
    if (budget_ && seconds > *budget_ + kSecondsOfGrace) {
      sum_.losses.emplace_back("a round did not end");
      return false;
    }
    if (request_.on_progress) {
      request_.on_progress(
          {seconds, shared_->scenarios, shared_->schedules, shared_->has_new_finding});
    }
    return true;
  }

  RoundRunner& rounds_;
  const HuntRequest& request_;
  std::optional<double> budget_;
  double last_elapsed_ = 0;
  RoundSum sum_;
  Shared<Counters> shared_;
  WorkerPool<Message> workers_;
  std::uint64_t next_turn_ = 0;
};

}  // namespace

RoundSum run_rounds(RoundRunner& rounds, const HuntRequest& request,
                    std::chrono::steady_clock::time_point started,
                    const std::function<void(const HuntTotals&)>& on_round) {
  return RoundScheduler(rounds, request).run(started, on_round);
}

}  // namespace pmusim::hunt
