#include <fmt/format.h>

#include <boost/json.hpp>
#include <chrono>

#include "harness/cli/commands.h"
#include "harness/cli/search_state.h"
#include "harness/report/json_line.h"
#include "harness/report/replay/replay.h"
#include "harness/run/schedules/search.h"
#include "harness/run/worker_pool.h"
#include "harness/scenario/cases.h"
#include "harness/scenario/scenario_reader.h"
#include "harness/scenario/values.h"
#include "harness/search/explore/conclusion.h"
#include "harness/search/explore/result_json.h"
#include "harness/search/explore/summary.h"
#include "harness/search/explore/unused_keys.h"
#include "harness/search/shrink/reproducer.h"
#include "harness/support/files.h"

namespace pmusim::cli {
namespace {

// A search that has failed is worth finishing only while that is quick.
constexpr std::uint64_t kUsualPatience = 100'000;

// The command line's bounds go over the scenario's, and are read by the same rules.
Exploration exploration_of(const Node& document, const Options& options) {
  const Node* written = find_given(document, "explore");
  Node overrides{.kind = Node::Kind::map};
  for (const char* name : {"preemptions", "hits", "switches", "schedules", "time"}) {
    if (options.has(name)) {
      const Place place{fmt::format("--{}", name)};
      overrides.keys.push_back({Node::Kind::scalar, place, name});
      overrides.items.push_back({Node::Kind::scalar, place, *options.text(name)});
    }
  }
  return read_exploration(written != nullptr ? with_overrides(*written, overrides) : overrides);
}

// Unless the user bounds it, the search reaches as deep as the schedule that `run` replays.
SearchBounds bounds_for(const Setup& setup, const Exploration& exploration) {
  SearchBounds bounds = exploration.bounds;
  if (setup.scenario.schedule && std::ranges::count(exploration.keys, "preemptions") == 0) {
    // At a lane's first point, a handover only chooses which lane starts.
    const auto stored = std::ranges::count_if(setup.scenario.schedule->schedule.handovers,
                                              [](const Handover& each) { return each.point > 1; });
    bounds.preemptions = std::clamp<unsigned>(stored, *bounds.preemptions, kMostPreemptions);
  }
  return bounds_that_apply(setup, bounds);
}

std::uint64_t patience_of(const Options& options) {
  if (options.has("first") && options.has("all")) {
    throw InputError("--first and --all contradict each other");
  }
  return options.has("first") ? 0 : options.has("all") ? Plan::kEndless : kUsualPatience;
}

// A search of a handful of schedules has no work for many processes.
unsigned workers_for(const Options& options, double estimate) {
  return static_cast<unsigned>(std::clamp<double>(estimate / 4, 1, options.jobs));
}

Provenance provenance_of_run(const Options& options, const Setup& setup, const DriverImage& image) {
  return provenance_of(options.program, options.image, image, setup.scenario.file,
                       options.case_number);
}

struct ExploreReport {
  Status status;
  std::string output;
  std::string trace;
  std::string reproducer;
};

Provenance provenance_of_search(const Options& options, Provenance provenance,
                                bool has_reproducer) {
  provenance.replay_command = options.arguments;
  if (has_reproducer && options.has("out")) {
    const std::string out = *options.text("out");
    provenance.replay_command = {options.program, "run", out.starts_with('-') ? "./" + out : out};
  }
  return provenance;
}

class Explorer {
 public:
  Explorer(const Options& options, const Plan& plan, const DriverImage& image, SearchBudget budget)
      : options_(options), plan_(plan), image_(image), budget_(budget) {}

  Status run(const std::vector<std::string>& caveats) {
    // This process writes the state and the outputs, so all that runs the driver is left to others.
    const auto survey = in_worker(label(), [this] {
      return std::pair{estimate(), identity_of(plan_)};
    });
    const double estimate = survey.first;
    const std::string& identity = survey.second;
    SearchState state(
        options_, identity, [this] { return bounded_identity(); }, plan_.shard, estimate);
    SearchBudget rest = state.rest_of(budget_);
    if (rest.seconds) {
      *rest.seconds -= elapsed();
    }
    const CampaignResult campaign = run_campaign(
        plan_, state.start(), rest, workers_for(options_, estimate),
        [&](const Progress& settled, std::uint64_t schedules) { state.watch(settled, schedules); });
    state.finish(campaign);
    const ExploreReport answer = in_worker(label(), [&] {
      Conclusion conclusion = conclude(plan_, campaign);
      boost::json::object search = search_json(plan_, campaign, identity, estimate);
      search["injections"] = boost::json::value_from(conclusion.injections);
      std::vector<std::string>& all = conclusion.outcome.caveats =
          bound_caveats(search.at("bounds"));
      all.insert(all.end(), caveats.begin(), caveats.end());
      return report(conclusion, std::move(search));
    });
    print_output(answer.output);
    if (!answer.reproducer.empty() && options_.has("out")) {
      write_file(*options_.text("out"), answer.reproducer);
    }
    if (!answer.trace.empty() && options_.trace) {
      write_file(*options_.trace, answer.trace);
    }
    return answer.status;
  }

 private:
  const std::string& label() const { return options_.operands.front(); }

  double estimate() const {
    constexpr double kShareToEstimate = 0.1;
    return estimate_schedules(plan_, [this] {
      return budget_.seconds && elapsed() > *budget_.seconds * kShareToEstimate;
    });
  }

  double elapsed() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count();
  }

  bool is_too_late_to_shrink() const {
    constexpr double kSecondsOfGrace = 1;
    return budget_.seconds && elapsed() > *budget_.seconds + kSecondsOfGrace;
  }

