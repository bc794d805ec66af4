#include "harness/search/hunt/hunt.h"

#include <fmt/format.h>

#include <utility>

#include "harness/run/images.h"
#include "harness/search/coverage/coverage.h"
#include "harness/search/hunt/failure_files.h"
#include "harness/search/hunt/round_scheduler.h"
#include "harness/search/triage/fix_chooser.h"
#include "harness/support/hash.h"

namespace pmusim::hunt {
namespace {

std::optional<DriverFiles> unpatched_files(ImageRequest request) {
  if (std::exchange(request.patches, {}).empty()) {
    return std::nullopt;
  }
  return Images(request).get({}).files;
}

// A kernel of pmusim's own series is its own base, while a tree may hold any change.
bool is_stock_kernel(const ImageRequest& request) {
  std::error_code ignored;
  return request.patches.empty() &&
         !(request.kernel && std::filesystem::exists(*request.kernel, ignored));
}

Attributed attributed_in(const HuntTotals& totals) {
  Attributed sum{.not_tried = totals.look_alikes + totals.unverified.size()};
  for (const Finding& finding : totals.findings) {
    const std::optional<std::string> known = finding.known_as();
    (!known                        ? sum.unexplained
     : *known == causes::kAllFixes ? sum.all_fixes
                                   : sum.causes[*known]) += finding.times;
  }
  return sum;
}

HuntResult result_of(const HuntRequest& request, const DriverImage& image, const RoundSum& sum) {
  HuntResult result{sum.totals};
  for (const Finding& finding : result.findings) {
    if (finding.is_new()) {
      result.violations.push_back(finding.violation.value());
    }
  }
  // With few scenarios, a shard may rightly have none.
  const bool had_work = round_of(request.shard.index - 1, request.scenarios).scenarios > 0;
  if (const auto doubt = image.why_untested ? image.why_untested : sum.why_inconclusive(had_work)) {
    result.reason = *doubt;
  }
  result.verdict = result.has_new_finding() ? Verdict::fail
                   : result.reason          ? Verdict::inconclusive
                                            : Verdict::pass;
  const std::string settings =
      fmt::format("{} {} {} {}", request.seed, request.scenarios.value_or(0),
                  request.seconds.value_or(0), request.fails_fast);
  result.identity = Hash().add(image.files.hash).add(request.cpu.text).add(settings).hex();
  result.shard = request.shard;
  result.cpu = request.cpu.text;
  result.seed = request.seed;
  result.kernel = image.kernel;
  result.patches = image.patches;
  if (request.image.patches.empty()) {
    result.attributed = attributed_in(result);
  }
  result.notes = image.caveats;
  result.seconds = sum.seconds;
  result.interrupted = sum.was_interrupted;
  return result;
}

}  // namespace

HuntResult run_hunt(HuntRequest request) {
  causes::KnownFindings known(request.known);
  std::optional<FailureFiles> files;
  if (request.out) {
    files.emplace(*request.out);
  }
  Images images(request.image);
  const DriverImage& image = images.get({});
  if (image.why_untested) {
    request.scenarios = 0;
  }
  std::optional<DriverFiles> unpatched = unpatched_files(request.image);
  const auto started = std::chrono::steady_clock::now();
  RoundRunner rounds(request.cpu, request.image, image, std::move(unpatched), std::move(known));
  RoundSum sum = run_rounds(rounds, request, started, [&](const HuntTotals& so_far) {
    if (files) {
      files->keep_so_far(so_far);
    }
  });
  if (files) {
    files->publish(sum.totals);
  }
  if (is_stock_kernel(request.image)) {
    sum.totals.not_modelled.clear();
  }
  HuntResult result = result_of(request, image, sum);
  result.coverage =
      coverage::coverage_json(rounds.driver(), std::vector(sum.blocks.begin(), sum.blocks.end()));
  return result;
}

}  // namespace pmusim::hunt
