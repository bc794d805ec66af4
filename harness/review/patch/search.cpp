#include "harness/review/patch/search.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <map>
#include <utility>

#include "harness/run/interruption.h"
#include "harness/run/shared_value.h"
#include "harness/run/worker_pool.h"

namespace pmusim::review {
namespace {

using hunt::Phase;

// Past the time, for the failures that are in hand.
constexpr double kSecondsToShrink = 4;
constexpr double kSecondsToCompare = 8;
// A round looks at the clock between runs, so one that is this late is stuck in a run.
constexpr double kSecondsToEnd = 60;

class PatchSearch {
 public:
  PatchSearch(const ReviewRequest& request, const SearchInputs& inputs, Tally& tally,
              const SearchHooks& hooks)
      : request_(request),
        inputs_(inputs),
        tally_(tally),
        hooks_(hooks),
        plan_(request.scenarios),
        budget_(request.seconds) {}

  bool run() {
    const Interruption interruption;
    // Every shard makes the survey, so that all have the same plan.
    const std::vector<PlannedRound> survey = plan_.survey(rank());
    auto next = survey.begin();
    run_rounds([&] { return next == survey.end() ? std::nullopt : std::optional(*next++); });
    const std::vector<CpuShare> shares = rank();
    run_rounds([&] {
      std::optional<PlannedRound> round;
      do {
        round = plan_.next(shares);
      } while (round && !is_own(*round));
      return round;
    });
    if (was_interrupted_) {
      tally_.findings.gaps.emplace("the review was interrupted", Gap::unfinished);
    }
    return !was_interrupted_;
  }

 private:
  // In memory that the workers and their parent share.
  struct Signals {
    std::atomic<Phase> phase = Phase::searching;
    std::atomic<bool> has_blamed = false;
  };
  struct Pending {
    PlannedRound round;
    std::optional<OrError<RoundReport>> report;
  };

  std::vector<CpuShare> rank() {
    std::vector<Evidence> ran;
    for (const std::string& cpu : inputs_.cpus) {
      ran.push_back(tally_.evidence_by_cpu[cpu]);
    }
    std::vector<CpuShare> shares = rank_cpus(inputs_.patch, ran);
    // The user's choice stands, whatever the survey says.
    for (CpuShare& share : shares) {
      share.weight = std::max(share.weight, request_.cpus.empty() ? 0U : 1U);
    }
    return shares;
  }

  bool is_own(const PlannedRound& round) const {
    return round.number % request_.shard.count == request_.shard.index - 1;
  }

  void run_rounds(const std::function<std::optional<PlannedRound>()>& next) {
    WorkerPool<RoundReport> workers;
    std::map<std::size_t, Pending> pending;  // by worker, and so in their order
    const auto receive = [&](std::size_t worker, OrError<RoundReport> report) {
      if (pending.contains(worker) && !pending[worker].report) {
        pending[worker].report = std::move(report);
      }
    };
    const auto start_workers = [&] {
      std::optional<PlannedRound> round;
      while (signals_->phase == Phase::searching && workers.running() < request_.jobs &&
             (round = next())) {
        pending[workers.start([&](const auto& send) { send(work_on(*round)); })] = {*round};
      }
      return workers.running() > 0;
    };
    while (!is_over_ && start_workers()) {
      workers.listen(std::chrono::milliseconds(20), receive);
      bool has_new_sum = false;
      for (; !is_over_ && !pending.empty() && pending.begin()->second.report; has_new_sum = true) {
        add(std::move(pending.extract(pending.begin()).mapped()));
      }
      watch_the_clock(has_new_sum);
    }
  }

  RoundReport work_on(const PlannedRound& round) {
    const auto goes_on = [&](bool has_blamed) {
      if (has_blamed) {
        signals_->has_blamed = true;
      }
      return signals_->phase == Phase::searching && !(has_blamed && request_.fails_fast);
    };
    return run_round(inputs_, round, goes_on, [this] { return signals_->phase.load(); });
  }

  void add(Pending done) {
    const std::string& cpu = inputs_.cpus[done.round.cpu];
    if (const auto* error = std::get_if<CaughtError>(&done.report.value())) {
      tally_.findings.gaps.emplace(
          fmt::format("a round of the search on {} was lost: {}", cpu, error->what()),
          Gap::unfinished);
      is_over_ = ++losses_ >= inputs_.cpus.size();
      return;
    }
    auto& report = std::get<RoundReport>(*done.report);
    if (is_own(done.round)) {
      tally_.efforts[cpu].scenarios += report.scenarios;
      tally_.efforts[cpu].schedules += report.schedules;
    } else {
      report.findings.failed_before = 0;
    }
    tally_.findings.add(report.findings);
    tally_.add_evidence(report.evidence, cpu, false);
    is_over_ = hooks_.has_enough();
  }

  void watch_the_clock(bool has_new_sum) {
    const double seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count();
    if (Interruption::has_come() && !std::exchange(was_interrupted_, true)) {
      budget_ = seconds - kSecondsToCompare;
    }
    const double overtime = budget_ ? seconds - *budget_ : -1;
    signals_->phase = overtime < 0                   ? Phase::searching
                      : overtime < kSecondsToShrink  ? Phase::shrinking
                      : overtime < kSecondsToCompare ? Phase::comparing
                                                     : Phase::over;
    if (overtime > kSecondsToEnd) {
      tally_.findings.gaps.emplace("a round of the search did not end", Gap::unfinished);
      is_over_ = true;
    }
    hooks_.on_moment({seconds, signals_->has_blamed, has_new_sum});
  }

  const ReviewRequest& request_;
  const SearchInputs& inputs_;
  Tally& tally_;
  const SearchHooks& hooks_;
  SearchPlan plan_;
  std::optional<double> budget_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  Shared<Signals> signals_;
  std::size_t losses_ = 0;
  bool is_over_ = false;
  bool was_interrupted_ = false;
};

}  // namespace

bool search_patch(const ReviewRequest& request, const SearchInputs& inputs, Tally& tally,
                  const SearchHooks& hooks) {
  return PatchSearch(request, inputs, tally, hooks).run();
}

}  // namespace pmusim::review
