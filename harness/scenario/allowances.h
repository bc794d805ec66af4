#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/scenario/text.h"

// An allowance is a named exception to a check, for something that is so by design.
namespace pmusim {

enum class Allowance : std::uint8_t {
  snapshot_lag,
  throttled_lag,
  pebs_read_lag,
  skid,
  rmid_leftovers,
  period_changed,
  long_skid,
  period_floor,
  restart,
  pebs_armed,
  pebs_buffer_full,
  clock_skips,
  pmi_in_flight,
  throttled,
  unmapped_first,
  period_ceiling,
  reloaded,
  collision,
  no_ring,
  orphaned_metric,
  pinned_resched,
  cgroup_resched,
  pinned_error,
  refresh_limit,
  held_back,
  calls_overlap,
  shared_resched,
  keeps_core_type,
  enabled_unplugged,
  switch_instant,
  throttled_clock,
  leader_closed,
  reset_instant,
  software_race,
  metric_rounding,
  bandwidth_units,
  pebs_overwrites,
  reload_overwrites,
  read_then_write,
  first_edge,
  cycles_by_mask,
  no_count,
  skid_address,
  unlocked_state,
  ibs_lag,
  ibs_halts,
  ibs_stop,
  ibs_floor,
  ibs_filter,
  brs_early,
  nameless_mapping,
  empty_branches,
  raised_period,
  pebs_not_in_guest,
  trace_full,
  trace_sample,
};
inline constexpr std::size_t kAllowanceCount =
    static_cast<std::size_t>(Allowance::trace_sample) + 1;

struct AllowanceInfo {
  std::string_view name;
  std::string_view relaxes;  // the checks
  std::string_view accepts;
  std::string_view source;
};

std::span<const AllowanceInfo> all_allowances();  // in the order of Allowance

using AllowanceSet = std::bitset<kAllowanceCount>;
using AllowanceUses = std::array<std::uint64_t, kAllowanceCount>;

// `all` stands for every one. Throws InputError.
AllowanceSet allowances_named(std::span<const Text> names);
std::vector<std::string> names_of_allowances(const AllowanceSet& set);  // the other way round
void add_uses(AllowanceUses& sum, const AllowanceUses& more);

// What --strict switches off in every scenario that this process and its workers run.
AllowanceSet& strict_everywhere();

// The allowances of one run. Every relaxation of a check goes through apply().
class Allowances {
 public:
  explicit Allowances(const AllowanceSet& strict = {}) : strict_(strict) {}

  // Says whether it is in force, and if so counts the use. Ask only where it would matter.
  bool apply(Allowance allowance) const {
    const auto index = static_cast<std::size_t>(allowance);
    uses_[index] += strict_[index] ? 0 : 1;
    return !strict_[index];
  }
  const AllowanceUses& uses() const { return uses_; }

 private:
  AllowanceSet strict_;
  mutable AllowanceUses uses_{};
};

}  // namespace pmusim
