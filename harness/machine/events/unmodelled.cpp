#include "harness/machine/events/unmodelled.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "harness/machine/events/optional_pmus.h"
#include "harness/support/strings.h"
#include "model/core/bits.h"
#include "model/core/selector.h"

namespace pmusim {
namespace {

using Fate = Unmodelled::Fate;
using model::Vendor;

struct AbsentPmu {
  std::string_view patterns;  // as in a shell, with spaces between them
  std::optional<Vendor> vendor;
  std::string_view what;
};

constexpr AbsentPmu kAbsentPmus[] = {
    {"amd_iommu*", Vendor::amd, "IOMMU counters"},
    {"intel_pt", Vendor::intel, "Intel PT"},
    {"intel_bts", Vendor::intel, "BTS"},
    {kIntelUncorePmus, Vendor::intel, "this part of Intel's uncore"},
    {"tracepoint kprobe uprobe", {}, "tracepoints and probes"},
    {"breakpoint", {}, "breakpoints"},
    {"tool", {}, "events that the perf tool works out itself"},
};

struct Feature {
  std::string_view names;  // with spaces between them
  std::string_view what;
  Fate fate = Fate::inert;
};

constexpr Feature kAttributeFeatures[] = {
    {"build_id namespaces ksymbol bpf_event text_poke", "side-band records", Fate::unseen},
    {"aux_output aux_sample_size aux_action", "AUX areas that other events use"},
    {"defer_callchain defer_output", "deferred call chains"},
    {"sample_simd_regs_enabled", "SIMD registers"},
    {"write_backward", "backward ring buffers", Fate::unusable},
};

constexpr Feature kSampleFeatures[] = {
    {"phys_addr data_page_size code_page_size", "page tables"},
    {"aux", "AUX areas that other events use"},
};

struct FeatureBits {
  EventAttributes bits;
  Unmodelled feature;
};

// A search encodes thousands of events a second, so the names are looked up only once.
std::vector<FeatureBits> feature_bits() {
  std::vector<FeatureBits> all;
  for (const Feature& feature : kAttributeFeatures) {
    for (const std::string_view name : split(feature.names, ' ')) {
      all.push_back({attribute_bits({std::string(name)}),
                     {fmt::format("{} (`{}`)", feature.what, name), feature.fate}});
    }
  }
  for (const Feature& feature : kSampleFeatures) {
    for (const std::string_view name : split(feature.names, ' ')) {
      all.push_back({{}, {fmt::format("{} (`sample: {}`)", feature.what, name), feature.fate}});
      all.back().bits.attr.sample_type = sample_bit({std::string(name)});
    }
  }
  return all;
}

bool overlap(const EventAttributes& one, const EventAttributes& other) {
  using Words = std::array<std::uint64_t, sizeof(EventAttributes) / sizeof(std::uint64_t)>;
  return !std::ranges::equal(std::bit_cast<Words>(one), std::bit_cast<Words>(other),
                             [](std::uint64_t a, std::uint64_t b) { return (a & b) == 0; });
}

bool selects(const model::Profile& profile, std::optional<std::uint64_t> config, unsigned generic) {
  const auto signal = [&](std::uint64_t encoding) {
    return model::decode_selector(profile, model::Unit::core, encoding).signal;
  };
  const std::optional<std::uint64_t>& encoding = profile.generic_events[generic];
  return config && encoding && signal(*config) == signal(*encoding);
}

void add_event_kind(std::vector<Unmodelled>& found, const perf_event_attr& attr) {
  if (attr.type == PERF_TYPE_TRACEPOINT) {
    found.push_back({"tracepoints", Fate::unusable});
  } else if (attr.type == PERF_TYPE_SOFTWARE && attr.config == PERF_COUNT_SW_BPF_OUTPUT) {
    found.push_back({"BPF programs (`bpf-output`)"});
  }
}

void add_branch_records(std::vector<Unmodelled>& found, const perf_event_attr& attr) {
  if ((attr.sample_type & PERF_SAMPLE_BRANCH_STACK) == 0 && attr.branch_sample_type == 0) {
    return;
  }
  constexpr unsigned kCounters = 19;
  if (model::has_bit(attr.branch_sample_type, kCounters)) {
    found.push_back({"counters in branch records (`branch_type=counter`)"});
  }
}

void add_intel_features(std::vector<Unmodelled>& found, const Event& written,
                        const perf_event_attr& attr, std::optional<std::uint64_t> config,
                        const model::Profile& profile) {
  if (config && model::field(*config, 33, 32) != 0) {
    found.push_back({"transactions (`in_tx`, `in_tx_cp`)"});
  }
  // Linux gives such an event no counter. It refuses one that is precise or counts in the kernel.
  if (attr.sample_period == 1 && attr.freq == 0 && attr.precise_ip == 0 &&
      attr.exclude_kernel != 0 && selects(profile, config, PERF_COUNT_HW_BRANCH_INSTRUCTIONS)) {
    found.push_back(
        {"BTS for branches with a period of 1, unless they are named `branches`", Fate::unusable});
  }
  if (traces_branches(written, profile) && (attr.inherit != 0 || attr.exclude_host != 0)) {
    found.push_back({"BTS with `inherit` or `exclude_host`", Fate::unusable});
  }
}

void add_amd_features(std::vector<Unmodelled>& found, const Event& written) {
  for (const EventTerm& term : written.terms) {
    if (written.pmu.text == "amd_l3" && matches_any("coreid sliceid slicemask", term.name.text)) {
      found.push_back({fmt::format("the L3 counters' filters (`{}`)", term.name.text)});
    }
  }
}

}  // namespace

std::optional<Unmodelled> unmodelled_pmu(std::string_view pmu, Vendor vendor) {
  for (const AbsentPmu& absent : kAbsentPmus) {
    if (absent.vendor.value_or(vendor) == vendor && matches_any(absent.patterns, pmu)) {
      return Unmodelled{fmt::format("{} (the PMU `{}`)", absent.what, pmu), Fate::unusable};
    }
  }
  return std::nullopt;
}

std::vector<Unmodelled> unmodelled_features(const Event& written, const EventAttributes& attributes,
                                            std::optional<std::uint64_t> core_config,
                                            const model::Profile& profile) {
  static const std::vector<FeatureBits> kFeatureBits = feature_bits();
  std::vector<Unmodelled> found;
  add_event_kind(found, attributes.attr);
  if (profile.vendor == Vendor::intel) {
    add_intel_features(found, written, attributes.attr, core_config, profile);
  } else {
    add_amd_features(found, written);
  }
  add_branch_records(found, attributes.attr);
  for (const FeatureBits& each : kFeatureBits) {
    if (overlap(each.bits, attributes)) {
      found.push_back(each.feature);
    }
  }
  return found;
}

void Omissions::note(const std::string& what, std::string_view asker) {
  if (std::ranges::count(entries_, what, &Entry::what) == 0) {
    entries_.push_back({what, std::string(asker)});
  }
}

bool Omissions::is_left_out(EventIndex event) const {
  return std::ranges::count(left_out_, event) != 0;
}

std::optional<std::string> Omissions::reason() const {
  if (entries_.empty()) {
    return std::nullopt;
  }
  std::vector<std::string> parts;
  parts.reserve(entries_.size());
  for (const Entry& entry : entries_) {
    parts.push_back(fmt::format("{}, which {} asks for", entry.what, entry.first_asker));
  }
  return fmt::format("not modelled: {}", fmt::join(parts, "; "));
}

}  // namespace pmusim
