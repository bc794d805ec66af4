#include "harness/search/triage/file_diagnoser.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "harness/scenario/scenario_reader.h"
#include "harness/search/recheck/wording.h"
#include "harness/search/triage/describe.h"

namespace pmusim::causes {
namespace {

constexpr std::size_t kMostFixesForAFailure = 6;

ImageRequest without_patches(ImageRequest request) {
  request.patches.clear();
  return request;
}

}  // namespace

FileDiagnoser::FileDiagnoser(const ImageRequest& request, KnownFindings known)
    : request_(request),
      images_(request),
      unpatched_images_(without_patches(request)),
      known_(std::move(known)) {}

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

  ImageRequest kernel = request_;
  if (!kernel.kernel && scenario.kernel) {
    kernel.kernel = scenario.kernel->text;
  }
  kernel.patches = input.image->patches;
  kernel.with_fixes = request_.with_fixes || scenario.with_fixes;
  input.kernel = std::ranges::find_if(kernels_,
                                      [&](const ImageRequest& other) {
                                        return other.kernel == kernel.kernel &&
                                               other.patches == kernel.patches &&
                                               other.with_fixes == kernel.with_fixes;
                                      }) -
                 kernels_.begin();
  if (input.kernel == kernels_.size()) {
    kernels_.push_back(std::move(kernel));
  }
  return input;
}

Testbed FileDiagnoser::load(const DriverImage& image) {
  if (!platform_) {
    fixed_kernels_.emplace(FixedKernels::Settings{kernels_, known_.users_fixes(), kMostCpus});
    platform_.emplace(kMostCpus);
  }
  if (!driver_ || driver_->files().elf != image.files.elf ||
      driver_->files().anchor_sources != image.files.anchor_sources) {
    driver_.emplace(image.files);
  }
  return {*driver_, *platform_};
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

Attributor FileDiagnoser::attributor_for(const Input& input) {
  const Testbed testbed = load(*input.unpatched);
  Attributor::Settings settings{.budget = {2 * kMostFixesForAFailure, kMostFixesForAFailure}};
  if (input.scenario.driver.text != "resctrl") {  // the fixes are for perf
    settings.try_remedy = fixed_kernels_.value().trials_on(input.kernel);
  }
  if (kernels_[input.kernel].with_fixes) {
    settings.left_out_fixes = input.unpatched->left_out_fixes;
  }
  return {known_, testbed, std::move(settings)};
}

Cause FileDiagnoser::shrunk_description(const Input& input, const recheck::Failure& failure) {
  const Testbed testbed = load(*input.image);
  const recheck::Run& run = failure.run;
  const Shrunk shrunk =
      shrink({run.document(), run.file, run.schedule, failure.violation}, testbed);
  return describe(recheck::failure_in(shrunk), testbed.driver.debug_info());
}

// A fix can hide a patch's own bug, so the kernel without the patches must have the failure too.
std::optional<std::string> FileDiagnoser::known_without_patches(const Input& input,
                                                                const recheck::Failure& failure) {
  const recheck::Query query{make_portable(failure.run, load(*input.image)),
                             recheck::wording_of(failure.violation)};
  std::vector<recheck::Failure> failures;
  try {
    failures = failures_near(query.portable, load(*input.unpatched));
  } catch (const InputError&) {
    return std::nullopt;  // only the patches make the scenario valid
  }
  const auto same = std::ranges::find_if(failures, [&](const recheck::Failure& each) {
    return each.violation.check == failure.violation.check;
  });
  if (same == failures.end()) {
    return std::nullopt;
  }
  Attributor attributor = attributor_for(input);
  const Attribution old = attributor.attribute(*same);
  return old.cure && attributor.survives_with_patches(*old.cure, query) ? std::nullopt : old.known;
}

Diagnosis FileDiagnoser::examine(const Input& input) {
  const Testbed testbed = load(*input.image);
  Diagnosis diagnosis{run(input, testbed)};
  const Outcome& outcome = diagnosis.outcome;
  if (outcome.verdict != Verdict::fail) {
    return diagnosis;
  }
  const recheck::Failure failure{
      {one_line(input.document), input.scenario.file, outcome.schedule},
      violation_to_keep(std::span(outcome.violations.data(), outcome.own_violations))};
  if (!input.image->patches.empty()) {
    diagnosis.cause = shrunk_description(input, failure);
    diagnosis.known = known_without_patches(input, failure);
    return diagnosis;
  }
  const Attribution attribution = attributor_for(input).attribute(failure);
  diagnosis.known = attribution.known;
  diagnosis.cause =
      describe(attribution.shrunk ? recheck::failure_in(*attribution.shrunk) : failure,
               load(*input.image).driver.debug_info());
  return diagnosis;
}

}  // namespace pmusim::causes
