#include "harness/search/triage/file_diagnoser.h"

#include <fmt/format.h>

#include <utility>

#include "harness/scenario/scenario_reader.h"
#include "harness/search/shrink/shrink.h"

namespace pmusim::causes {
namespace {

ImageRequest without_patches(ImageRequest request) {
  request.patches.clear();
  return request;
}

}  // namespace

FileDiagnoser::FileDiagnoser(const ImageRequest& request, KnownFindings known)
    : images_(request), unpatched_images_(without_patches(request)), known_(std::move(known)) {}

FileDiagnoser::Input FileDiagnoser::prepare(const std::filesystem::path& file) {
  Input input{load_document(file)};
  const Scenario& scenario = input.scenario = Setup(read_scenario(input.document, file)).scenario;
  if (!scenario.uses_kernel() || scenario.cpu_count > kMostCpus) {
    throw InputError(
        {file.string()},
        fmt::format("diagnose takes only scenarios for Linux, with up to {} CPUs", kMostCpus));
  }
  Scenario stock = scenario;
  stock.patches.clear();
  input.unpatched = &unpatched_images_.get(stock);
  input.image = &images_.get(scenario);
  return input;
}

Testbed FileDiagnoser::load(const DriverImage& image) {
  if (!driver_ || driver_->files().elf != image.files.elf ||
      driver_->files().anchor_sources != image.files.anchor_sources) {
    driver_.emplace(image.files);
  }
  return {*driver_, platform_};
}

Outcome FileDiagnoser::run(const Input& input, const Testbed& testbed) {
  const DriverImage& image = *input.image;
  if (std::optional<std::string> need = unmet_need(input.scenario, image, testbed.driver)) {
    return {Verdict::skip, std::move(*need)};
  }
  if (image.why_untested) {
    return {Verdict::inconclusive, *image.why_untested};
  }
  Outcome outcome = Runner(input.document, input.scenario.file, testbed).run();
  outcome.caveats.insert(outcome.caveats.end(), image.caveats.begin(), image.caveats.end());
  return outcome;
}

Diagnosis FileDiagnoser::examine(const Input& input) {
  // On a patched kernel a finding's scenario could fail by the patch's bug, and make that known.
  if (studied_ != input.unpatched->files.hash) {
    known_.study(load(*input.unpatched));
    studied_ = input.unpatched->files.hash;
  }
  const Testbed testbed = load(*input.image);
  Diagnosis diagnosis{run(input, testbed)};
  const Outcome& outcome = diagnosis.outcome;
  if (outcome.verdict != Verdict::fail) {
    return diagnosis;
  }
  const std::filesystem::path& file = input.scenario.file;
  const auto find_cause = [&](const Node& document, const Schedule& schedule) {
    diagnosis.cause = diagnose({document, file, schedule}, testbed);
    diagnosis.known = diagnosis.cause ? known_.name_of(*diagnosis.cause) : std::nullopt;
  };
  find_cause(input.document, outcome.schedule);
  // Steps that do not matter to the failure may keep it from being recognised.
  if (!diagnosis.known) {
    const std::span own(outcome.violations.data(), outcome.own_violations);
    const Shrunk shrunk =
        shrink({input.document, file, outcome.schedule, violation_to_keep(own)}, testbed);
    find_cause(shrunk.document, shrunk.schedule);
  }
  return diagnosis;
}

}  // namespace pmusim::causes
