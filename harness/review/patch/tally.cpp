#include "harness/review/patch/tally.h"

namespace pmusim::review {
namespace {

void unite(Evidence& sum, const Evidence& more) {
  sum.ran.insert(more.ran.begin(), more.ran.end());
  sum.ran_on_base.insert(more.ran_on_base.begin(), more.ran_on_base.end());
}

std::vector<PatchFailure> reported(const std::vector<FoundFailure>& failures,
                                   const LineAccount& lines, std::size_t images) {
  std::vector<PatchFailure> all;
  for (const FoundFailure& found : failures) {
    std::vector<Evidence> own(images);
    own.at(found.is_resctrl ? 1 : 0) = {{found.blocks.begin(), found.blocks.end()},
                                        {found.base_blocks.begin(), found.base_blocks.end()}};
    all.push_back({{found.check, found.message, found.steps, found.scenario},
                   found.cause,
                   found.cpu,
                   found.origin,
                   lines.lines_run(own)});
  }
  return all;
}

}  // namespace

void Tally::add_evidence(const Evidence& more, const std::string& cpu, bool is_resctrl) {
  unite(evidence.at(is_resctrl ? 1 : 0), more);
  if (!is_resctrl) {
    unite(evidence_by_cpu[cpu], more);
  }
}

void Tally::write_to(PatchReview& review, const LineAccount& lines) const {
  review.broke = reported(findings.broke, lines, evidence.size());
  review.exposed = reported(findings.exposed, lines, evidence.size());
  review.fixed = findings.fixed;
  review.failed_before = findings.failed_before;
  review.untested.clear();
  for (const auto& [why, reason] : findings.gaps) {
    review.untested.push_back({{}, "", "", reason, why});
  }
  const std::vector<Untested> not_run = lines.untested(evidence);
  review.untested.insert(review.untested.end(), not_run.begin(), not_run.end());
  review.cpus.clear();
  for (const auto& [cpu, effort] : efforts) {
    review.cpus.emplace_back(effort).cpu = cpu;
  }
  review.verdict = verdict_of(review);
}

}  // namespace pmusim::review
