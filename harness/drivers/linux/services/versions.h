/*
 * This file and versions.c hold everything that differs between kernel versions. The other services
 * are written for the newest kernel. A test for a macro is preferred to one for a version, because
 * it also holds for a backport and for a tree between two releases.
 */
#ifndef PMUSIM_VERSIONS_H
#define PMUSIM_VERSIONS_H

#include <asm/cpufeatures.h>
#include <asm/msr-index.h>
#include <asm/perf_event.h>
#include <asm/processor.h>
#include <linux/bug.h>
#include <linux/hrtimer.h>
#include <linux/percpu-defs.h>
#include <linux/version.h>

#if __has_include(<linux/hrtimer_bases.h>)
#include <linux/hrtimer_bases.h>
#endif

#define BEFORE(major, minor) (LINUX_VERSION_CODE < KERNEL_VERSION(major, minor, 0))

/* An older kernel does not declare the functions that only a newer one calls. */
#if BEFORE(7, 3)
#pragma GCC diagnostic ignored "-Wmissing-declarations"
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#endif

/*
 * Starts a function without regard to the kernel's declaration of it. It is for those that are
 * inline in some kernels, or whose prototype has changed in ways that leave the registers the same.
 */
#define ANY_PROTOTYPE(type, name, ...)         \
  type any_##name(__VA_ARGS__) __asm__(#name); \
  type any_##name(__VA_ARGS__)

/* What a scenario's `needs` can ask for. */

#ifdef PEBS_DATACFG_CNTR
#define FEATURE_COUNTER_SNAPSHOTS " pebs-counter-snapshots"
#else
#define FEATURE_COUNTER_SNAPSHOTS ""
#endif

#ifdef ARCH_PERFMON_ACR_LEAF
#define FEATURE_AUTO_COUNTER_RELOAD " auto-counter-reload"
#else
#define FEATURE_AUTO_COUNTER_RELOAD ""
#endif

#ifdef ARCH_PEBS_EN
#define FEATURE_ARCH_PEBS " arch-pebs"
#else
#define FEATURE_ARCH_PEBS ""
#endif

#ifdef CONFIG_PERF_GUEST_MEDIATED_PMU
#define FEATURE_MEDIATED_PMU " mediated-pmu"
#define can_be_mediated(capability) ((capability).mediated)
#else
#define FEATURE_MEDIATED_PMU ""
#define can_be_mediated(capability) (not_modelled("a mediated PMU, which this kernel lacks"), 0)
#define perf_create_mediated_pmu() 0
#define perf_release_mediated_pmu() ((void)0)
#define perf_load_guest_context() ((void)0)
#define perf_put_guest_context() ((void)0)
#define perf_load_guest_lvtpc(entry) ((void)0)
#define perf_put_guest_lvtpc() ((void)0)
#endif

#ifndef CONFIG_X86_FRED
#define fred_exc_nmi exc_nmi
#endif

#define KERNEL_FEATURES \
  FEATURE_COUNTER_SNAPSHOTS FEATURE_AUTO_COUNTER_RELOAD FEATURE_ARCH_PEBS FEATURE_MEDIATED_PMU

/* Processor features that the kernel may have no bit for. */

#define UNKNOWN_CPU_FEATURE (NCAPINTS * 32)

#ifndef X86_FEATURE_AMD_LBR_PMC_FREEZE
#define X86_FEATURE_AMD_LBR_PMC_FREEZE UNKNOWN_CPU_FEATURE
#endif

#ifndef X86_FEATURE_ZEN1
#define X86_FEATURE_ZEN1 UNKNOWN_CPU_FEATURE
#endif

#ifndef X86_FEATURE_ZEN2
#define X86_FEATURE_ZEN2 UNKNOWN_CPU_FEATURE
#define X86_FEATURE_ZEN3 UNKNOWN_CPU_FEATURE
#define X86_FEATURE_ZEN4 UNKNOWN_CPU_FEATURE
#endif

#ifndef X86_FEATURE_ZEN5
#define X86_FEATURE_ZEN5 UNKNOWN_CPU_FEATURE
#endif

/* Data that has moved. */

#if BEFORE(6, 2) || defined(DEFINE_PER_CPU_CACHE_HOT)
#define PERCPU_TASK current_task
#define PERCPU_NUMBER cpu_number
#define PERCPU_PREEMPT_COUNT __preempt_count
#else
#define HAS_PCPU_HOT
#define PERCPU_TASK pcpu_hot.current_task
#define PERCPU_NUMBER pcpu_hot.cpu_number
#define PERCPU_PREEMPT_COUNT pcpu_hot.preempt_count
#endif

#if BEFORE(6, 2)
#define rotation_context_of(event) ((event)->ctx)
#else
#define rotation_context_of(event) ((event)->pmu_ctx)
#endif

/* An older kernel has the recursion contexts in swevent_htable, where they are checked too. */
#if BEFORE(6, 11)
#define is_in_software_event(task) false
#else
#define is_in_software_event(task) \
  memchr_inv((task)->perf_recursion, 0, sizeof((task)->perf_recursion))
#endif

#if BEFORE(6, 3)
#define init_vma_flags(vma, flags) ((vma)->vm_flags = (flags))
/* The argument is the offset of the head in its block, unless there is no head. */
#define block_of_kvfree(head, argument) \
  ((head) ? (void*)(head) - (unsigned long)(argument) : (argument))
#else
#define init_vma_flags(vma, flags) vm_flags_init(vma, flags)
#define block_of_kvfree(head, argument) (argument)
#endif

#ifdef HRTIMER_STATE_ENQUEUED
#define mark_timer_queued(timer, queued) ((timer)->state = (queued))
#else
#define mark_timer_queued(timer, queued) ((timer)->is_queued = (queued))
#endif

#if BEFORE(6, 18)
#define give_clock_to(base) ((base)->get_time = ktime_get)
#else
#define give_clock_to(base) ((void)(base))
#endif

/* Without it, WARN() passes its message to __warn_printk() instead. */
#ifdef HAVE_ARCH_BUG_FORMAT
#define format_of_bug(bug) ((const char*)offset_to_ptr(&(bug)->format_disp))
#else
#define format_of_bug(bug) "no message"
#endif

#if BEFORE(6, 16)
#define EARLY_PERF_HOTPLUG_STEP [CPUHP_PERF_PREPARE] = {perf_event_init_cpu, perf_event_exit_cpu}
#else
#define EARLY_PERF_HOTPLUG_STEP
#endif

void set_core_type(struct cpuinfo_x86* info, u32 leaf_1a);

/* All are counted over the whole machine. */
struct topology_ids {
  unsigned int cpu, core, l3, die, package;
};

void set_topology_ids(struct cpuinfo_x86* info, struct topology_ids ids);

#endif
