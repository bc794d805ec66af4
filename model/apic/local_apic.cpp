#include "model/apic/local_apic.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "model/core/bits.h"
#include "model/core/bus.h"

namespace pmusim::model {
namespace {

constexpr std::uint32_t kLvtBits = bits(10, 0) | LocalApic::kMasked;
constexpr unsigned kNmiMode = 4;

}  // namespace

LocalApic::LocalApic(const sc_core::sc_module_name& name, unsigned cpu,
                     const Environment& environment, Timebase& timebase)
    : sc_module(name), cpu_(cpu), environment_(environment), timebase_(timebase), timer_(timebase) {
  registers.register_b_transport(this, &LocalApic::access);
  SC_METHOD(receive_pmi);
  sensitive << pmi.pos();
  dont_initialize();
  SC_METHOD(tick);
  sensitive << timer_.event();
  dont_initialize();
}

void LocalApic::access(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  serve_register<std::uint32_t>(
      payload, [this](std::uint32_t offset) { return std::optional(read(offset)); },
      [&](std::uint32_t offset, std::uint32_t value) {
        if (offset == kLvtpc) {
          write_lvtpc(value, timebase_.cycle_at(delay));
        } else if (offset == kExtendedLvt) {
          state.extended_lvt = value & kLvtBits;
        }
        return true;
      });
}

std::uint32_t LocalApic::read(std::uint32_t offset) const {
  if (offset == kIdRegister) {
    return apic_id(*environment_.profile, cpu_) << 24;
  }
  return offset == kLvtpc ? state.lvtpc : offset == kExtendedLvt ? state.extended_lvt : 0;
}

void LocalApic::write_lvtpc(std::uint32_t value, Cycle at) {
  state.lvtpc = value & kLvtBits;
  if ((value & kMasked) == 0 && std::exchange(state.waits_for_unmask, false)) {
    request(at);
    schedule();
  }
}

void LocalApic::hold_pmis() {
  state.held = true;
  schedule();
}

void LocalApic::deliver_pmis() {
  state.held = false;
  state.arrivals.fill(timebase_.now());
  schedule();
}

void LocalApic::withdraw_pmis() {
  for (; state.in_flight != 0; --state.in_flight) {
    environment_.observe(Observation::Kind::pmi_dropped, cpu_, timebase_.now());
  }
  schedule();
}

void LocalApic::repeat_pmi_on_unmask() {
  state.waits_for_unmask = (state.lvtpc & kMasked) != 0;
}

void LocalApic::receive_pmi() {
  request(timebase_.cycle_at(sc_core::SC_ZERO_TIME));
  tick();
}

void LocalApic::request(Cycle at) {
  if (!tests_mask_on_request() || passes_lvtpc(at)) {
    put_in_flight(at);
  }
}

void LocalApic::request_extended(Cycle at) {
  if ((state.extended_lvt & kMasked) != 0 || field(state.extended_lvt, 10, 8) != kNmiMode) {
    environment_.observe(Observation::Kind::pmi_dropped, cpu_, at);
    return;
  }
  put_in_flight(at);
  tick();
}

void LocalApic::put_in_flight(Cycle at) {
  environment_.observe(Observation::Kind::pmi_raised, cpu_, at);
  if (state.in_flight == kMaxInFlight) {
    environment_.observe(Observation::Kind::nmi_merged, cpu_, at);
    return;
  }
  state.arrivals[state.in_flight++] = at + environment_.choices.pmi_skid;
}

void LocalApic::tick() {
  const Cycle now = timebase_.cycle_at(sc_core::SC_ZERO_TIME);
  while (!state.held && state.in_flight != 0 && state.arrivals[0] <= now) {
    std::copy_n(state.arrivals.begin() + 1, --state.in_flight, state.arrivals.begin());
    if (tests_mask_on_request() || passes_lvtpc(now)) {
      nmi.pulse();
    }
  }
  schedule();
}

bool LocalApic::tests_mask_on_request() const {
  return environment_.profile->vendor == Vendor::amd ||
         environment_.choices.lvtpc_masks == Choices::Masking::at_request;
}

// On Intel, a PMI that passes masks the entry behind it.
bool LocalApic::passes_lvtpc(Cycle at) {
  const bool masked = (state.lvtpc & kMasked) != 0;
  if (masked && environment_.choices.masked_pmi == Choices::MaskedPmi::held &&
      !state.waits_for_unmask) {
    state.waits_for_unmask = true;
    return false;
  }
  if (masked || field(state.lvtpc, 10, 8) != kNmiMode) {
    environment_.observe(Observation::Kind::pmi_dropped, cpu_, at);
    return false;
  }
  if (environment_.profile->vendor == Vendor::intel) {
    state.lvtpc |= kMasked;
  }
  return true;
}

void LocalApic::schedule() {
  timer_.set(state.held || state.in_flight == 0 ? kNever : state.arrivals[0]);
}

}  // namespace pmusim::model
