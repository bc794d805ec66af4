#include "harness/cli/hunt_rounds.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <boost/json.hpp>
#include <chrono>
#include <map>
#include <utility>

#include "harness/cli/hunt_json.h"
#include "harness/report/json_line.h"
#include "harness/search/explore/crew.h"
#include "harness/search/explore/summary.h"

namespace pmusim::cli {
namespace {

using namespace std::chrono_literals;

constexpr double kSecondsBetweenProgress = 5;
// The search leaves the end of the time to the failures that it has found.
constexpr double kShareForFailures = 0.05;
constexpr double kMostSecondsForFailures = 10;
// Past the time, for what is left of shrinking and of comparing.
constexpr double kSecondsToShrink = 0.5;
constexpr double kSecondsToCompare = 1;
// A round looks at the clock between runs, so one that is this late is stuck in a run.
constexpr double kSecondsOfGrace = 60;

hunt::Phase phase_at(double seconds, double budget) {
  const double reserve = std::min(budget * kShareForFailures, kMostSecondsForFailures);
  return seconds < budget - reserve             ? hunt::Phase::searching
         : seconds < budget + kSecondsToShrink  ? hunt::Phase::shrinking
         : seconds < budget + kSecondsToCompare ? hunt::Phase::comparing
                                                : hunt::Phase::over;
}

// What the processes of a hunt have in common. A shard's rounds are its turns, counted from 0.
struct HuntBoard {
  std::atomic<std::uint64_t> next_turn = 0;
  std::atomic<std::uint64_t> first_unwanted_turn = ~std::uint64_t{0};
  std::atomic<std::uint64_t> scenarios = 0;
  std::atomic<std::uint64_t> schedules = 0;
  std::atomic<bool> has_new_finding = false;
  std::atomic<hunt::Phase> phase = hunt::Phase::searching;

  void stop_from(std::uint64_t turn) {
    std::uint64_t old = first_unwanted_turn;
    while (turn < old && !first_unwanted_turn.compare_exchange_weak(old, turn)) {
    }
  }
};

std::string sendable(const boost::json::object& turn) {
  std::string line = json_line(turn);
  line.pop_back();
  return line;
}

class Hunter {
 public:
  Hunter(hunt::Grounds& grounds, const HuntPlan& plan, HuntBoard& board)
      : grounds_(grounds), plan_(plan), board_(board) {}

  // Each round has a process of its own, so that nothing of the one before can reach it.
  void take_turns(const Crew::Send& send) {
    for (std::uint64_t turn = 0;
         is_wanted(turn = board_.next_turn++, 0) && round_at(turn).scenarios > 0;) {
      Crew own(1, [&](unsigned /*member*/, const Crew::Send& answer) { answer(take_turn(turn)); });
      while (own.listen(1h, [&](std::string_view line) { send(std::string(line)); })) {
      }
      if (own.casualty()) {
        send(loss(turn, fmt::format("the simulator died ({})", *own.casualty())));
      }
    }
  }

 private:
  // However short the time, the first round tries to run one scenario.
  bool is_wanted(std::uint64_t turn, std::uint64_t scenarios_done) const {
    const bool is_first = turn == 0 && scenarios_done == 0;
    return turn < board_.first_unwanted_turn &&
           board_.phase <= (is_first ? hunt::Phase::shrinking : hunt::Phase::searching);
  }

  hunt::Round round_at(std::uint64_t turn) const {
    return hunt::round_of(turn * plan_.shard.count + plan_.shard.index - 1, plan_.scenarios);
  }

  std::string loss(std::uint64_t turn, std::string_view cause) const {
    return sendable(boost::json::object{
        {"turn", turn}, {"loss", fmt::format("round {}: {}", round_at(turn).number, cause)}});
  }

