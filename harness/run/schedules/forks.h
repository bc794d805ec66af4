#pragma once

#include <cstdint>
#include <optional>
#include <unordered_set>
#include <vector>

#include "harness/machine/scout.h"
#include "harness/run/simulation.h"

namespace pmusim {

// One way to depart from a schedule: by placing one more `anywhere`, or by one more handover.
struct Fork {
  std::size_t stage = 0;
  std::optional<unsigned> anywhere;  // else it is a handover
  Handover at;                       // of an injection, only the point
  bool is_preemption = false;        // choosing which lane starts is none

  // Of a handover: the instruction ahead and the one behind, or 0 where the order always matters.
  Address site = 0;
  Address previous_site = 0;

  // Of an injection that would do nothing there, and is not met again: its ForkFinder::notes().
  std::optional<std::size_t> idle_notes;
};

// The instructions that have touched a word which another lane touched too, one of them to store.
using Conflicts = std::unordered_set<Address>;

// Gathers the forks of one run that lie after its own last one, so that no schedule is met twice.
class ForkFinder final : public Scout {
 public:
  ForkFinder(const Simulation& machine, const Setup& setup, const SearchBounds& bounds);

  void begin(const Schedule& schedule, const Fork* last);
  std::vector<Fork> forks() const;  // in order of time, and within the bound on hits
  std::span<const std::string_view> notes(std::size_t index) const { return notes_[index]; }
  void learn(Conflicts& conflicts);

  void could_inject(unsigned anywhere, std::uint64_t point, std::uint64_t instruction) override;
  void would_be_idle(std::span<const std::string_view> notes) override;
  void injected(unsigned anywhere) override;
  bool follows_lanes() const override { return bounds_.preemptions.has_value(); }
  void could_hand_over(const LanePoint& point) override;
  void handed_over(std::size_t handovers_so_far) override;

 private:
  struct Touch {
    Address word;
    Address site;
    unsigned cpu;
    bool is_store;
  };

  const Simulation& machine_;
  SearchBounds bounds_;
  std::optional<Fork> last_;
  std::size_t handovers_ = 0;
  bool is_past_last_ = false;
  bool was_just_handed_over_ = false;
  std::vector<Fork> forks_;
  std::vector<std::vector<std::uint64_t>> instructions_;  // by `anywhere` and point
  std::vector<Address> previous_sites_;                   // by CPU
  std::vector<Touch> touches_;
  std::vector<std::vector<std::string_view>> notes_;
  bool has_new_fork_ = false;
  bool has_met_a_point_again_ = false;
};

}  // namespace pmusim
