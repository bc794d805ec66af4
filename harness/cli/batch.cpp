#include "harness/cli/batch.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/cli/trial.h"
#include "harness/cli/workers.h"
#include "harness/support/files.h"

namespace pmusim::cli {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> scenario_files(const std::string& operand, bool searches_folders) {
  if (!searches_folders || !fs::is_directory(operand)) {
    return {operand};
  }
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(operand)) {
    if ((entry.path().extension() == ".yaml" || entry.path().extension() == ".yml") &&
        !entry.is_directory()) {
      files.push_back(entry.path());
    }
  }
  if (files.empty()) {
    throw InputError({operand}, "there is no .yaml file in this folder");
  }
  std::ranges::sort(files);
  return files;
}

class Batch {
 public:
  explicit Batch(const Options& options)
      : options_(options),
        images_(options),
        workers_(options.jobs, [this](const Answer& answer) { deliver(answer); }) {}

  void add_operand(const std::string& operand) {
    attempt([&] {
      for (const fs::path& file : scenario_files(operand, options_.command == "test")) {
        attempt([&] { add_file(file); });
      }
    });
  }

  Status finish() {
    workers_.finish();
    if (options_.trace && !trace_.empty()) {
      write_file(*options_.trace, trace_);
    }
    if (options_.command == "test" && !options_.json) {
      print({.output =
                 fmt::format("{} passed, {} failed, {} skipped\n", passed_, failed_, skipped_)});
    }
    return worst_;
  }

 private:
  // A bad file is one answer among the others.
  void attempt(const std::function<void()>& work) {
    Answer refusal = guarded([&] {
      work();
      return Answer{};
    });
    if (refusal.status != Status::passed) {
      workers_.submit(std::move(refusal));
    }
  }

  void add_file(const fs::path& path) {
    ScenarioFile file = load_scenario(path);
    const std::optional<unsigned> chosen = options_.case_number;
    if (chosen > file.cases.size()) {
      throw InputError({path.string()},
                       fmt::format("there is no case {}; it has {}", *chosen, file.cases.size()));
    }
    if (!chosen) {
      add_trial(std::move(file.scenario), std::nullopt, "");
    }
    const bool runs_cases = options_.command == "test" && !overrides_kernel(options_);
    for (unsigned number = 1; number <= file.cases.size(); ++number) {
      ScenarioCase& variant = file.cases[number - 1];
      if (runs_cases || chosen == number) {
        attempt([&] { add_trial(std::move(variant.scenario), number, variant.label); });
      }
    }
  }

  void add_trial(Scenario scenario, std::optional<unsigned> case_number,
                 const std::string& case_label) {
    const Setup setup(std::move(scenario));
    const Trial trial{options_, setup, images_.get(setup.scenario), case_number, case_label};
    workers_.submit(trial.label(), [&] { return conduct(trial); });
  }

  void deliver(const Answer& answer) {
    worst_ = std::max(worst_, answer.status);
    ++(answer.is_skipped ? skipped_ : answer.status == Status::passed ? passed_ : failed_);
    trace_ += answer.trace;
    // Every file of a batch meets the same build error.
    const bool is_repeated = !answer.errors.empty() && answer.errors == last_errors_;
    last_errors_ = answer.errors;
    if (!is_repeated) {
      print(answer);
    }
  }

  const Options& options_;
  Images images_;
  Workers workers_;
  Status worst_ = Status::passed;
  unsigned passed_ = 0;
  unsigned failed_ = 0;
  unsigned skipped_ = 0;
  std::string trace_;
  std::string last_errors_;
};

}  // namespace

Status run_batch(const Options& options) {
  Batch batch(options);
  for (const std::string& operand : options.operands) {
    batch.add_operand(operand);
  }
  return batch.finish();
}

}  // namespace pmusim::cli
