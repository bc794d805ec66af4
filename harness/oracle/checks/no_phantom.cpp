#include "harness/oracle/checks/no_phantom.h"

#include <fmt/format.h>

namespace pmusim::checks {

void NoPhantom::unmatched(Witness& witness, const record::Sampled& sample) {
  witness.report(
      {Check::no_phantom, sample.event,
       fmt::format("a sample of {} matches no {} that still lacks one", witness.name(sample.event),
                   witness.facts[sample.event].precise_level > 0 ? "PEBS record" : "overflow")});
}

void NoPhantom::on(Witness& witness, const record::Opened& opened) {
  const record::EventFacts& facts = witness.facts[opened.event];
  const bool is_bounded = facts.source == record::EventFacts::Source::software && facts.period != 0;
  // With the period in its samples, a software event samples every occurrence.
  software_[opened.event] = {.period = !is_bounded ? 0 : facts.samples_period ? 1 : facts.period};
}

void NoPhantom::on(Witness& /*witness*/, const record::PeriodChanged& change) {
  software_[change.event].period = std::min<std::uint64_t>(software_[change.event].period, 1);
}

void NoPhantom::on(Witness& /*witness*/, const record::Sampled& sample) {
  ++software_[sample.event].samples;
}

void NoPhantom::on(Witness& witness, const record::Settled& settled) {
  const Tally& tally = software_[settled.event];
  const std::uint64_t most = settled.most_occurrences;
  if (tally.period != 0 && tally.samples > most / tally.period) {
    witness.report({Check::no_phantom, settled.event,
                    fmt::format("{} has {} samples of only {} occurrences",
                                witness.name(settled.event), tally.samples, most)});
  }
}

}  // namespace pmusim::checks
