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
    for (std::size_t type = 0; type < core_types.size(); ++type) {
      processors.push_back(
          {name, profile.core_types[type].pebs_counters != 0, core_types[type], core_types});
    }
  }
  return processors;
}

}  // namespace pmusim::mixes
