#include "harness/machine/events/select_formats.h"

#include <fmt/format.h>
#include <linux/perf_event.h>

#include <algorithm>
#include <initializer_list>
#include <string_view>
#include <utility>

#include "harness/scenario/generic_events.h"
#include "harness/support/strings.h"

namespace pmusim {

std::map<std::string, std::string> select_formats(const model::Profile& profile) {
  using Fields = std::initializer_list<std::pair<std::string_view, std::string_view>>;
  std::map<std::string, std::string> files;
  const auto add = [&](const std::string& pmu, Fields fields) {
    files[pmu + "/type"] = std::to_string(PERF_TYPE_RAW);
    for (const auto& [term, bits] : fields) {
      files[fmt::format("{}/format/{}", pmu, term)] = fmt::format("config:{}", bits);
    }
  };
  const bool is_amd = profile.vendor == model::Vendor::amd;
  for (const auto& type : profile.core_types) {
    const std::string pmu = profile.core_types.size() == 1 ? "cpu" : "cpu_" + type.name;
    add(pmu, {{"edge", "18"}, {"inv", "23"}, {"cmask", "24-31"}});
    if (is_amd) {
      add(pmu, {{"event", "0-7,32-35"}, {"umask", "8-15"}});
    } else {
      add(pmu, {{"event", "0-7"}, {"umask", "8-15,40-47"}, {"any", "21"}, {"eq", "36"}});
    }
  }
  if (!is_amd) {
    return files;
  }
  add("amd_l3", {{"event", "0-7"},
                 {"umask", "8-15"},
                 {"coreid", "42-44"},
                 {"enallslices", "46"},
                 {"enallcores", "47"},
                 {"sliceid", "48-50"},
                 {"threadmask", "56-57"}});
  constexpr std::uint32_t kPerfMonLeaf = 0x80000022;
  if ((model::listed_cpuid(profile.core_types.front(), kPerfMonLeaf)[0] & 1) != 0) {
    add("amd_df", {{"event", "0-7,32-37"}, {"umask", "8-15,24-27"}});
    add("amd_umc_0", {{"event", "0-7"}, {"rdwrmask", "8-9"}});
  } else {
    add("amd_df", {{"event", "0-7,32-35,59-60"}, {"umask", "8-15"}});
  }
  return files;
}

bool needs_vendor_events(const Setup& setup) {
  const std::map<std::string, std::string> files = select_formats(setup.profile);
  const auto is_listed_name = [&](const EventTerm& term) {
    const std::string format = "/format/" + lower_case(term.name.text);
    return !term.value && !find_generic_event(term.name.text) &&
           std::ranges::none_of(files,
                                [&](const auto& file) { return file.first.ends_with(format); });
  };
  for (std::size_t index = 0; index < setup.facts.size(); ++index) {
    const Event& event = setup.scenario.events[index];
    const std::string& pmu = event.pmu.text;
    const bool has_other_pmu = !pmu.empty() && pmu != "cpu" && !files.contains(pmu + "/type");
    if (!setup.facts[index].is_rdt &&
        (has_other_pmu || event.named_only || std::ranges::any_of(event.terms, is_listed_name))) {
      return true;
    }
  }
  return false;
}

}  // namespace pmusim
