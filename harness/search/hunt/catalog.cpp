#include "harness/search/hunt/catalog.h"

#include <fmt/format.h>
#include <linux/perf_event.h>

#include <algorithm>
#include <array>

#include "harness/machine/events/vendor_events.h"
#include "harness/scenario/profile/profile_loader.h"
#include "harness/support/strings.h"
#include "model/core/bits.h"
#include "model/core/branch_recorder.h"
#include "model/intel/uncore_layout.h"

namespace pmusim::hunt {
namespace {

using SourceKind = Source::Kind;

std::vector<Source> common_sources(const model::Profile& profile, bool has_pebs) {
  std::vector<Source> sources;
  for (const unsigned generic :
       {PERF_COUNT_HW_BRANCH_INSTRUCTIONS, PERF_COUNT_HW_BRANCH_MISSES, PERF_COUNT_HW_CACHE_MISSES,
        PERF_COUNT_HW_INSTRUCTIONS, PERF_COUNT_HW_CPU_CYCLES, PERF_COUNT_HW_REF_CPU_CYCLES}) {
    if (const auto encoding = profile.generic_events[generic]) {
      const bool is_cycles = generic == PERF_COUNT_HW_CPU_CYCLES ||  //
                             generic == PERF_COUNT_HW_REF_CPU_CYCLES;
      const bool is_retired = !is_cycles && generic != PERF_COUNT_HW_CACHE_MISSES;
      sources.push_back({.name = std::string(model::kGenericEventNames[generic]),
                         .can_be_precise = has_pebs && is_retired,
                         .counts_driver_code = is_cycles || generic == PERF_COUNT_HW_INSTRUCTIONS});
    }
  }
  if (has_pebs) {
    // Retired loads and stores.
    sources.push_back({.name = "r81d0", .can_be_precise = true});
    sources.push_back({.name = "r82d0", .can_be_precise = true});
  }
  return sources;
}

std::vector<Source> generic_sources(const model::Profile& profile) {
  std::vector<Source> sources;
  for (const unsigned generic :
       {PERF_COUNT_HW_CACHE_REFERENCES, PERF_COUNT_HW_BUS_CYCLES,
        PERF_COUNT_HW_STALLED_CYCLES_FRONTEND, PERF_COUNT_HW_STALLED_CYCLES_BACKEND}) {
    if (profile.generic_events[generic]) {
      sources.push_back({.name = std::string(model::kGenericEventNames[generic]),
                         .counts_driver_code = generic == PERF_COUNT_HW_BUS_CYCLES});
    }
  }
  // Those that most processors have.
  for (const char* name : {"L1-dcache-loads", "L1-icache-load-misses", "dTLB-load-misses",
                           "iTLB-load-misses", "branch-loads", "branch-load-misses"}) {
    sources.push_back({.name = name});
  }
  if (profile.vendor == model::Vendor::intel) {
    // These need an off-core response register.
    for (const char* name : {"LLC-loads", "LLC-load-misses", "LLC-stores"}) {
      sources.push_back({.name = name});
    }
  }
  return sources;
}

std::vector<Source> topdown_sources(unsigned metrics) {
  constexpr auto kMetrics = std::to_array({"retiring", "bad-spec", "fe-bound", "be-bound",
                                           "heavy-ops", "br-mispredict", "fetch-lat", "mem-bound"});
  std::vector<Source> sources;
  if (metrics > 0) {
    sources.push_back({.kind = SourceKind::slots, .name = "slots", .counts_driver_code = true});
  }
  for (unsigned metric = 0; metric < metrics; ++metric) {
    sources.push_back({SourceKind::metric, fmt::format("topdown-{}", kMetrics[metric])});
  }
  return sources;
}

// By its terms, because a name would have each run search the lists.
std::string terms_of(const VendorEvent& event) {
  std::vector<std::string> terms;
  terms.reserve(event.terms.size());
  for (const auto& [name, value] : event.terms) {
    terms.push_back(fmt::format("{}={:#x}", name, value));
  }
  return fmt::format("{}", fmt::join(terms, ","));
}

std::uint64_t encoding_of(const VendorEvent& event) {
  std::uint64_t encoding = 0;
  for (const auto& [name, value] : event.terms) {
    encoding |= name == "event" ? value & 0xff : name == "umask" ? (value & 0xff) << 8 : 0;
  }
  return encoding;
}

bool samples_memory(const VendorEvent& event) {
  const std::string name = lower_case(event.name);
  return name.ends_with("load_latency_gt_4") || name.ends_with("store_sample") ||
         name.ends_with("store_latency");
}

CoreSources core_sources(const model::Profile& profile, const model::CoreType& type,
                         const std::vector<VendorEvent>& listed) {
  constexpr std::uint32_t kPerfmonLeaf = 0x23;
  constexpr std::uint32_t kAutoReloadSubleaf = 2;
  const bool has_pebs = type.pebs_counters != 0;
  CoreSources sources{
      .pmu = profile.core_types.size() > 1 ? "cpu_" + type.name : "cpu",
      .common = common_sources(profile, has_pebs),
      .generic = generic_sources(profile),
      .topdown = topdown_sources(type.topdown_metrics),
      .has_pebs = has_pebs,
      .has_auto_reload = model::listed_cpuid(type, kPerfmonLeaf, kAutoReloadSubleaf)[0] != 0,
      .has_branch_records = profile.vendor == model::Vendor::intel ||
                            model::has_bit(model::listed_cpuid(type, 0x80000022)[0], 1)};
  if (model::has_branch_sampling(profile)) {
    sources.for_brs = raw_source(sources, model::kTakenBranches);
  }
  for (const VendorEvent& event : listed) {
    if (event.pmu == sources.pmu && !event.terms.empty()) {
      sources.listed.push_back({.name = terms_of(event),
                                .can_be_precise = has_pebs,
                                .listed_name = lower_case(event.name),
                                .encoding = encoding_of(event)});
      if (has_pebs && samples_memory(event)) {
        sources.memory.push_back(sources.listed.back());
      }
    }
  }
  return sources;
}

std::string pmu_of(const model::intel::Box& box) {
  return fmt::format("uncore_{}_{}", box.kind(), box.number());
}

// The model's shared counters count whatever they select, so any encodings will do.
std::vector<Source> uncore_sources(const model::Profile& profile) {
  const model::UncoreShape& shape = profile.uncore;
  std::vector<Source> sources;
  for (const auto& [pmu, counters] : {std::pair{"amd_l3", shape.l3_counters},
                                      {"amd_df", shape.fabric_counters},
                                      {"amd_umc_0", shape.counters_per_controller}}) {
    for (unsigned event = 1; counters > 0 && event <= 2; ++event) {
      sources.push_back({SourceKind::uncore, fmt::format("event={:#x}", event), pmu});
    }
  }
  const model::intel::UncoreLayout* layout = model::intel::uncore_layout(profile);
  for (std::size_t each = 0; layout != nullptr && each < layout->counters.size(); ++each) {
    const model::intel::BoxCounter& counter = layout->counters[each];
    const model::intel::Box& box = layout->boxes[counter.box];
    // Only some counters of a box can count event 0x11, if it is a CHA or a C-box.
    const bool is_fixed = counter.id.index == model::kFirstFixed;
    if (box.number() < 2 && (counter.id.index < 2 || is_fixed)) {
      sources.push_back({SourceKind::uncore,
                         is_fixed                ? "event=0xff"
                         : counter.id.index == 0 ? "event=0x4"
                                                 : "event=0x11",
                         pmu_of(box)});
    }
    // The unit mask of a CHA that is discovered goes on in the upper half of its select register.
    if (box.kind() == "cha" && !box.has_enable_bit && counter.id.index == 0) {
      sources.push_back({SourceKind::uncore, "config=0xc817fe00000135", pmu_of(box)});
    }
  }
  return sources;
}

std::vector<Source> ibs_sources(const model::Profile& profile) {
  const std::uint32_t caps = model::listed_cpuid(profile.core_types.front(), 0x8000001b)[0];
  struct Offer {
    unsigned cap;
    const char* pmu;
    const char* terms;
  };
  std::vector<Source> sources;
  // `cycles` is a precise event of the core, which IBS takes over.
  for (const Offer& offer : {Offer{2, "ibs_op", "cnt_ctl=0"},
                             {4, "ibs_op", "cnt_ctl=1"},
                             {1, "ibs_fetch", "rand_en=0"},
                             {2, "ibs_op", "cycles"},
                             {11, "ibs_op", "l3missonly=1"},
                             {12, "ibs_op", "ldlat=130"},
                             {12, "ibs_op", "ldlat=256"}}) {
    if (profile.vendor == model::Vendor::amd && model::has_bit(caps, offer.cap)) {
      sources.push_back({.kind = SourceKind::ibs,
                         .name = offer.terms,
                         .pmu = offer.pmu,
                         .counts_driver_code = true});
    }
  }
  return sources;
}

std::vector<Source> free_running_sources(const model::Profile& profile) {
  std::vector<Source> sources;
  const auto add = [&](const char* pmu, std::string_view names) {
    for (const std::string_view name : split(names, ' ')) {
      sources.push_back({SourceKind::free_running, std::string(name), pmu});
    }
  };
  if (profile.vendor == model::Vendor::amd) {
    add("msr", "tsc aperf mperf");
    add("power", "energy-pkg");
    add("power_core", "energy-core");
  } else {
    add("msr", "tsc aperf smi");
    add("power", "energy-pkg energy-cores energy-ram");
    add("cstate_core", "c6-residency");
    add("cstate_pkg", "c6-residency");
  }
  if (const model::intel::UncoreLayout* layout = model::intel::uncore_layout(profile)) {
    for (const model::intel::Box& box : layout->boxes) {
      if (box.kind().ends_with("free_running") && box.number() < 2) {
        add(pmu_of(box).c_str(), "event=0xff,umask=0x10 event=0xff,umask=0x20");
      }
    }
  }
  return sources;
}

// A driver that goes by the manuals cannot work on a processor that faults where they allow the
// access, or that has an erratum of another generation.
bool concerns(const model::Choice& choice, const model::Profile& profile) {
  const std::uint64_t pebs_format = profile.core_types.front().perf_capabilities >> 8 & 0xf;
  if (choice.name == "sibling-corruption" || choice.name == "record-status") {
    return pebs_format == 2;
  }
  return choice.vendor.value_or(profile.vendor) == profile.vendor &&
         choice.name != "high-legacy-address";
}

}  // namespace

Source raw_source(const CoreSources& core, std::uint64_t encoding) {
  // Cycles on Intel and on AMD, and retired instructions on both.
  const std::uint64_t code = encoding & 0xff;
  return {.name = fmt::format("r{:x}", encoding),
          .can_be_precise = core.has_pebs,
          .counts_driver_code = code == 0x3c || code == 0x76 || code == 0xc0};
}

bool Catalog::can_mediate() const {
  return cores.size() == 1 &&
         model::perfmon_version(profile) >= (profile.vendor == model::Vendor::intel ? 4 : 2);
}

Catalog::Catalog(Node named, const std::filesystem::path& event_lists)
    : cpu(std::move(named)),
      profile(load_profile(cpu, {})),
      uncore(uncore_sources(profile)),
      ibs(ibs_sources(profile)),
      free_running(free_running_sources(profile)),
      software{
          {SourceKind::faults, "page-faults"},          {SourceKind::faults, "major-faults"},
          {SourceKind::scheduling, "context-switches"}, {SourceKind::scheduling, "cpu-migrations"},
          {SourceKind::scheduling, "cgroup-switches"},  {SourceKind::scheduling, "dummy"}},
      clocks{{SourceKind::clock, "cpu-clock"}, {SourceKind::clock, "task-clock"}},
      breakpoints{{SourceKind::breakpoint, "mem:0x1000/8:w"},
                  {SourceKind::breakpoint, "mem:0x1004/4:rw"},
                  {SourceKind::breakpoint, "mem:0x1006/2:w"},
                  {SourceKind::breakpoint, "mem:0x1007/1:rw"},
                  {SourceKind::breakpoint, "mem:0x1000:x"},
                  {SourceKind::breakpoint, "mem:0xffff888000001000/8:w"}} {
  if (profile.vendor == model::Vendor::intel) {
    traces = {{SourceKind::trace, "branches"}, {SourceKind::trace, "", "intel_bts"}};
  }
  const std::vector<VendorEvent> listed = VendorEvents(event_lists, profile).all();
  for (const model::CoreType& type : profile.core_types) {
    cores.push_back(core_sources(profile, type, listed));
  }
  for (const model::Choice& choice : model::all_choices()) {
    if (concerns(choice, profile) && choice.kind != model::Choice::Kind::number) {
      (choice.kind == model::Choice::Kind::word ? choices : delays).push_back(&choice);
    }
  }
}

}  // namespace pmusim::hunt
