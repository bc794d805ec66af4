#include "harness/scenario/allowances.h"

#include <algorithm>
#include <functional>

#include "harness/scenario/word_table.h"

namespace pmusim {
namespace {

constexpr auto kAllowances = std::to_array<AllowanceInfo>({
    {"snapshot-lag", "exact, sample-fields",
     "A member of a group with counter snapshots has its value as of the group's last PEBS "
     "record that holds it",
     "Linux commit e02e9b0374c3, which updates such a group from its records alone"},
    {"throttled-lag", "exact",
     "A read of a throttled PEBS event lacks its period under way and those of records not yet"
     " sampled",
     "Linux commit 9734e25fbf5a, which throttles without an update"},
    {"pebs-read-lag", "sample-fields",
     "A sample lacks the periods of PEBS records that the same drain has yet to apply, but "
     "never that of its event's last record, unless a loss leaves open which that is",
     "The comment in intel_pmu_save_and_restart_reload(): periods are added once for each "
     "drain"},
    {"skid", "sample-fields",
     "A late PMI, or a drain before it, samples the task that runs by then",
     "perf_event_open(2), on precise_ip and skid"},
    {"rmid-leftovers", "exact",
     "An occupancy includes lines that an RMID's last user left, up to the cache's size over "
     "the number of RMIDs",
     "Documentation of resctrl in Linux, on max_threshold_occupancy"},
    {"period-changed", "no-lost, sample-fields",
     "The period ioctl drops the period under way, and samples give the old period until one "
     "gives the new. A child that is forked during the call is held to no period",
     "perf_event_open(2), on PERF_EVENT_IOC_PERIOD"},
    {"long-skid", "no-lost, sample-fields",
     "Periods that pass before a counter is re-armed give one sample. In frequency mode the "
     "next sample's period leaves them out",
     "The comment in x86_perf_event_set_period() on skipping forward"},
    {"period-floor", "no-lost, no-phantom, sample-rate",
     "A counter is armed for a floor of at most 128 where less of its period is left. A handler "
     "that comes within the floor may sample that period. If the floor has armed PEBS, the next "
     "period begins at its end",
     "Errata HSW11 and BDM11, and the comments on limit_period in Linux"},
    {"restart", "no-lost",
     "No sample for a period that has run out unsignalled, within a floor or with PEBS armed, "
     "when its event restarts",
     "Intel SDM volume 3B, on PEBS: an overflow only arms it"},
    {"pebs-armed", "no-lost",
     "No record for a PEBS period that has ended, until the next occurrence after that cycle",
     "Intel SDM volume 3B, on PEBS: an overflow only arms it"},
    {"pebs-buffer-full", "no-lost",
     "No samples for the periods that an event skips while its record does not fit",
     "Intel SDM volume 3B, on PEBS: an assist that does not fit is skipped"},
    {"clock-skips", "no-lost",
     "A clock has fewer samples than its count calls for, since no timer fires in some steps. "
     "`sample-rate` bounds it",
     "The description of hrtimer_forward() in Linux, which skips missed intervals"},
    {"pmi-in-flight", "no-lost",
     "No sample for an overflow whose event is stopped or restarted while its PMI is on the "
     "way",
     "The comments on NMI latency in arch/x86/events/amd/core.c"},
    {"throttled", "no-lost",
     "No sample for an overflow that is unserved when its group is throttled, or comes while "
     "it is being stopped",
     "perf_event_open(2), on PERF_RECORD_THROTTLE; Linux commit 9734e25fbf5a"},
    {"unmapped-first", "no-lost",
     "No samples once `close` has begun to unmap the ring, which nobody could read any more",
     "The comment in perf_mmap_close() on the unreachable buffer"},
    {"period-ceiling", "no-lost, sample-fields",
     "A period above 2^47, or above what an IBS sampler can hold, takes several overflows for one "
     "sample",
     "max_period in Linux, for counters of 48 bits and for IBS"},
    {"reloaded", "no-lost",
     "No sample for an overflow that a reload undoes before the handler has read the counter",
     "Linux commit ec980e4facef, which describes auto counter reload"},
    {"collision", "no-phantom",
     "One sample of a PEBS record after a collision was reported as its loss",
     "The comment on collisions in intel_pmu_drain_pebs_nhm()"},
    {"no-ring",
     "no-lost, no-phantom, sample-fields, branch-stack, record-format, wakeups, throttle, "
     "sample-rate, signals",
     "The samples of an event are not checked if it has no ring, or shares one through "
     "SET_OUTPUT",
     "perf_event_open(2), on PERF_EVENT_IOC_SET_OUTPUT"},
    {"orphaned-metric", "no-stuck", "A topdown metric whose leader is closed stops for good",
     "The comments on PERF_EV_CAP_SIBLING in kernel/events/core.c"},
    {"pinned-resched", "time-exact",
     "The time_enabled of a task's events stands still while they make way for a pinned event "
     "of the CPU",
     "The comments in ctx_resched() on the order of priorities"},
    {"cgroup-resched", "time-exact",
     "The time_enabled of a CPU's events stands still while it changes from one cgroup's events to "
     "another's",
     "The comments in perf_cgroup_switch() and ctx_sched_out()"},
    {"pinned-error", "no-stuck, side-band, time-exact",
     "A pinned group that does not fit may stand still, and get no records, until it is disabled",
     "perf_event_open(2), on pinned"},
    {"refresh-limit", "no-stuck, time-exact",
     "After REFRESH an event may stand still until it is disabled. The first time, a plain "
     "counter must first overflow that often, and until then only its time inside calls may be "
     "lost",
     "perf_event_open(2), on PERF_EVENT_IOC_REFRESH"},
    {"held-back", "no-stuck, time-exact",
     "An enabled member whose leader is closed while it is off the PMU, or being disabled, starts "
     "whenever the kernel next schedules",
     "The comment in perf_group_detach() on upgrading siblings"},
    {"calls-overlap", "no-stuck, time-exact",
     "An event may be on or off after calls on two CPUs have switched it, or changed its "
     "group, at once. So may one that is opened or copied during an exec, if an exec is to enable "
     "it",
     "POSIX gives calls that overlap no order"},
    {"shared-resched", "no-stuck",
     "An uncore counter misses one CPU's work while another CPU is in driver code",
     "The description of pmu_disable in include/linux/perf_event.h"},
    {"keeps-core-type", "exact, time-exact",
     "A task's software event stays with the core type of a hardware member that has left its "
     "group",
     "The comments in perf_event_open() on groups that move to a hardware PMU"},
    {"enabled-unplugged", "time-exact",
     "The time_enabled of an event may start when it is enabled after its CPU has been offline",
     "perf_event_open(2), on time_enabled"},
    {"switch-instant", "exact, time-exact",
     "A clock, a free-running event or a time starts and stops at any instant within the driver "
     "code that does it",
     "perf_event_open(2) names no instant within a call"},
    {"throttled-clock", "exact",
     "A clock or a free-running event stands still from the interrupt that throttles it to the one "
     "that restarts it",
     "Linux commit 9734e25fbf5a, which stops a throttled group"},
    {"leader-closed", "time-exact",
     "Any times from a read during which its group's leader is closed",
     "POSIX gives calls that overlap no order"},
    {"reset-instant", "exact",
     "A reset clears the count up to any reading of the counter or snapshot within the call. The "
     "count of a child that is exiting may be cleared or not",
     "perf_event_open(2) names no instant within a call"},
    {"software-race", "exact, no-lost",
     "A software occurrence may count or not if its event is switched, multiplexed or "
     "throttled while the kernel reports it",
     "perf_event_open(2) names no instant within a call"},
    {"metric-rounding", "exact, sample-fields",
     "A topdown metric is out by two 255ths of the slots, two slots for each start, and one "
     "255th more for each reload after the second. Its value in a sample is checked only as a "
     "count",
     "Intel SDM volume 3B, on PERF_METRICS: each share has 8 bits"},
    {"bandwidth-units", "exact",
     "Memory bandwidth and occupancy lack, or gain, parts of the hardware's unit",
     "Intel SDM volume 3B, on the upscaling factor of IA32_QM_CTR"},
    {"pebs-overwrites", "exact, sample-fields",
     "A count lacks what a PEBS reload overwrote past the overflow",
     "Intel SDM volume 3B, on PEBS: the assist loads the reset value"},
    {"reload-overwrites", "exact, sample-fields",
     "A count lacks what auto counter reload overwrote before it was read",
     "Linux commit ec980e4facef, which describes auto counter reload"},
    {"read-then-write", "exact, sample-fields",
     "A count lacks what came between the driver's read of a running counter and its write, if"
     " they are at most 100 memory accesses apart",
     "Intel SDM volume 3B and AMD APM volume 2: no instruction exchanges a counter"},
    {"first-edge", "no-stuck", "An edge event counts one occurrence less in a piece of work",
     "Intel SDM volume 3B, on edge detection, which depends on the cycle before"},
    {"cycles-by-mask", "exact",
     "Cycles are counted as an event that stays below an inverted count mask",
     "The comments in intel_pebs_aliases_snb() and its like"},
    {"no-count", "exact", "A driver in C that only samples keeps no count",
     "docs/drivers.md, on events without a count"},
    {"skid-address", "no-disclosure",
     "Before Linux 7.3, a sample that excludes the kernel holds its addresses if the PMI came "
     "there",
     "Linux commit 6a8a75f32357, which brought such samples back on purpose"},
    {"unlocked-state", "no-race",
     "A plain read of an event's `state` meets its change on another CPU",
     "The comments in perf_event_read() and perf_install_in_context(), which test it unlocked"},
    {"ibs-lag", "exact, sample-fields",
     "A read or a reset of a running IBS event leaves out the period that is under way",
     "The empty read method in arch/x86/events/amd/ibs.c, which updates at samples and stops"},
    {"ibs-halts", "exact, no-stuck",
     "An IBS sampler counts nothing from its sample until the NMI comes",
     "AMD APM volume 2, on IBS: counting resumes when software clears the valid bit"},
    {"ibs-stop", "exact, no-lost",
     "A stop of IBS may drop the period of a sample that is not served yet, and drops the last "
     "fetches below 16",
     "The comment on rollovers in perf_ibs_stop(); AMD APM volume 2, on IbsFetchCnt"},
    {"ibs-floor", "no-lost, no-stuck, sample-fields, sample-rate",
     "An IBS period is out by less than 144, and a restart with less than that left skips its "
     "sample",
     "min_period in arch/x86/events/amd/ibs.c; AMD APM volume 2, on the 4 low bits of the maximum"},
    {"ibs-filter", "no-lost",
     "No sample for an op or a fetch in a ring that the event excludes, or for a load that is no "
     "slower than `ldlat`",
     "perf-amd-ibs(1), on swfilt and ldlat"},
    {"brs-early", "no-lost",
     "No sample for an overflow after which BRS has not had its 16 branches, which the period "
     "includes",
     "amd_pmu_limit_period() in arch/x86/events/amd/core.c, and its comment"},
    {"nameless-mapping", "side-band",
     "An MMAP or CGROUP record does not give its path if the memory for that could not be had",
     "The name //enomem in perf_event_mmap_event(), which the perf tool knows, and in "
     "perf_event_cgroup()"},
    {"empty-branches", "branch-stack",
     "A branch stack of all branches in all modes ends in entries of zeros, for records not yet "
     "used",
     "The comment in intel_pmu_lbr_filter(), which passes such a stack on as it was read"},
    {"raised-period", "no-stuck, no-lost",
     "A driver in C samples at a longer period than was asked for, and has said so",
     "hwpmc(4), on kern.hwpmc.mincount"},
    {"pebs-not-in-guest", "no-stuck",
     "A precise event of the host counts nothing while a guest runs",
     "Linux commit 26a4f3c08de4, which turns PEBS off for a guest"},
    {"trace-full", "branch-trace, time-exact",
     "A trace has a gap, and its event may stop, once its buffer has filled while the PMI was on "
     "its way, or once a reader has left its AUX area nearly full",
     "perf_event_open(2), on PERF_AUX_FLAG_TRUNCATED"},
    {"trace-sample", "record-format",
     "A sample that BTS has made says kernel mode, although its address is a user's",
     "The comment in intel_pmu_drain_bts_buffer(), which makes one header for all the samples"},
});
static_assert(kAllowances.size() == kAllowanceCount);

}  // namespace

std::span<const AllowanceInfo> all_allowances() {
  return kAllowances;
}

AllowanceSet allowances_named(std::span<const Text> names) {
  AllowanceSet named;
  for (const Text& name : names) {
    if (name.text == "all") {
      named.set();
    } else {
      const std::string_view known = require_word(kAllowances, name, "allowance").name;
      named.set(find_word(kAllowances, known) - kAllowances.data());
    }
  }
  return named;
}

std::vector<std::string> names_of_allowances(const AllowanceSet& set) {
  std::vector<std::string> names;
  for (std::size_t index = 0; index < set.size(); ++index) {
    if (set[index]) {
      names.emplace_back(kAllowances[index].name);
    }
  }
  return set.all() ? std::vector<std::string>{"all"} : names;
}

void add_uses(AllowanceUses& sum, const AllowanceUses& more) {
  std::ranges::transform(sum, more, sum.begin(), std::plus());
}

AllowanceSet& strict_everywhere() {
  static AllowanceSet strict;
  return strict;
}

}  // namespace pmusim