  std::string take_turn(std::uint64_t turn) {
    std::uint64_t scenarios = 0;
    std::uint64_t schedules = 0;
    const auto goes_on = [&](const hunt::Haul& haul) {
      board_.scenarios += haul.scenarios - std::exchange(scenarios, haul.scenarios);
      board_.schedules += haul.schedules - std::exchange(schedules, haul.schedules);
      const bool has_found = haul.has_new_finding();
      if (has_found) {
        board_.has_new_finding = true;
      }
      return is_wanted(turn, haul.scenarios) && !(has_found && plan_.fails_fast);
    };
    try {
      const hunt::Haul haul =
          grounds_.run(plan_.seed, round_at(turn), goes_on, [this] { return board_.phase.load(); });
      if (plan_.fails_fast && haul.has_new_finding()) {
        board_.stop_from(turn + 1);
      }
      return sendable(
          boost::json::object{{"turn", turn},
                              {"haul", haul_json(haul, plan_, grounds_.driver().debug_info())},
                              {"blocks", boost::json::value_from(haul.blocks)}});
    } catch (const std::exception& error) {
      return loss(turn, error.what());
    }
  }

  hunt::Grounds& grounds_;
  const HuntPlan& plan_;
  HuntBoard& board_;
};

void add_turn(HuntTotals& totals, const boost::json::object& turn) {
  if (const boost::json::value* loss = turn.if_contains("loss")) {
    totals.losses.emplace_back(loss->as_string());
    return;
  }
  add_haul(totals.sum, turn.at("haul").as_object());
  for (const boost::json::value& block : turn.at("blocks").as_array()) {
    totals.blocks.insert(block.to_number<coverage::Block>());
  }
}

void show_hunt_progress(const HuntBoard& board, double seconds) {
  std::fputs(fmt::format("pmusim: {:.0f} s, {} scenarios, {} schedules, {} new\n", seconds,
                         grouped(board.scenarios), grouped(board.schedules),
                         board.has_new_finding ? "something" : "nothing")
                 .c_str(),
             stderr);
}

}  // namespace

HuntTotals run_rounds(hunt::Grounds& grounds, const HuntPlan& plan,
                      std::chrono::steady_clock::time_point started,
                      const std::function<void(const HuntTotals&)>& on_haul) {
  const Interruption interruption;
  const Shared<HuntBoard> board;
  Crew crew(plan.jobs, [&](unsigned /*member*/, const Crew::Send& send) {
    Hunter(grounds, plan, *board).take_turns(send);
  });

  HuntTotals totals{haul_json({}, plan, grounds.driver().debug_info())};
  std::map<std::uint64_t, boost::json::object> early;
  std::uint64_t next_turn = 0;
  const auto has_enough = [&] {
    return plan.fails_fast &&
           std::ranges::any_of(totals.sum["findings"].as_array(), is_new_finding);
  };
  const auto deliver = [&](std::string_view line) {
    boost::json::object turn = boost::json::parse(line).as_object();
    early[turn.at("turn").to_number<std::uint64_t>()] = turn;
    while (early.contains(next_turn) && !has_enough()) {
      add_turn(totals, early.extract(next_turn++).mapped());
      on_haul(totals);
    }
  };
  std::optional<double> budget = plan.seconds;
  for (double shown = 0; crew.listen(20ms, deliver);) {
    totals.seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
    if (Interruption::has_come() && !std::exchange(totals.was_interrupted, true)) {
      budget = std::min(totals.seconds, budget.value_or(totals.seconds));
    }
    if (budget) {
      board->phase = phase_at(totals.seconds, *budget);
    }
    if (budget && totals.seconds > *budget + kSecondsOfGrace) {
      totals.losses.emplace_back("a round did not end");
      break;
    }
    if (totals.seconds >= shown + kSecondsBetweenProgress) {
      shown += kSecondsBetweenProgress;
      show_hunt_progress(*board, totals.seconds);
    }
  }
  if (crew.casualty()) {
    totals.losses.push_back(fmt::format("a worker died ({})", *crew.casualty()));
  }
  // What waits behind a round that was lost, or never begun, still counts.
  for (const auto& [number, turn] :
       totals.losses.empty() && has_enough() ? decltype(early){} : early) {
    add_turn(totals, turn);
    on_haul(totals);
  }
  return totals;
}

}  // namespace pmusim::cli
