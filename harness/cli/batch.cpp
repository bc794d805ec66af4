#include "harness/cli/batch.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "harness/cli/batch_output.h"
#include "harness/cli/chosen_case.h"
#include "harness/cli/trial.h"
#include "harness/report/exports/export.h"
#include "harness/report/golden_trace.h"
#include "harness/report/json_line.h"
#include "harness/report/prose.h"
#include "harness/run/worker_pool.h"
#include "harness/support/files.h"
#include "harness/support/strings.h"

namespace pmusim::cli {
namespace {

namespace fs = std::filesystem;

std::optional<Answer> refusal_of(const std::function<void()>& work) {
  Answer answer = guarded([&] {
    work();
    return Answer{};
  });
  return answer.status != Status::passed ? std::optional(std::move(answer)) : std::nullopt;
}

void write_with_folder(const OutputFile& file) {
  std::error_code ignored;  // write_file says what is wrong
  fs::create_directories(fs::path(file.path).parent_path(), ignored);
  write_file(file.path, file.contents);
}

// A folder takes whatever suits it, but a file that was asked for by name must come about.
void check_targets(const std::vector<ExportTarget>& targets, const Setup& setup) {
  for (const ExportTarget& target : targets) {
    const std::optional<std::string> reason = exports::why_unexportable(target.format, setup);
    if (reason && !target.is_in_folder) {
      throw InputError({setup.scenario.file.string()}, *reason);
    }
  }
}

class Batch {
 public:
  Batch(const Options& options, const Listener& listener)
      : options_(options),
        listener_(listener),
        images_(options.image),
        base_images_(base_of(options.image)),
        export_paths_(options),
        workers_(options.jobs) {}

  void add(const ScenarioPath& file) {
    std::vector<Variant> variants;
    const std::optional<Answer> refusal =
        file.error ? answer_for(*file.error)
                   : refusal_of([&] { variants = variants_in(file.path); });
    if (refusal) {
      origins_.push_back({file.path, file.path});
      submit(*refusal);
    }
    for (Variant& variant : variants) {
      origins_.push_back({file.path, label_of(file.path, variant.case_number),
                          &variant == &variants.back(), variant.cases_left_out});
      add_trial(file, std::move(variant));
    }
  }

  void finish() { workers_.finish(); }

 private:
  struct Variant {
    Scenario scenario;
    std::optional<unsigned> case_number;
    std::string case_label;
    std::size_t cases_left_out = 0;
    bool has_other_patches = false;  // than the scenario that it is a case of
  };

  std::vector<Variant> variants_in(const fs::path& path) const {
    ScenarioFile file = load_scenario(path);
    const ScenarioCase* chosen = chosen_case(file, options_);
    std::vector<Variant> variants;
    const bool runs_cases = options_.command == "test" && !overrides_kernel(options_);
    const std::vector<Text> patches = file.scenario.patches;
    if (chosen == nullptr) {
      variants.push_back({.scenario = std::move(file.scenario),
                          .cases_left_out = runs_cases ? 0 : file.cases.size()});
    }
    for (unsigned number = 1; number <= file.cases.size(); ++number) {
      ScenarioCase& own = file.cases[number - 1];
      if (runs_cases || chosen == &own) {
        const bool has_other_patches =
            !std::ranges::equal(own.scenario.patches, patches, {}, &Text::text, &Text::text);
        variants.push_back({std::move(own.scenario), number, own.label, 0, has_other_patches});
      }
    }
    return variants;
  }

  const DriverImage* base_for(const Scenario& scenario) {
    const DriverImage* base = nullptr;
    if (needs_base(scenario, options_)) {
      refusal_of([&] { base = &base_images_.get(scenario); });
    }
    return base;
  }

  // The release that `test` has come to, if the scenario was written for another.
  std::optional<std::string> moved_release(const Scenario& scenario) {
    std::optional<std::string> release;
    if (scenario.seen_on && options_.command == "test" && options_.image.patches.empty() &&
        !options_.bisect && !options_.has("each")) {
      Scenario unpatched = scenario;
      unpatched.patches.clear();
      refusal_of([&] {
        if (const DriverImage& image = images_.get(unpatched);
            has_release_moved(scenario, options_, image)) {
          release = image.release;
        }
      });
    }
    return release;
  }

