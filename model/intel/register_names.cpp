#include "model/intel/register_names.h"

#include <string>

namespace pmusim::model::intel {
namespace {

MsrInfo describe_general_counter(std::uint32_t address, Decoded decoded) {
  const std::string n = std::to_string(decoded.index);
  const std::uint32_t home = static_cast<std::uint32_t>(Register::pmc) + decoded.index;
  const std::string about = "General counter " + n;
  if (address >= kV6General) {
    return {address,
            "V6_GP" + n + "_CTR",
            {"IA32_PMC_GP" + n + "_CTR", "MSR_IA32_PMC_V6_GP" + n + "_CTR"},
            about,
            home};
  }
  if (decoded.name == Register::a_pmc) {
    return {address, "A_PMC" + n, {"IA32_A_PMC" + n, "MSR_IA32_PMC" + n}, about, home};
  }
  return {address,
          "PMC" + n,
          {"IA32_PMC" + n, "MSR_IA32_PERFCTR" + n, "MSR_ARCH_PERFMON_PERFCTR" + n},
          about + ", written as 32 signed bits",
          home};
}

MsrInfo describe_select(std::uint32_t address, unsigned index) {
  const std::string n = std::to_string(index);
  const std::uint32_t home = static_cast<std::uint32_t>(Register::perfevtsel) + index;
  const std::string about = "Event select of general counter " + n;
  if (address >= kV6General) {
    return {address,
            "V6_GP" + n + "_CFG_A",
            {"IA32_PMC_GP" + n + "_CFG_A", "MSR_IA32_PMC_V6_GP" + n + "_CFG_A"},
            about,
            home};
  }
  return {address,
          "PERFEVTSEL" + n,
          {"IA32_PERFEVTSEL" + n, "MSR_ARCH_PERFMON_EVENTSEL" + n, "MSR_P6_EVNTSEL" + n},
          about,
          home};
}

MsrInfo describe_fixed_counter(std::uint32_t address, unsigned fixed) {
  const std::string m = std::to_string(fixed);
  const std::uint32_t home = static_cast<std::uint32_t>(Register::fixed_ctr) + fixed;
  const std::string about = "Fixed counter " + m;
  if (address >= kV6General) {
    return {address,
            "V6_FX" + m + "_CTR",
            {"IA32_PMC_FX" + m + "_CTR", "MSR_IA32_PMC_V6_FX" + m + "_CTR"},
            about,
            home};
  }
  return {address,
          "FIXED_CTR" + m,
          {"IA32_FIXED_CTR" + m, "MSR_CORE_PERF_FIXED_CTR" + m, "MSR_ARCH_PERFMON_FIXED_CTR" + m},
          about,
          home};
}

MsrInfo describe_extension(std::uint32_t address, Decoded decoded) {
  const bool fixed = decoded.index >= kFirstFixed;
  const bool causes = decoded.name == Register::cfg_b;
  const std::string n = std::to_string(decoded.index % kFirstFixed);
  const std::string name = (fixed ? "FX" : "GP") + n + (causes ? "_CFG_B" : "_CFG_C");
  const std::string about =
      causes ? "The overflows that reload " : "Reload value and PEBS groups of ";
  return {address,
          "V6_" + name,
          {"IA32_PMC_" + name, "MSR_IA32_PMC_V6_" + name},
          about + (fixed ? "fixed counter " : "general counter ") + n,
          address};
}

}  // namespace

std::optional<MsrInfo> describe(const Features& features, std::uint32_t address) {
  const auto single = [address](const char* name, std::vector<std::string> others,
                                const char* about) {
    return MsrInfo{address, name, std::move(others), about, address};
  };
  const Decoded decoded = decode(features, address);
  switch (decoded.name) {
    case Register::pmc:
    case Register::a_pmc:
      return describe_general_counter(address, decoded);
    case Register::perfevtsel:
      return describe_select(address, decoded.index);
    case Register::fixed_ctr:
      return describe_fixed_counter(address, decoded.index - kFirstFixed);
    case Register::perf_metrics:
      return single("PERF_METRICS", {"IA32_PERF_METRICS", "MSR_PERF_METRICS"},
                    "Topdown shares of fixed counter 3");
    case Register::perf_capabilities:
      return single("PERF_CAPABILITIES", {"IA32_PERF_CAPABILITIES", "MSR_IA32_PERF_CAPABILITIES"},
                    "PEBS format and other features");
    case Register::fixed_ctr_ctrl:
      return single("FIXED_CTR_CTRL",
                    {"IA32_FIXED_CTR_CTRL", "MSR_CORE_PERF_FIXED_CTR_CTRL",
                     "MSR_ARCH_PERFMON_FIXED_CTR_CTRL"},
                    "Rings and interrupts of the fixed counters");
    case Register::global_status:
      return single("GLOBAL_STATUS", {"IA32_PERF_GLOBAL_STATUS", "MSR_CORE_PERF_GLOBAL_STATUS"},
                    "Overflow bits");
    case Register::global_ctrl:
      return single("GLOBAL_CTRL", {"IA32_PERF_GLOBAL_CTRL", "MSR_CORE_PERF_GLOBAL_CTRL"},
                    "An enable bit for each counter");
    case Register::status_reset:
      return single(
          "GLOBAL_STATUS_RESET",
          {"IA32_PERF_GLOBAL_STATUS_RESET", "IA32_PERF_GLOBAL_OVF_CTRL",
           "MSR_CORE_PERF_GLOBAL_OVF_CTRL", "GLOBAL_OVF_CTRL", "STATUS_RESET", "OVF_CTRL"},
          "Clears bits of GLOBAL_STATUS");
    case Register::status_set:
      return single(
          "GLOBAL_STATUS_SET",
          {"IA32_PERF_GLOBAL_STATUS_SET", "MSR_CORE_PERF_GLOBAL_STATUS_SET", "STATUS_SET"},
          "Sets bits of GLOBAL_STATUS");
    case Register::global_inuse:
      return single("GLOBAL_INUSE", {"IA32_PERF_GLOBAL_INUSE"}, "Which counters are programmed");
    case Register::pebs_enable:
      return single("PEBS_ENABLE", {"IA32_PEBS_ENABLE", "MSR_IA32_PEBS_ENABLE"},
                    "A PEBS enable bit for each counter");
    case Register::pebs_data_cfg:
      return single("PEBS_DATA_CFG", {"MSR_PEBS_DATA_CFG"},
                    "The groups in an adaptive PEBS record");
    case Register::cfg_b:
    case Register::cfg_c:
      return describe_extension(address, decoded);
    case Register::pebs_base:
      return single("PEBS_BASE", {"IA32_PEBS_BASE", "MSR_IA32_PEBS_BASE"},
                    "The address and size of the architectural PEBS buffer");
    case Register::pebs_index:
      return single("PEBS_INDEX", {"IA32_PEBS_INDEX", "MSR_IA32_PEBS_INDEX"},
                    "Its write offset and threshold");
    case Register::ds_area:
      return single("DS_AREA", {"IA32_DS_AREA", "MSR_IA32_DS_AREA"},
                    "The address of the debug store area");
    case Register::none:
      break;
  }
  return std::nullopt;
}

}  // namespace pmusim::model::intel
