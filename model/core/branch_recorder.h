#pragma once

#include <array>
#include <cstdint>

#include "model/core/counter_bank.h"
#include "model/core/storage.h"

namespace pmusim::model {

inline constexpr std::uint64_t kTakenBranches = 0xc4;  // AMD's event, which BRS goes by
bool has_branch_sampling(const Profile& profile);      // BRS

// A CPU's last branch records: Intel's older and architectural ones, and AMD's LbrExtV2. Which it
// has, and how many, follows from the profile's storage registers, in which they are kept.
//
// It records lazily, so catch_up() must come before anything that reads or controls it.
class BranchRecorder {
 public:
  BranchRecorder() = default;
  BranchRecorder(const Profile& profile, const CoreType& type);

  bool is_on() const { return is_on_; }
  bool is_for_sampling() const { return style_ == Style::sampling; }  // by BRS, which fills them
  void start_work(const CounterBank& bank, Storage& storage);
  void catch_up(const CounterBank& bank, Storage& storage);
  // After anything that may have changed its controls.
  void follow_controls(const CounterBank& bank, const Storage& storage, bool is_frozen);
  void note_write(std::uint32_t address, Storage& storage) const;

  BranchTrail trail(const CounterBank& bank) const;
  // When the work will have taken so many made-up branches from now on, or kNever.
  Cycle cycle_after(const CounterBank& bank, std::uint64_t branches) const;
  // From, to and info, as a PEBS record holds them. The newest has an age of 0.
  std::array<std::uint64_t, 3> entry(const Storage& storage, unsigned age) const;

 private:
  enum class Style : std::uint8_t { none, ring, architectural, amd, sampling };

  unsigned depth(const Storage& storage) const;
  Pace pace_in(const Work& work) const {
    return {{.signal = signal_, .user = true, .kernel = true}, 0, work};
  }
  std::array<std::uint32_t, 3> addresses(unsigned position) const;
  std::array<std::uint64_t, 3> encoded(const Branch& branch) const;
  void put(Storage& storage, unsigned position, const std::array<std::uint64_t, 3>& words) const;
  void record(const Branch& branch, Ring ring, Storage& storage) const;

  Style style_ = Style::none;
  std::uint8_t depth_ = 0;
  bool has_info_ = false;
  bool is_on_ = false;
  bool is_call_stack_ = false;
  std::uint8_t rings_ = 0;  // bitmaps of what it records
  std::uint8_t kinds_ = 0;
  Signal signal_;
  std::uint64_t recorded_ = 0;  // the number of the next made-up branch
};

}  // namespace pmusim::model
