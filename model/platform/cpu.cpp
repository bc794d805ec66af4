#include "model/platform/cpu.h"

#include <utility>

#include "model/amd/register_map.h"
#include "model/intel/uncore_layout.h"
#include "model/platform/msr_units.h"

namespace pmusim::model {
namespace {

// The units outside the CPU, by the addresses that they may have.
const AddressMap<const MsrUnit*>& shared_units() {
  static const auto units = [] {
    AddressMap<const MsrUnit*> map;
    for (const MsrUnit& unit : kMsrUnits) {
      if (unit.bus != nullptr) {
        for (const std::uint32_t address : unit.catalog().addresses()) {
          map.add(address, &unit);
        }
      }
    }
    return map;
  }();
  return units;
}

}  // namespace

Cpu::Cpu(const sc_core::sc_module_name& name, unsigned number, const Environment& environment,
         Timebase& timebase)
    : sc_module(name),
      pmu("pmu", number, environment, timebase),
      debug_store("debug_store", timebase),
      apic("apic", number, environment, timebase),
      number_(number),
      environment_(environment),
      timebase_(timebase),
      shared_units_(shared_units()) {
  msrs_.socket.bind(pmu.msrs);
  pmcs_.socket.bind(pmu.pmcs);
  apic_registers_.socket.bind(apic.registers);
  pmu.records.bind(debug_store);
  pmu.ibs.bind(apic);
  pmu.pmi.line.bind(pmi_);
  apic.pmi.bind(pmi_);
  apic.nmi.line.bind(nmi_);
  SC_METHOD(latch_nmi);
  sensitive << nmi_.posedge_event();
  dont_initialize();
}

void Cpu::reset(const CoreType& type, Cpu* sibling) {
  core_ = {};
  pmu.reset(type, sibling != nullptr ? &sibling->pmu : nullptr);
  apic.state = {};
}

void Cpu::restore(const State& state) {
  core_ = state.core;
  pmu.restore(state.pmu);
  apic.state = state.apic;
}

// An address that a shared unit turns out not to have may be a storage register of the PMU.
template <typename Access>
auto Cpu::on_bus(std::uint32_t address, const Access& access) {
  if (const MsrUnit* const* unit = shared_units_.find(address)) {
    const Profile& profile = *environment_.profile;
    auto result = access(this->*(*unit)->bus);
    if (result || (*unit)->catalog().decodes(profile, profile.core_types.front(), address)) {
      return result;
    }
  }
  const auto result = access(msrs_);
  return result || address >= intel::kPciSpace ? result : access(boxes);
}

std::optional<std::uint64_t> Cpu::read_msr(std::uint32_t address) {
  return on_bus(address, [&](Initiator& bus) { return bus.read<std::uint64_t>(address, delay()); });
}

std::optional<std::uint64_t> Cpu::peek_msr(std::uint32_t address) {
  return on_bus(address, [&](Initiator& bus) { return bus.peek<std::uint64_t>(address); });
}

bool Cpu::write_msr(std::uint32_t address, std::uint64_t value) {
  const bool done = on_bus(address, [&](auto& bus) { return bus.write(address, value, delay()); });
  if (environment_.choices.pmi_after_ack == Choices::AckedPmi::withdrawn && done &&
      intel::Perfmon::acknowledges(address) && !pmu.has_status()) {
    apic.withdraw_pmis();
  }
  return done;
}

std::optional<std::uint64_t> Cpu::read_io(std::uint32_t address, unsigned bytes) {
  if (address < intel::kPciSpace) {
    return std::nullopt;
  }
  if (bytes == sizeof(std::uint64_t)) {
    return boxes.read<std::uint64_t>(address, delay());
  }
  return boxes.read<std::uint32_t>(address, delay());
}

bool Cpu::write_io(std::uint32_t address, unsigned bytes, std::uint64_t value) {
  return address >= intel::kPciSpace &&
         (bytes == sizeof(value)
              ? boxes.write(address, value, delay())
              : boxes.write(address, static_cast<std::uint32_t>(value), delay()));
}

std::optional<std::uint64_t> Cpu::read_pmc(std::uint32_t index, Ring ring) {
  if (ring == Ring::user && !core_.user_rdpmc) {
    return std::nullopt;
  }
  if (environment_.profile->vendor == Vendor::amd) {
    if (const std::optional<std::uint32_t> address = amd::shared_pmc_address(index)) {
      return uncore_msrs.read<std::uint64_t>(*address, delay());
    }
  }
  return pmcs_.read<std::uint64_t>(index | (ring == Ring::user ? Pmu::kFromUser : 0), delay());
}

std::uint32_t Cpu::read_apic(std::uint32_t offset) {
  return apic_registers_.read<std::uint32_t>(offset, delay()).value_or(0);
}

void Cpu::write_apic(std::uint32_t offset, std::uint32_t value) {
  if (environment_.choices.masked_pmi == Choices::MaskedPmi::reraised &&
      offset == LocalApic::kLvtpc && (value & LocalApic::kMasked) == 0 && pmu.has_status()) {
    apic.repeat_pmi_on_unmask();
  }
  apic_registers_.write(offset, value, delay());
}

void Cpu::latch_nmi() {
  const bool merged = std::exchange(core_.nmi_latched, true);
  environment_.observe(merged ? Observation::Kind::nmi_merged : Observation::Kind::nmi_latched,
                       number_, timebase_.now());
  if (!merged && nmi_ready()) {
    pmu.pause_for_nmi(timebase_.now());
  }
}

void Cpu::take_nmi() {
  core_.nmi_latched = false;
  core_.nmi_blocked = true;
}

void Cpu::return_from_nmi() {
  if (std::exchange(core_.nmi_blocked, false) && nmi_ready()) {
    pmu.pause_for_nmi(timebase_.now());
  }
}

}  // namespace pmusim::model
