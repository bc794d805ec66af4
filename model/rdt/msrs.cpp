// The registers of occupancy and bandwidth monitoring.

#include "model/core/msr_table.h"
#include "model/rdt/monitor.h"

namespace pmusim::model::rdt {
namespace {

struct Rule {
  std::uint64_t (*read)(Monitor&, const Monitor::Access&) = nullptr;
  // False is a fault. Without it, the register is read-only.
  bool (*write)(Monitor&, const Monitor::Access&, std::uint64_t value) = nullptr;
};

constexpr Field kSelectFields[] = {{"event", 7, 0}, {"rmid", 43, 32}};
constexpr Field kCounterFields[] = {{"data", 61, 0}, {"UNAVAILABLE", 62}, {"ERROR", 63}};
constexpr Field kAssociationFields[] = {{"rmid", 11, 0}, {"closid", 63, 32}};

bool has_monitoring(const Features& features, unsigned /*index*/) {
  return features.rmids != 0;
}

}  // namespace

struct Monitor::Msrs {
  static constexpr Msr<Features, Rule> kAll[] = {
      {.at = {0xc8d},
       .names = "QM_EVTSEL IA32_QM_EVTSEL MSR_IA32_QM_EVTSEL",
       .about = "Selects the RMID and event that QM_CTR shows",
       .fields = by_name<kSelectFields>,
       .exists = has_monitoring,
       .decoded_if_absent = true,
       .rule = {[](auto& rdt, auto& by) { return rdt.state.threads[by.cpu].event_select; },
                [](auto& rdt, auto& by, auto value) { return rdt.select_event(by, value); }}},
      {.at = {0xc8e},
       .names = "QM_CTR IA32_QM_CTR MSR_IA32_QM_CTR",
       .about = "Occupancy or traffic, in units",
       .fields = by_name<kCounterFields>,
       .exists = has_monitoring,
       .decoded_if_absent = true,
       .rule = {[](auto& rdt, auto& by) { return rdt.read_counter(by); }}},
      {.at = {0xc8f},
       .names = "PQR_ASSOC IA32_PQR_ASSOC MSR_IA32_PQR_ASSOC",
       .about = "The RMID that this CPU's traffic is charged to",
       .fields = by_name<kAssociationFields>,
       .exists = has_monitoring,
       .decoded_if_absent = true,
       .rule = {[](auto& rdt, auto& by) { return rdt.state.threads[by.cpu].association; },
                [](auto& rdt, auto& by, auto value) { return rdt.associate(by, value); }}},
  };
};

constexpr MsrTable<Features, Rule> kMsrs(Monitor::Msrs::kAll,
                                         [](const Profile& profile, const CoreType&) {
                                           return features_of(profile, {});
                                         });

const MsrCatalog& msr_catalog() {
  return kMsrs;
}

std::optional<std::uint64_t> Monitor::read(const Access& by, std::uint32_t address) {
  const auto msr = kMsrs.find(address);
  return msr.exists(state.features) ? std::optional(msr->read(*this, by)) : std::nullopt;
}

bool Monitor::write(const Access& by, std::uint32_t address, std::uint64_t value) {
  const auto msr = kMsrs.find(address);
  return msr.exists(state.features) && msr->write != nullptr && msr->write(*this, by, value);
}

}  // namespace pmusim::model::rdt
