// `diagnose`: whether a scenario fails by a known finding, and if not, by what cause.
#include <fmt/format.h>

#include <algorithm>
#include <boost/json/value.hpp>
#include <utility>

#include "harness/cli/commands.h"
#include "harness/report/json_line.h"
#include "harness/report/prose.h"
#include "harness/report/run_report.h"
#include "harness/run/images.h"
#include "harness/run/runner.h"
#include "harness/scenario/scenario_reader.h"
#include "harness/search/shrink/shrink.h"
#include "harness/search/triage/known_findings.h"
#include "harness/support/strings.h"

namespace pmusim::cli {
namespace {

constexpr unsigned kMostDiagnosedCpus = 16;

struct Diagnosis {
  Outcome outcome;
  std::optional<causes::Cause> cause;
  std::optional<std::string> known;
};

class Diagnostician {
 public:
  Diagnostician(const Options& options, causes::KnownFindings known)
      : images_(options.image),
        unpatched_images_(without_patches(options.image)),
        known_(std::move(known)) {}

  struct Input {
    Node document;
    Scenario scenario;
    const DriverImage* unpatched = nullptr;
    const DriverImage* image = nullptr;
  };

  // Builds its images, which this process can no longer do once it has run a driver.
  Input prepare(const std::filesystem::path& file) {
    Input input{load_document(file)};
    const Scenario& scenario = input.scenario = Setup(read_scenario(input.document, file)).scenario;
    if (!scenario.uses_kernel() || scenario.cpu_count > kMostDiagnosedCpus) {
      throw InputError({file.string()},
                       fmt::format("diagnose takes only scenarios for Linux, with up to {} CPUs",
                                   kMostDiagnosedCpus));
    }
    Scenario stock = scenario;
    stock.patches.clear();
    input.unpatched = &unpatched_images_.get(stock);
    input.image = &images_.get(scenario);
    return input;
  }

  Diagnosis examine(const Input& input) {
    const Node& document = input.document;
    const std::filesystem::path& file = input.scenario.file;
    const Setup setup(input.scenario);
    Driver& driver = driver_for(input);
    Diagnosis diagnosis{run(setup, driver)};
    const Outcome& outcome = diagnosis.outcome;
    if (outcome.verdict != Verdict::fail) {
      return diagnosis;
    }
    name(diagnosis, {document, file, outcome.schedule}, driver);
    // What did not matter to the failure may be all that keeps it from being recognised.
    if (!diagnosis.known) {
      const std::span own(outcome.violations.data(), outcome.own_violations);
      const Shrunk shrunk =
          shrink({document, file, outcome.schedule, violation_to_keep(own)}, driver, platform_);
      name(diagnosis, {shrunk.document, file, shrunk.schedule}, driver);
    }
    return diagnosis;
  }

 private:
  static ImageRequest without_patches(ImageRequest request) {
    request.patches.clear();
    return request;
  }

  Driver& load(const DriverImage& image) {
    if (!driver_ || loaded_->files.elf != image.files.elf ||
        loaded_->files.anchor_sources != image.files.anchor_sources) {
      driver_.emplace(image.files);
    }
    loaded_ = &image;
    return *driver_;
  }

  // On a patched kernel a finding's scenario could fail by the patch's bug, and make that known.
  Driver& driver_for(const Input& input) {
    if (studied_ != input.unpatched->files.hash) {
      known_.study(load(*input.unpatched), platform_);
      studied_ = input.unpatched->files.hash;
    }
    return load(*input.image);
  }

  Outcome run(const Setup& setup, Driver& driver) {
    if (std::optional<std::string> need = unmet_need(setup.scenario, *loaded_, driver)) {
      return {Verdict::skip, std::move(*need)};
    }
    if (loaded_->why_untested) {
      return {Verdict::inconclusive, *loaded_->why_untested};
    }
    Simulation machine(setup, driver, platform_, false);
    Outcome outcome = Runner(setup, machine).run();
    std::ranges::copy(loaded_->caveats, std::back_inserter(outcome.caveats));
    return outcome;
  }

