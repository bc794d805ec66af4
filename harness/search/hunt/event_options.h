#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "harness/search/hunt/test_case.h"

// The sample types and attributes that a hunt's events can have. None asks for a feature that the
// machine lacks.
namespace pmusim::hunt {

// A field of perf_event_attr, with a value that it may have.
struct Attribute {
  std::string_view name;
  std::uint64_t value = 1;
};

struct SampleType {
  std::string_view name;
  Attribute needs;
};

// Attributes for which perf_event_open() must give an error.
struct Flaw {
  enum class Needs : std::uint8_t { nothing, leader, core, pebs, metric, uncore, shared };

  std::array<Attribute, 3> attributes;  // an unused one has no name
  Needs needs = Needs::nothing;
  std::string_view returns = "EINVAL";

  bool fits(const TestEvent& event) const;
};

std::span<const SampleType> sample_types();  // all but `ip`
std::span<const SampleType> plain_sample_types();
std::span<const SampleType> rich_sample_types();
std::span<const Attribute> event_attributes();
std::span<const Attribute> record_attributes();  // those that add records or wake-ups
std::span<const Attribute> plain_attributes();   // those that need no step of their own
std::span<const Attribute> process_attributes();
std::span<const Attribute> side_band_attributes();
std::span<const Flaw> event_flaws();

void add_sample_type(TestEvent& event, const SampleType& type);
void add_attribute(TestEvent& event, const Attribute& attribute);

}  // namespace pmusim::hunt
