#include <fmt/format.h>

#include <bit>

#include "harness/scenario/profile/profile_keys.h"
#include "model/core/bits.h"

namespace pmusim {
namespace {

using model::bits;
using model::field;
using model::kFirstFixed;

class ProfileCheck {
 public:
  ProfileCheck(const model::Profile& profile, const Place& place)
      : profile_(profile), place_(place) {}

  void run() const {
    need(profile_.threads_per_l3 % profile_.threads_per_core == 0,
         "threads-per-l3 must be a multiple of threads-per-core");
    std::uint64_t registers = 0;
    for (const model::StorageRange& range : profile_.storage) {
      registers += range.count;
    }
    need(registers <= model::kMaxStorageRegisters,
         fmt::format("storage has more than {} registers", model::kMaxStorageRegisters));
    for (const model::CoreType& type : profile_.core_types) {
      need(listed_cpuid(type, 0)[0] != 0, "cpuid leaf 0x0 must give the highest leaf in EAX");
      need(type.counters != 0, "counters is missing");
      need(listed_cpuid(type, 0xf, 1)[2] < model::kMaxRmids,
           fmt::format("cpuid leaf 0xf.1 gives more than {} RMIDs", model::kMaxRmids));
      if (profile_.vendor == model::Vendor::intel) {
        check_intel(type);
      } else {
        check_amd(type);
      }
    }
  }

 private:
  void need(bool holds, std::string_view cause) const {
    if (!holds) {
      throw InputError(place_, fmt::format("profile '{}': {}", profile_.name, cause));
    }
  }

  void check_intel(const model::CoreType& type) const {
    const std::uint64_t possible = bits(model::kMaxGeneralCounters - 1, 0) |
                                   bits(kFirstFixed + model::kMaxFixedCounters - 1, kFirstFixed);
    need((type.counters & ~possible) == 0, fmt::format("counters must lie within {:#x}", possible));
    need(profile_.fixed_events.size() >= std::bit_width(type.counters >> kFirstFixed),
         "fixed-events must name an event for every fixed counter");
    const std::uint32_t perfmon = listed_cpuid(type, 0xa)[0];
    need(field(perfmon, 7, 0) >= 2 && field(perfmon, 23, 16) == model::kCounterBits,
         "cpuid leaf 0xa must give version 2 or higher and 48-bit counters");
    need((type.pebs_counters & ~type.counters) == 0, "pebs-counters must lie within counters");
    const std::uint64_t format = field(type.perf_capabilities, 11, 8);
    need(type.pebs_counters == 0 || (format >= 2 && format <= 6) ||
             (format == 15 && field(perfmon, 7, 0) >= 6),
         "perf-capabilities must give a PEBS format from 2 to 6, or with version 6, 15");
    need(type.topdown_metrics % 4 == 0, "topdown-metrics must be 0, 4 or 8");
    need(type.topdown_metrics != 0 || !model::has_bit(type.perf_capabilities, 15),
         "perf-capabilities has bit 15, so topdown-metrics must be 4 or 8");
    need(type.topdown_metrics == 0 || model::has_bit(type.counters, kFirstFixed + 3),
         "topdown-metrics needs fixed counter 3");
    const model::UncoreShape& shape = profile_.uncore;
    need(shape.l3_counters + shape.fabric_counters + shape.memory_controllers == 0,
         "uncore is for AMD only");
  }

  void check_amd(const model::CoreType& type) const {
    const std::uint64_t possible = bits(model::kMaxAmdCounters - 1, 0);
    need((type.counters & ~possible) == 0, fmt::format("counters must lie within {:#x}", possible));
    need(profile_.core_types.size() == 1, "an AMD profile has one core type");
    const model::UncoreShape& shape = profile_.uncore;
    need(shape.memory_controllers * shape.counters_per_controller <= model::kMaxControllerCounters,
         fmt::format("the memory controllers have more than {} counters",
                     model::kMaxControllerCounters));
  }

  const model::Profile& profile_;
  const Place& place_;
};

}  // namespace

void check_profile(const model::Profile& profile, const Place& place) {
  ProfileCheck(profile, place).run();
}

}  // namespace pmusim
