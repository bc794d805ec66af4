#include "harness/search/explore/campaign.h"

#include <fmt/format.h>

#include <boost/json.hpp>
#include <chrono>

#include "harness/run/runner.h"
#include "harness/search/explore/walker.h"
#include "harness/support/hash.h"

namespace pmusim {
namespace {

using CampaignClock = std::chrono::steady_clock;

class Campaign {
 public:
  Campaign(const Plan& plan, Progress start, const SearchBudget& budget,
           const CampaignWatcher& watch)
      : plan_(plan),
        budget_(budget),
        watch_(watch),
        settled_(std::move(start)),
        earlier_schedules_(settled_.schedules),
        earlier_seconds_(settled_.seconds) {}

  CampaignResult run(unsigned jobs) {
    const Interruption interruption;
    run_crew(jobs, Plan::kEndless);
    // A unit that went past the budget runs again up to it, so that the count is exact.
    if (has_overshot_ && schedules_left() > 0) {
      unsettled_.clear();
      run_crew(1, settled_.units + 1);
      ends_within_unit_ = true;
    }
    // With no ending, units are missing although no worker was seen to die.
    CampaignResult result{ending_.value_or(Ending::lost_worker), settled_, settled_, casualty_};
    for (const auto& [number, unit] : unsettled_) {
      if (!is_ending_repeatable_ || (ends_within_unit_ && number == settled_.units)) {
        add_to(result.all, unit);
      }
    }
    return result;
  }

 private:
  struct Unit {
    std::size_t variant;
    Tally tally;
    bool is_whole;
    std::vector<coverage::Block> blocks;
  };

  std::uint64_t schedules_left() const {
    return budget_.schedules.value_or(Plan::kEndless) - (settled_.schedules - earlier_schedules_);
  }

  // A failure needs some of the time for its shrinking.
  double seconds_to_search() const {
    constexpr double kShareAfterAFailure = 0.9;
    return *budget_.seconds * (settled_.failing > 0 ? kShareAfterAFailure : 1);
  }

  void run_crew(unsigned jobs, std::uint64_t end_unit) {
    const Shared<Board> board;
    board->next_unit.value = settled_.units;
    board->end_unit = end_unit;
    board->most_schedules = schedules_left();
    const std::uint64_t before = settled_.schedules;
    Crew crew(jobs, [&](unsigned worker, const Crew::Send& send) {
      walk_units(plan_, *board, worker, send);
    });
    while (crew.listen(std::chrono::milliseconds(20), [this](auto line) { receive(line); })) {
      const std::chrono::duration<double> elapsed = CampaignClock::now() - started_;
      settled_.seconds = earlier_seconds_ + elapsed.count();
      if (crew.casualty()) {
        casualty_ = *crew.casualty();
        end(Ending::lost_worker, false);
      } else if (Interruption::has_come()) {
        end(Ending::interrupted, false);
      } else if (budget_.seconds && elapsed.count() >= seconds_to_search()) {
        end(Ending::out_of_budget, false);
      }
      board->should_stop = ending_ && end_unit == Plan::kEndless;
      std::uint64_t schedules = before;
      for (unsigned worker = 0; worker < jobs; ++worker) {
        schedules += board->schedules[worker].value;
      }
      watch_(settled_, schedules);
    }
    if (total_units_ == settled_.units) {
      ending_ = Ending::exhausted;
    }
  }

  void end(Ending ending, bool is_repeatable) {
    if (!ending_) {
      ending_ = ending;
      is_ending_repeatable_ = is_repeatable;
    }
  }