  // A fix can move the code that an anchor names, and a case's own fix then has nothing to mend.
  Answer excused(Answer answer, const Scenario& scenario, const Variant& variant,
                 const std::string& release) const {
    // It can also change how another finding shows, and with no base nothing is to blame for that.
    const bool may_fail =
        variant.has_other_patches || (scenario.fails && !needs_base(scenario, options_));
    if (answer.status == Status::passed || (answer.status == Status::failed && !may_fail)) {
      return answer;
    }
    const std::string reason =
        fmt::format("it was written for Linux {}, and on {}: {}", *scenario.seen_on, release,
                    answer.summary.empty() ? split(answer.errors, '\n').front() : answer.summary);
    boost::json::object json{
        {"file", scenario.file.string()}, {"verdict", "skip"}, {"reason", reason}};
    if (variant.case_number) {
      json["case"] = *variant.case_number;
      json["overrides"] = variant.case_label;
    }
    const std::string label = label_of(scenario.file, variant.case_number);
    return {.is_skipped = true,
            .output = options_.json ? json_line(json)
                                    : wrapped("SKIP ", printable(label + ": " + reason), 5),
            .summary = reason};
  }

  void add_trial(const ScenarioPath& file, Variant variant) {
    std::optional<Setup> setup;
    const DriverImage* image = nullptr;
    const std::vector<ExportTarget> targets = export_paths_.next(file.name, variant.case_number);
    std::optional<Answer> refusal =
        refusal_of([&] { check_targets(targets, setup.emplace(std::move(variant.scenario))); });
    if (refusal) {
      submit(std::move(*refusal));
      return;
    }
    const Scenario& scenario = setup->scenario;
    const std::optional<std::string> release = moved_release(scenario);
    const auto judged = [&](Answer answer) {
      return release ? excused(std::move(answer), scenario, variant, *release) : answer;
    };
    refusal = refusal_of([&] { image = &images_.get(scenario); });
    if (refusal) {
      submit(refusal->status == Status::bad_input ? *refusal : judged(*refusal));
      return;
    }
    const Trial trial{
        options_,          *setup, *image, variant.case_number, variant.case_label, targets,
        base_for(scenario)};
    for (const ExportTarget& target : targets) {
      outputs_.insert(target.path);
    }
    if (options_.update) {
      outputs_.insert(golden_path(scenario.file));
    }
    workers_.add(
        trial.label(), [&] { return judged(guarded([&] { return conduct(trial); })); }, deliver_);
  }

  void submit(Answer answer) { workers_.add_result(std::move(answer), deliver_); }

  void deliver(const Answer& answer) {
    const Origin origin = std::move(origins_.front());
    origins_.pop_front();
    std::string errors;
    for (const OutputFile& file : answer.files) {
      if (outputs_.contains(file.path)) {
        errors += refusal_of([&] { write_with_folder(file); }).value_or(Answer{}).errors;
      }
    }
    if (errors.empty()) {
      listener_(origin, answer);
      return;
    }
    const bool says_ok = options_.command == "test" && answer.status == Status::passed;
    listener_(origin, {.status = Status::bad_input,
                       .output = says_ok ? "" : answer.output,
                       .errors = answer.errors + errors,
                       .trace = answer.trace});
  }

  const Options& options_;
  const Listener& listener_;
  Images images_;
  Images base_images_;
  ExportPaths export_paths_;
  std::set<fs::path> outputs_;  // A worker has run the driver, so it does not get to choose.
  std::deque<Origin> origins_;  // of the answers still to come
  TaskQueue<Answer>::Deliver deliver_ = [this](const OrError<Answer>& result) {
    deliver(result.index() == 0 ? answer_for(std::get<0>(result)) : std::get<1>(result));
  };
  TaskQueue<Answer> workers_;
};

}  // namespace

void conduct_batch(const Options& options, const std::vector<ScenarioPath>& files,
                   const Listener& listener) {
  Batch batch(options, listener);
  for (const ScenarioPath& file : files) {
    batch.add(file);
  }
  batch.finish();
}

Status run_batch(const Options& options) {
  const std::vector<ScenarioPath> files = options.scenarios();
  BatchOutput output(options, files.size());
  conduct_batch(options, files,
                [&](const Origin& origin, const Answer& answer) { output.add(origin, answer); });
  return output.finish();
}

}  // namespace pmusim::cli
