#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "harness/records/event_facts.h"
#include "harness/records/records.h"
#include "harness/search/hunt/patch_targets.h"
#include "harness/search/hunt/test_case.h"

// Tells the fuzzer what a run did, so that it can keep the scenarios that did something new.
namespace pmusim::hunt {

// A hash of something that happened, coarse enough to happen again.
using Feature = std::uint64_t;

template <typename... Parts>
constexpr Feature feature_of(Parts... parts) {
  constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  Feature hash = 0;
  ((hash = (hash ^ (hash >> 29) ^ (static_cast<std::uint64_t>(parts) + 1)) * kGoldenRatio), ...);
  return hash;
}

// One of sixteen: counting or sampling, precise or not, and so on.
unsigned class_of(const record::EventFacts& facts);

// What one run has done: the driver's blocks, and the state of the events that each step and each
// NMI met. A copy can go with a checkpoint.
class Feedback final : public record::Sink {
 public:
  struct StepFacts {
    bool enters_driver = false;
    bool runs_change_outside_nmi = false;
    Closeness closeness = Closeness::far;
  };

  Feedback(coverage::BlockRecorder& recorder, const PatchTargets& patch)
      : recorder_(&recorder), patch_(&patch) {}

  void begin(const TestCase& test, std::span<const record::EventFacts> facts);
  void take(const record::Stamp& stamp, const record::Record& record) override;
  // Notes the blocks that have run since the last call, and says how close the closest is.
  Closeness take_blocks();

  std::optional<model::CounterId> counter_of(std::size_t event) const {
    return events_[event].counter;
  }

  std::vector<Feature> features;
  std::set<PatchTargets::Target> targets;  // those that ran after the boot
  std::vector<StepFacts> steps{1};         // by stage

 private:
  enum State : std::uint8_t { overflowed = 1, has_record = 2, throttled = 4, moved = 8 };

  struct EventState {
    unsigned event_class = 0;
    std::uint8_t state = 0;
    std::optional<model::CounterId> counter;
  };

  void on(const record::StepBegan& began);
  void on(const record::StepEnded& ended);
  void on(const record::Entered& entered);
  void on(const record::Left& left);
  void on(const record::Happened& happened);
  void on(const record::Sampled& sampled);
  void on(const record::Assigned& assigned);
  void on(const record::Withdrawn& withdrawn);
  void on(const record::Worked& worked);
  template <typename Other>
  void on(const Other& /*record*/) {}

  Feature state_of_all() const;

  coverage::BlockRecorder* recorder_;
  const PatchTargets* patch_;
  const TestCase* test_ = nullptr;
  std::vector<EventState> events_;
  std::vector<record::Entry> entries_;  // that are under way
  std::size_t stage_ = 0;
  bool has_booted_ = false;
  unsigned offline_ = 0;  // a bit for each CPU
  Feature step_ = 0;
  Feature state_at_step_ = 0;
  Feature path_ = 0;  // of this step through the changed functions
};

}  // namespace pmusim::hunt
