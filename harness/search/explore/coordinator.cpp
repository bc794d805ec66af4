#include "harness/search/explore/coordinator.h"

#include <chrono>
#include <utility>

#include "harness/run/interruption.h"
#include "harness/run/shared_value.h"
#include "harness/search/explore/unit_worker.h"

namespace pmusim {
namespace {

class Coordinator {
 public:
  Coordinator(const Plan& plan, Progress start, const SearchBudget& budget,
              const ProgressWatcher& watch)
      : plan_(plan),
        seconds_(budget.seconds),
        watch_(watch),
        earlier_seconds_(start.seconds),
        sum_(std::move(start), {budget.schedules.value_or(kUnlimited), plan.patience}) {}

  SearchEnd run(unsigned jobs) {
    const Interruption interruption;
    run_workers(jobs, kUnlimited);
    if (sum_.take_back_overshoot()) {
      run_workers(1, sum_.settled().units + 1);
    }
    SearchEnd result = sum_.result();
    result.death = death_;
    return result;
  }

 private:
  void run_workers(unsigned jobs, std::uint64_t end_unit) {
    const Shared<UnitQueue> queue;
    queue->next_unit.value = sum_.settled().units;
    queue->end_unit = end_unit;
    queue->limits = {sum_.schedules_left(), plan_.patience};
    const std::uint64_t before = sum_.settled().schedules;
    UnitWorkers workers;
    for (unsigned worker = 0; worker < jobs; ++worker) {
      workers.start(
          [&](const UnitWorkers::Send& send) { work_on_units(plan_, *queue, worker, send); });
    }
    while (workers.listen(
        std::chrono::milliseconds(20),
        [this](std::size_t, OrError<UnitMessage>&& message) { receive(std::move(message)); })) {
      watch_the_clock();
      queue->should_stop = sum_.has_ended() && end_unit == kUnlimited;
      std::uint64_t schedules = before;
      for (unsigned worker = 0; worker < jobs; ++worker) {
        schedules += queue->schedules[worker].value;
      }
      watch_(sum_.settled(), schedules);
    }
  }

  void watch_the_clock() {
    // A failure needs some of the time for its shrinking.
    constexpr double kShareAfterAFailure = 0.9;
    const double share = sum_.settled().failing > 0 ? kShareAfterAFailure : 1;
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - started_;
    sum_.set_seconds(earlier_seconds_ + elapsed.count());
    if (Interruption::has_come()) {
      sum_.stop(Ending::interrupted);
    } else if (seconds_ && elapsed.count() >= *seconds_ * share) {
      sum_.stop(Ending::out_of_budget);
    }
  }

  void receive(OrError<UnitMessage>&& received) {
    const CaughtError* error = std::get_if<CaughtError>(&received);
    if (error != nullptr && error->kind != CaughtError::Kind::input) {
      death_ = error->cause;
      sum_.stop(Ending::lost_worker);
      return;
    }
    UnitMessage message = value_or_raise(std::move(received));
    if (UnitResult* unit = std::get_if<UnitResult>(&message)) {
      sum_.add(std::move(*unit));
    } else {
      sum_.set_unit_count(std::get<std::uint64_t>(message));
    }
  }

  const Plan& plan_;
  std::optional<double> seconds_;
  const ProgressWatcher& watch_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  double earlier_seconds_;
  UnitSum sum_;
  std::string death_ = "no answer";
};

}  // namespace

SearchEnd run_search(const Plan& plan, Progress start, const SearchBudget& budget, unsigned jobs,
                     const ProgressWatcher& watch) {
  return Coordinator(plan, std::move(start), budget, watch).run(jobs);
}

}  // namespace pmusim
