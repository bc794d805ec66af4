#pragma once

#include <tlm_utils/passthrough_target_socket.h>

#include <array>
#include <cstdint>
#include <systemc>

#include "model/core/environment.h"
#include "model/core/extended_interrupts.h"
#include "model/core/pulse_output.h"
#include "model/core/timebase.h"

namespace pmusim::model {

// The part of a local APIC that turns PMIs into NMIs: the LVTPC entry, the one for IBS, and the
// skid.
class LocalApic : public sc_core::sc_module, public ExtendedInterrupts {
 public:
  static constexpr std::uint32_t kIdRegister = 0x20;
  static constexpr std::uint32_t kLvtpc = 0x340;
  static constexpr std::uint32_t kExtendedLvt = 0x500;
  static constexpr std::uint32_t kMasked = 1U << 16;
  static constexpr unsigned kMaxInFlight = 16;

  struct State {
    std::uint32_t lvtpc = kMasked;
    std::uint32_t extended_lvt = kMasked;
    bool held = false;
    bool waits_for_unmask = false;
    unsigned in_flight = 0;
    std::array<Cycle, kMaxInFlight> arrivals{};  // oldest first
  };

  tlm_utils::passthrough_target_socket<LocalApic> registers{"registers"};
  sc_core::sc_in<bool> pmi{"pmi"};
  PulseOutput nmi{"nmi"};
  State state;

  LocalApic(const sc_core::sc_module_name& name, unsigned cpu, const Environment& environment,
            Timebase& timebase);

  void request_extended(Cycle at) override;
  void hold_pmis();
  void deliver_pmis();
  void withdraw_pmis();
  void repeat_pmi_on_unmask();
  bool is_busy() const { return timer_.is_set(); }

 private:
  SC_HAS_PROCESS(LocalApic);

  void access(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  std::uint32_t read(std::uint32_t offset) const;
  void write_lvtpc(std::uint32_t value, Cycle at);
  void receive_pmi();
  void tick();
  void request(Cycle at);
  void put_in_flight(Cycle at);
  bool tests_mask_on_request() const;
  bool passes_lvtpc(Cycle at);
  void schedule();

  unsigned cpu_;
  const Environment& environment_;
  Timebase& timebase_;
  Timer timer_;
};

}  // namespace pmusim::model