  std::string bounded_identity() const {
    Plan bounded = plan_;
    bounded.bounds.tries_every_hit = false;
    return in_worker(label(), [&] { return identity_of(bounded); });
  }

  // Seen from the root, paths are absolute, so that `merge` or a script can put the text anywhere.
  std::filesystem::path reproducer_home() const {
    return plan_.shard.count > 1
               ? "/failure.yaml"
               : options_.text("out").value_or(options_.json ? "/failure.yaml" : "failure.yaml");
  }

  boost::json::object shrunk_finding(const Conclusion& conclusion, const Setup& setup) const {
    const Outcome& outcome = conclusion.outcome;
    const Shrunk shrunk =
        shrink({.document = plan_.variants.document(conclusion.variant),
                .file = setup.scenario.file,
                .schedule = outcome.schedule,
                .violation = violation_to_keep({outcome.violations.data(), outcome.own_violations}),
                .should_stop = [this] { return is_too_late_to_shrink(); }},
               plan_.driver, plan_.platform);
    boost::json::array assumptions;
    for (const Assumption& assumption : shrunk.assumptions) {
      assumptions.emplace_back(assumption.text());
    }
    const DriverOverrides overrides{options_.image.kernel, options_.image.patches,
                                    options_.image.cflags, options_.has("no-patch")};
    return {{"cause", check_name(shrunk.violation.check)},
            {"check", check_name(shrunk.violation.check)},
            {"message", shrunk.violation.message},
            {"steps", shrunk.steps},
            {"assumptions", std::move(assumptions)},
            {"scenario",
             reproducer_text(shrunk, overrides, reproducer_home(), plan_.driver.debug_info())},
            {"times", 1}};
  }

  ExploreReport report(const Conclusion& conclusion, boost::json::object search) const {
    const std::unique_ptr<Setup> setup = plan_.variants.setup(conclusion.variant);
    const bool has_failed = conclusion.outcome.verdict == Verdict::fail;
    std::string reproducer;
    if (has_failed) {
      boost::json::object finding = shrunk_finding(conclusion, *setup);
      reproducer = finding["scenario"].as_string();
      search["findings"].as_array().emplace_back(std::move(finding));
    }
    const Provenance provenance =
        provenance_of_search(options_, provenance_of_run(options_, *setup, image_), has_failed);
    Simulation machine(*setup, plan_.driver, plan_.platform, false);
    const RunReport result =
        replay_for_report(*setup, image_, plan_.driver, machine, conclusion.outcome, provenance,
                          {.step_table = !options_.json, .trace = options_.trace.has_value()});

    boost::json::object json =
        outcome_json(*setup, result.outcome, provenance, plan_.driver.debug_info());
    json.insert(search.begin(), search.end());
    return {.status = status_of(result.outcome.verdict),
            .output = options_.json ? json_line(json)
                                    : fmt::format("{}\n{}{}{}", result.report, search_summary(json),
                                                  has_failed ? "\n" : "", reproducer),
            .trace = result.trace,
            .reproducer = reproducer};
  }

  const Options& options_;
  const Plan& plan_;
  const DriverImage& image_;
  SearchBudget budget_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
};

Status explore(const Options& options) {
  check_outputs(options);
  const Node document = load_case_document(options.operands.front(), options.case_number);
  const Setup setup(read_scenario(document, options.operands.front()));
  const Exploration exploration = exploration_of(document, options);
  const Shard shard = parse_shard({options.text("shard").value_or("1/1"), {"--shard"}});
  const std::uint64_t patience = patience_of(options);

  Images images(options.image);
  const DriverImage& image = images.get(setup.scenario);
  Driver driver(image.files);
  if (const std::optional<Outcome> skip = outcome_without_a_run(setup.scenario, image, driver)) {
    const Provenance provenance = provenance_of_run(options, setup, image);
    print_output(options.json
                     ? json_line(outcome_json(setup, *skip, provenance, driver.debug_info()))
                     : summary_text(setup, *skip, provenance));
    return status_of(skip->verdict);
  }
  const Variants variants(document, setup.scenario, driver);
  model::Platform platform(setup.scenario.cpu_count);
  const Plan plan{variants, driver, platform, bounds_for(setup, exploration), shard, patience};
  return Explorer(options, plan, image, exploration.budget)
      .run(unused_key_caveats(setup, exploration));
}

}  // namespace

CommandInfo describe_explore() {
  return {"explore", "FILE",
          "Search every `anywhere`, `parallel` and `explore` choice of a scenario",
          driver_options_and(
              {{"out", "FILE", "write the shrunk failure, as a scenario for `run`"},
               {"case", "N", "explore the scenario's Nth case instead"},
               {"preemptions", "N", "preempt the lanes of `parallel` so often (default 2)"},
               {"hits",
                "WHICH",
                "`all`, the default, injects at every hit of an instruction; `ends` only at its "
                "first two and last",
                false,
                0,
                {"ends", "all"}},
               {"switches",
                "WHICH",
                "`conflicts`, the default, preempts where the order can matter; `all` anywhere",
                false,
                0,
                {"conflicts", "all"}},
               {"time", "TIME", "give up after this long, such as 60s or 2h"},
               {"schedules", "N", "give up after so many schedules"},
               {"first", "", "stop at the first failure"},
               {"all", "", "go on to the end after a failure, however far that is"},
               {"state", "FILE", "keep the progress here, and go on from it"},
               {"shard", "K/N", "do the Kth of N shares, for `merge`"},
               {"trace", "FILE", "write the full trace of the schedule that is shown"}}),
          explore};
}

}  // namespace pmusim::cli
