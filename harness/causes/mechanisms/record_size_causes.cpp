// A CPU that returns online takes its PEBS records for basic ones until it next writes
// PEBS_DATA_CFG, and its drains pass over all that are longer.
#include "harness/causes/mechanisms/mechanisms.h"

#include "model/intel/register_map.h"

namespace pmusim::causes {
namespace {

struct RecordLayout {
  bool is_adaptive = false;
  bool is_forgotten = false;
};

bool has_record_of_forgotten_size(const Inquiry& inquiry) {
  constexpr auto kDataCfg = static_cast<std::uint32_t>(model::intel::Register::pebs_data_cfg);
  std::vector<RecordLayout> cpus(inquiry.setup.scenario.cpu_count);
  bool has_record = false;
  for (const Item& item : inquiry.between(0, inquiry.at)) {
    const auto* write = item.as<record::RegisterAccess>();
    const auto* hotplug =
        item.step != nullptr ? std::get_if<step::Hotplug>(&item.step->action) : nullptr;
    if (write != nullptr && write->address == kDataCfg) {
      cpus[inquiry.call_of(item).cpu] = {.is_adaptive = write->value != 0};
    } else if (hotplug != nullptr && !hotplug->online) {
      cpus[hotplug->cpu].is_forgotten = cpus[hotplug->cpu].is_adaptive;
    } else if (inquiry.is_victims(item) && item.is(model::Observation::Kind::pebs_record)) {
      has_record |= cpus[item.as<record::Happened>()->counter.instance].is_forgotten;
    } else if (inquiry.is_victims(item) && is_a<record::Opened>(item)) {
      has_record = false;
    }
  }
  return has_record;
}

}  // namespace

std::optional<Cause> cause_in_record_size(const Inquiry& inquiry) {
  const Check check = inquiry.violation.check;
  const bool may_lack_record = inquiry.is_about_count || check == Check::no_lost ||
                               check == Check::no_stuck || check == Check::user_read ||
                               check == Check::sample_fields;
  if (!inquiry.victim || !may_lack_record || !has_record_of_forgotten_size(inquiry)) {
    return std::nullopt;
  }
  return Cause{"expects PEBS records of another size", "", {"a CPU that has been offline"}};
}

}  // namespace pmusim::causes