  void name(Diagnosis& diagnosis, const causes::Failure& failure, Driver& driver) {
    diagnosis.cause = causes::diagnose(failure, driver, platform_);
    diagnosis.known = diagnosis.cause ? known_.name_of(*diagnosis.cause) : std::nullopt;
  }

  Images images_;
  Images unpatched_images_;
  causes::KnownFindings known_;
  model::Platform platform_{kMostDiagnosedCpus};
  std::optional<Driver> driver_;
  const DriverImage* loaded_ = nullptr;
  std::string studied_;
};

std::string diagnosis_line(const std::string& file, const Diagnosis& diagnosis) {
  const Outcome& outcome = diagnosis.outcome;
  boost::json::object json{{"file", file},
                           {"verdict", verdict_name(outcome.verdict)},
                           {"known", nullptr},
                           {"diagnosis", nullptr}};
  if (diagnosis.known) {
    json["known"] = *diagnosis.known;
  }
  if (diagnosis.cause) {
    json["diagnosis"] = causes::cause_json(*diagnosis.cause);
  }
  if (!outcome.reason.empty()) {
    json["reason"] = outcome.reason;
  }
  if (!outcome.caveats.empty()) {
    json["notes"] = boost::json::array(outcome.caveats.begin(), outcome.caveats.end());
  }
  return json_line(json);
}

std::string diagnosis_text(const std::string& file, const Diagnosis& diagnosis) {
  const std::string word = diagnosis.known   ? "KNOWN"
                           : diagnosis.cause ? "NEW"
                                             : upper_case(verdict_name(diagnosis.outcome.verdict));
  const std::string detail = diagnosis.known.value_or(
      diagnosis.cause ? diagnosis.cause->description() : diagnosis.outcome.reason);
  std::string text = fmt::format("{:<5} {}\n{}", word, printable(file),
                                 detail.empty() ? "" : wrapped("      ", printable(detail), 6));
  for (const std::string& caveat : diagnosis.outcome.caveats) {
    text += wrapped("      note: ", caveat, 6);
  }
  return text;
}

Status perform_diagnose(const Options& options) {
  const std::vector<std::string> folders = options.texts("known");
  Diagnostician diagnostician(options, causes::KnownFindings({folders.begin(), folders.end()}));
  std::vector<OrError<Diagnostician::Input>> inputs;
  for (const ScenarioPath& file : options.scenarios()) {
    const std::optional<CaughtError> error =
        file.error ? file.error
                   : error_from([&] { inputs.emplace_back(diagnostician.prepare(file.path)); });
    if (error) {
      inputs.emplace_back(*error);
    }
  }
  Status worst = Status::passed;
  for (const auto& prepared : inputs) {
    std::string output;
    const std::optional<CaughtError> error = error_from([&] {
      const Diagnostician::Input input = value_or_raise(prepared);
      const Diagnosis diagnosis = diagnostician.examine(input);
      output = (options.json ? diagnosis_line : diagnosis_text)(input.scenario.file, diagnosis);
      worst =
          std::max(worst, diagnosis.known ? Status::passed : status_of(diagnosis.outcome.verdict));
    });
    if (error) {
      print_errors(error->line());
      worst = std::max(worst, status_of(*error));
    }
    print_output(output);
  }
  return worst;
}

}  // namespace

CommandInfo describe_diagnose() {
  std::vector<OptionInfo> options = driver_options_and(
      {{"known", "DIR", "count the failures of the scenarios there as known; repeatable", true}});
  std::erase_if(options, [](const OptionInfo& option) { return option.name == "cflag"; });
  return {"diagnose", "PATH...", "Tell failures that are known findings from new ones", options,
          perform_diagnose};
}

}  // namespace pmusim::cli
