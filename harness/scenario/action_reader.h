#pragma once

#include <span>
#include <string_view>

#include "harness/scenario/references.h"
#include "harness/scenario/step.h"

// Reads the part of a step that says what it does.
namespace pmusim {

// Reads the value of one kind of step. Throws InputError.
struct ActionReader {
  std::string_view name;
  Step::Action (*read)(const Node& value, const References& references);
};

// One for each kind of step that holds no other steps.
std::span<const ActionReader> action_readers();

// Reads the value of an `expect` step. Throws InputError.
Step::Action read_expect(const Node& node, const References& references);

// The steps that test the hardware itself against its manuals.
Step::Action read_rdmsr(const Node& value, const References& references);
// Of an event, or of a counter's index.
Step::Action read_rdpmc(const Node& value, const References& references);
Step::Action read_apic(const Node& value, const References& references);
Step::Action read_poke(const Node& value, const References& references);

// Parses the detail of a `cpuid`, `apic` or `mem` subject.
void read_probed_place(step::Expect::Entry& entry);

}  // namespace pmusim
