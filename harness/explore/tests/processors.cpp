#include "harness/explore/tests/mix.h"
#include "harness/profile/profile_loader.h"

namespace pmusim::mixes {

std::vector<Processor> all_processors() {
  std::vector<Processor> processors;
  for (const std::string& name : builtin_profiles()) {
    const model::Profile profile = load_profile(parse_document(name, "mix"), ".");
    std::vector<std::string> core_types;
    for (const model::CoreType& type : profile.core_types) {
      core_types.push_back(profile.core_types.size() > 1 ? type.name : "");
    }
    for (std::size_t index = 0; index < core_types.size(); ++index) {
      const model::CoreType& type = profile.core_types[index];
      const bool has_pebs = type.pebs_counters != 0;
      const std::uint64_t format = type.perf_capabilities >> 8 & 0xf;
      processors.push_back({.profile = name,
                            .core_type = core_types[index],
                            .core_types = core_types,
                            .has_pebs = has_pebs,
                            .has_collisions = has_pebs && format < 3,
                            .has_snapshots = format >= 6,
                            .has_arch_pebs = format == 0xf});
    }
  }
  return processors;
}

}  // namespace pmusim::mixes
