// Records that are lost because the driver sets up their buffer anew.
#include "harness/search/triage/mechanisms/mechanisms.h"

#include "harness/search/triage/circumstances.h"
#include "model/intel/register_map.h"

namespace pmusim::causes {
namespace {

struct RecordLayout {
  bool is_adaptive = false;
  bool is_forgotten = false;
};

// A CPU that returns online takes its PEBS records for basic ones until it next writes
// PEBS_DATA_CFG, and its drains pass over all that are longer.
bool has_record_of_forgotten_size(const FailedRun& inquiry) {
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

bool has_record_under_new_threshold(const FailedRun& inquiry) {
  const auto is_victim = [&](record::Event event) { return event == inquiry.victim; };
  bool is_waiting = false;
  for (std::size_t index = 0; index <= inquiry.at; ++index) {
    const Item& item = inquiry.item(index);
    const auto* write = item.as<record::RegisterAccess>();
    if (inquiry.is_victims(item) && item.is(model::Observation::Kind::pebs_record)) {
      is_waiting = true;
    } else if (write != nullptr && is_waiting &&
               model::intel::Register{write->address} == model::intel::Register::pebs_index) {
      if (inquiry.function_at(write->site) == "intel_pmu_enable_event_ext" &&
          has_waiting_record(inquiry, index, is_victim)) {
        return true;
      }
      is_waiting = false;
    }
  }
  return false;
}

}  // namespace

std::optional<Cause> cause_in_buffer_setup(const FailedRun& inquiry) {
  const Check check = inquiry.violation.check;
  const bool may_lack_record = inquiry.is_about_count || check == Check::no_lost ||
                               check == Check::no_stuck || check == Check::user_read ||
                               check == Check::sample_fields;
  if (!inquiry.victim || !may_lack_record) {
    return std::nullopt;
  }
  if (has_record_of_forgotten_size(inquiry)) {
    return Cause{"expects PEBS records of another size", "", {"a CPU that has been offline"}};
  }
  if (has_record_under_new_threshold(inquiry)) {
    return Cause{"discards a PEBS record", "", {"a threshold that is raised"}};
  }
  return std::nullopt;
}

}  // namespace pmusim::causes