  void receive(std::string_view line) {
    // A note or an error can hold the name of a file, which need not be UTF-8.
    const boost::json::object message =
        boost::json::parse(line, {}, {.allow_invalid_utf8 = true}).as_object();
    if (const boost::json::value* error = message.if_contains("error")) {
      throw InputError({error->at(1).as_string().c_str(), error->at(2).to_number<int>(),
                        error->at(3).to_number<int>()},
                       error->at(0).as_string().c_str());
    }
    if (const boost::json::value* units = message.if_contains("units")) {
      total_units_ = units->to_number<std::uint64_t>();
      return;
    }
    Unit unit{message.at("variant").to_number<std::size_t>(), tally_from(message.at("tally")),
              message.at("whole").as_bool()};
    if (const boost::json::value* blocks = message.if_contains("blocks")) {
      unit.blocks = boost::json::value_to<std::vector<coverage::Block>>(*blocks);
    }
    unsettled_.emplace(message.at("unit").to_number<std::uint64_t>(), std::move(unit));
    while (!(ending_ && is_ending_repeatable_) && unsettled_.contains(settled_.units) &&
           settle(unsettled_.at(settled_.units))) {
      unsettled_.erase(settled_.units++);
    }
  }

  bool settle(const Unit& unit) {
    if (unit.tally.schedules > schedules_left()) {
      has_overshot_ = !ending_;
      end(Ending::out_of_budget, true);
      return false;
    }
    if (!unit.is_whole) {
      ends_within_unit_ = true;
      end(plan_.gives_up_after(unit.tally.failing, unit.tally.schedules) ? Ending::failed
                                                                         : Ending::out_of_budget,
          true);
      return false;
    }
    add_to(settled_, unit);
    if (plan_.gives_up_after(settled_.failing, settled_.schedules)) {
      end(Ending::failed, true);
    }
    return true;
  }

  static void add_to(Progress& progress, const Unit& unit) {
    progress.add(unit.variant, unit.tally);
    progress.blocks.insert(unit.blocks.begin(), unit.blocks.end());
  }

  const Plan& plan_;
  SearchBudget budget_;
  const CampaignWatcher& watch_;
  CampaignClock::time_point started_ = CampaignClock::now();
  Progress settled_;
  std::uint64_t earlier_schedules_;
  double earlier_seconds_;
  std::map<std::uint64_t, Unit> unsettled_;
  std::optional<std::uint64_t> total_units_;
  std::optional<Ending> ending_;
  bool is_ending_repeatable_ = true;
  bool has_overshot_ = false;
  bool ends_within_unit_ = false;
  std::string casualty_ = "no answer";
};

}  // namespace

CampaignResult run_campaign(const Plan& plan, Progress start, const SearchBudget& budget,
                            unsigned jobs, const CampaignWatcher& watch) {
  return Campaign(plan, std::move(start), budget, watch).run(jobs);
}

double estimate_schedules(const Plan& plan, const std::function<bool()>& should_stop) {
  constexpr std::size_t kMostSamples = 4;
  const std::size_t samples = std::min(plan.variants.size(), kMostSamples);
  double sum = 0;
  for (std::size_t sample = 0; sample < samples; ++sample) {
    const std::size_t variant =
        samples == 1 ? 0 : sample * (plan.variants.size() - 1) / (samples - 1);
    const std::unique_ptr<Setup> setup = plan.variants.setup(variant);
    Simulation machine(*setup, plan.driver, plan.platform, false);
    Search search(*setup, machine, plan.bounds);
    search.should_stop = should_stop;
    sum += search.estimate();
  }
  return sum * static_cast<double>(plan.variants.size()) / static_cast<double>(samples);
}

std::string identity_of(const Plan& plan) {
  Hash hash;
  hash.add(plan.driver.files().hash).add(one_line(plan.variants.document(0)));
  for (std::size_t variant = 0; variant < plan.variants.size(); ++variant) {
    hash.add(plan.variants.label(variant));
  }
  const std::unique_ptr<Setup> setup = plan.variants.setup(0);
  hash.add(fmt::format("{} {} {}", plan.bounds.preemptions.value_or(0),
                       plan.bounds.tries_every_hit && !setup->anywheres.empty(),
                       plan.bounds.switches_everywhere));
  // One run stands for what the files do not show: the profile, the model and the machine.
  Simulation machine(*setup, plan.driver, plan.platform, false);
  return hash.add(Runner(*setup, machine).run(Schedule{}).digest).hex();
}

}  // namespace pmusim
