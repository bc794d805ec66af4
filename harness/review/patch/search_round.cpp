#include "harness/review/patch/search_round.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "harness/search/hunt/patch_triage.h"
#include "harness/search/recheck/wording.h"

namespace pmusim::review {
namespace {

constexpr std::uint64_t kMostSeeds = 24;
constexpr std::uint64_t kScenariosForASeed = 25;
// A scenario loses least when it is put on its own processor.
constexpr std::uint64_t kWeightOfOwnCpu = 4;

void sow(hunt::Fuzzer& fuzzer, const SearchInputs& inputs, const PlannedRound& round,
         hunt::Random& random) {
  std::vector<std::uint64_t> weights;
  weights.reserve(inputs.seeds.size());
  for (const Seed& seed : inputs.seeds) {
    weights.push_back(seed.weight *
                      (seed.scenario->cpu == inputs.cpus[round.cpu] ? kWeightOfOwnCpu : 1));
  }
  for (auto left = std::min<std::uint64_t>(
           {kMostSeeds, round.scenarios / kScenariosForASeed, weights.size()});
       left > 0; --left) {
    const std::size_t index = random.weighted(weights);
    weights[index] = 0;
    fuzzer.seed(inputs.seeds[index].scenario->run.document());
  }
}

Findings findings_of(const hunt::PatchTriage& triage, const HuntCounts& counts, KernelPair& kernels,
                     const std::string& cpu) {
  Findings findings{.failed_before = counts.unpatched_too};
  for (const Shrunk& shrunk : triage.blamed) {
    findings.add({.broke = {kernels.describe(shrunk, cpu, "")}});
  }
  for (const Shrunk& shrunk : triage.exposed) {
    findings.add({.exposed = {kernels.describe(shrunk, cpu, "")}});
  }
  for (const Shrunk& shrunk : triage.unverified) {
    findings.note_unverified(shrunk.violation);
  }
  for (const auto& [reason, runs] : counts.not_modelled) {
    findings.note_missing_service(recheck::unmodelled_in(reason));
  }
  return findings;
}

}  // namespace

RoundReport run_round(const SearchInputs& inputs, const PlannedRound& round,
                      const std::function<bool(bool has_blamed)>& goes_on,
                      const hunt::PhaseClock& clock) {
  const std::string& cpu = inputs.cpus[round.cpu];
  KernelPair kernels(inputs.images, hunt::kMostCpus,
                     [&] { return clock() > hunt::Phase::comparing; });
  const hunt::Catalog catalog({.kind = Node::Kind::scalar, .place = {"--cpu"}, .text = cpu},
                              inputs.images.after.event_lists);
  const hunt::PatchTargets targets(inputs.patch, kernels.driver.image().marks().size(),
                                   coverage::map_lines(kernels.driver));
  const hunt::TimedTestbed testbed{kernels.patched, clock};
  coverage::BlockRecorder recorder(kernels.driver);
  hunt::Random random(inputs.seed, round.number);
  hunt::RoundResult counts;
  hunt::Fuzzer fuzzer(catalog, targets, testbed, recorder, random, counts);
  hunt::PatchTriage triage(testbed, kernels.base, counts, kernels.unmasking());

  RoundReport report;
  fuzzer.blocks_on_base = [&](const Node& document, const Schedule& schedule) {
    std::vector<coverage::Block> blocks =
        kernels.base.run({one_line(document), {}, schedule}, true).blocks;
    report.evidence.ran_on_base.insert(blocks.begin(), blocks.end());
    std::erase_if(blocks, [](coverage::Block block) { return block >= coverage::kJumpTaken; });
    return blocks;
  };
  sow(fuzzer, inputs, round, random);
  std::vector<coverage::Block> checked;
  while (counts.scenarios < round.scenarios && goes_on(!triage.blamed.empty())) {
    const std::vector<hunt::Failure> failures = fuzzer.try_next();
    const std::vector<hunt::UnmodelledRun> unmodelled = fuzzer.take_unmodelled();
    // The checks have not seen the end of a run that stopped, so what it ran is no evidence.
    if (const std::vector<coverage::Block> ran = recorder.take_runs(); unmodelled.empty()) {
      std::vector<coverage::Block> both;
      std::ranges::set_union(checked, ran, std::back_inserter(both));
      checked = std::move(both);
    }
    for (const hunt::Failure& failure : failures) {
      triage.take(failure);
    }
    for (const hunt::UnmodelledRun& run : unmodelled) {
      triage.take(run);
    }
  }
  report.evidence.ran.insert(checked.begin(), checked.end());
  report.findings = findings_of(triage, counts, kernels, cpu);
  report.scenarios = counts.scenarios;
  report.schedules = counts.schedules;
  return report;
}

}  // namespace pmusim::review
