#pragma once

#include "harness/scenario/references.h"
#include "harness/scenario/step.h"

// The steps and expectations with which a scenario holds the hardware itself to its manuals.
namespace pmusim {

Step::Action read_rdmsr(const Node& value, const References& references);
// Of an event, or of a counter's index.
Step::Action read_rdpmc(const Node& value, const References& references);
Step::Action read_apic(const Node& value, const References& references);
Step::Action read_poke(const Node& value, const References& references);

// Parses the detail of a `cpuid`, `apic` or `mem` subject.
void read_probed_place(step::Expect::Entry& entry);

}  // namespace pmusim
