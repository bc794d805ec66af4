#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace pmusim::mixes {

struct Processor {
  std::string profile;
  std::string core_type;                // of CPU 0; empty unless the processor is hybrid
  std::vector<std::string> core_types;  // all that it has
  bool has_pebs = false;
  bool has_collisions = false;  // its PEBS records do not say whose they are
  bool has_snapshots = false;
  bool has_arch_pebs = false;
};

// Every built-in profile, once for each of its core types.
std::vector<Processor> all_processors();

struct MixEvent {
  enum class Kind : std::uint8_t { plain, pebs, software };

  Kind kind = Kind::plain;
  std::string name;  // in perf's syntax, without PMU and modifiers
  std::string modifiers;
  std::string core_type;
  std::uint64_t period = 0;
  std::uint64_t frequency = 0;
  std::string sample;
  std::size_t leader = 0;  // its own index if it has none
  std::string binding;     // a leader's `cpu` or `task` key

  bool is_sampling() const { return period != 0 || frequency != 0; }
  bool samples_read() const { return sample.find("read") != std::string::npos; }
  bool is_clock() const { return name.ends_with("-clock"); }
};

struct MixStep {
  std::string action;
  std::optional<std::size_t> event;
  std::string text;
};

// A random but valid use of perf. Event n is called "En".
struct Mix {
  std::uint64_t seed = 0;
  Processor processor;
  std::vector<std::string> cpus;  // each one's core type
  std::uint64_t skid = 0;
  std::uint64_t max_sample_rate = 0;  // 0 for the kernel's own
  std::vector<MixEvent> events;
  std::vector<MixStep> steps;
};

// The same on every host and standard library.
Mix make_mix(const Processor& processor, std::uint64_t seed);

std::string scenario_text(const Mix& mix);

}  // namespace pmusim::mixes
