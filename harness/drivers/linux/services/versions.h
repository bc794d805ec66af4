/* Everything that differs between kernel versions. */
#ifndef PMUSIM_VERSIONS_H
#define PMUSIM_VERSIONS_H

#include <asm/perf_event.h>
#include <asm/processor.h>
#include <linux/version.h>

#ifdef PEBS_DATACFG_CNTR
#define FEATURE_COUNTER_SNAPSHOTS " pebs-counter-snapshots"
#else
#define FEATURE_COUNTER_SNAPSHOTS ""
#endif

static inline void set_core_type(struct cpuinfo_x86* info, u32 leaf_1a) {
  info->topo.hw_cpu_type = leaf_1a;
  info->topo.cpu_type = leaf_1a >> 24 == 0x40   ? TOPO_CPU_TYPE_PERFORMANCE
                        : leaf_1a >> 24 == 0x20 ? TOPO_CPU_TYPE_EFFICIENCY
                                                : TOPO_CPU_TYPE_UNKNOWN;
}

static inline void set_topology_ids(struct cpuinfo_x86* info, unsigned int cpu, unsigned int core,
                                    unsigned int l3) {
  info->topo.apicid = cpu;
  info->topo.core_id = core;
  info->topo.logical_core_id = core;
  info->topo.l2c_id = core;
  info->topo.llc_id = l3;
}

#endif
