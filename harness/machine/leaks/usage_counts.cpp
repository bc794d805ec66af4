#include "harness/machine/leaks/usage_counts.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>

namespace pmusim {
namespace {

struct Table {
  std::string_view file;
  bool is_per_cpu;
  std::vector<std::string_view> paths;
};

// A kernel need not have them all.
const std::array kTables = {
    Table{"arch/x86/kernel/cpu/perfctr-watchdog.c",
          false,
          {"perfctr_nmi_owner", "evntsel_nmi_owner"}},
    Table{"arch/x86/events/core.c",
          false,
          {"active_events", "pmc_refcount", "x86_pmu.lbr_exclusive"}},
    Table{"arch/x86/events/core.c",
          true,
          {"cpu_hw_events.n_events", "cpu_hw_events.active_mask", "cpu_hw_events.n_excl",
           "cpu_hw_events.n_pair", "cpu_hw_events.n_metric", "cpu_hw_events.n_late_setup",
           "cpu_hw_events.n_pebs", "cpu_hw_events.n_large_pebs", "cpu_hw_events.lbr_users",
           "cpu_hw_events.lbr_pebs_users", "cpu_hw_events.txn_flags", "cpu_hw_events.pebs_enabled",
           "cpu_hw_events.brs_active", "guest_lvtpc_loaded"}},
    Table{"kernel/events/core.c",
          false,
          {"perf_sched_count", "perf_swevent_enabled", "global_ctx_data_ref", "nr_freq_events",
           "nr_mmap_events", "nr_build_id_events", "nr_comm_events", "nr_namespaces_events",
           "nr_task_events", "nr_switch_events", "nr_ksymbol_events", "nr_bpf_events",
           "nr_cgroup_events", "nr_text_poke_events", "nr_include_guest_events",
           "nr_mediated_pmu_vms"}},
    Table{"kernel/events/core.c",
          true,
          {"perf_sched_cb_usages", "nop_txn_flags", "guest_ctx_loaded",
           "swevent_htable.hlist_refcount", "swevent_htable.recursion",
           "perf_cpu_context.ctx.nr_events", "perf_cpu_context.ctx.nr_user",
           "perf_cpu_context.ctx.nr_stat", "perf_cpu_context.ctx.nr_freq",
           "perf_cpu_context.ctx.nr_cgroups", "perf_cpu_context.ctx.pin_count"}},
    Table{"kernel/events/callchain.c", false, {"nr_callchain_events"}},
    Table{"kernel/events/callchain.c", true, {"callchain_recursion"}},
    Table{"kernel/events/hw_breakpoint.c", false, {"cpu_pinned", "tsk_pinned_all"}},
    Table{"kernel/events/hw_breakpoint.c", true, {"bp_cpuinfo"}},
};

}  // namespace

void UsageCounts::locate(Driver& driver, unsigned cpus) {
  counts_.clear();
  for (const auto& [file, is_per_cpu, paths] : kTables) {
    for (const std::string_view path : paths) {
      const std::optional<Address> variable = driver.image().symbol(path.substr(0, path.find('.')));
      const std::optional<symbols::Field> field = driver.debug_info().field(file, path);
      for (unsigned cpu = 0; variable && field && cpu < (is_per_cpu ? cpus : 1); ++cpu) {
        counts_.push_back({path, is_per_cpu ? std::optional(cpu) : std::nullopt,
                           *variable + field->offset + (is_per_cpu ? driver.percpu_offset(cpu) : 0),
                           field->size});
      }
    }
  }
  unreturned_ = driver.image().symbol("pmusim_unreturned").value_or(0);
}

std::optional<std::string> UsageCounts::first_leak(Driver& driver) const {
  for (const auto& [name, cpu, address, size] : counts_) {
    for (std::uint64_t offset = 0; offset < size; offset += sizeof(std::int32_t)) {
      std::int32_t word = 0;
      driver.read(address + offset, &word, std::min<std::uint64_t>(sizeof(word), size - offset));
      if (word != 0) {
        return fmt::format("{}{} is {} after the last event has been freed", name,
                           cpu ? fmt::format(" of CPU {}", *cpu) : "", word);
      }
    }
  }
  if (const Address what = driver.ask(0, unreturned_)) {
    return driver.text_at(what) + " is not given back after the last event has been freed";
  }
  return std::nullopt;
}

}  // namespace pmusim
