// Someone else's virtual platform, with its own core, memory, 2 GHz clock and sc_main(), gets a
// Skylake PMU. The core samples every thousandth load with PEBS, and takes an NMI for every second
// record.
#include <pmusim/model/apic/local_apic.h>
#include <pmusim/model/core/selector.h>
#include <pmusim/model/platform/pmu.h>
#include <pmusim/model/profiles/built_in.h>
#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <functional>
#include <iostream>
#include <systemc>

namespace {

namespace model = pmusim::model;
using sc_core::sc_time;

constexpr std::uint32_t kPmc0 = 0x4c1;
constexpr std::uint32_t kEventSelect0 = 0x186;
constexpr std::uint32_t kGlobalStatus = 0x38e;
constexpr std::uint32_t kGlobalCtrl = 0x38f;
constexpr std::uint32_t kGlobalStatusReset = 0x390;
constexpr std::uint32_t kPebsEnable = 0x3f1;
constexpr std::uint32_t kDsArea = 0x600;

constexpr std::uint64_t kLoads = 0x81d0;
constexpr std::uint64_t kEnabledInUserMode = 0x410000;
constexpr std::uint32_t kDeliverAsNmi = 0x400;
// The record comes with the first load after the counter has wrapped.
constexpr std::uint64_t kCounterStart = model::kCounterMask + 1 - 999;

// The DS area is at address 0.
constexpr std::size_t kPebsBase = 4, kPebsIndex = 5, kPebsEnd = 6, kPebsThreshold = 7, kReset0 = 8;
constexpr std::uint64_t kBufferAddress = 0x400;
constexpr std::uint64_t kRecordBytes = 200;

struct Ram : sc_core::sc_module {
  explicit Ram(const sc_core::sc_module_name& name) : sc_module(name) {
    socket.register_b_transport(this, &Ram::access);
  }

  void access(tlm::tlm_generic_payload& payload, sc_time& /*delay*/) {
    const std::size_t size = payload.get_data_length();
    if (size > sizeof words || payload.get_address() > sizeof words - size) {
      payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
      return;
    }
    unsigned char* own = reinterpret_cast<unsigned char*>(words.data()) + payload.get_address();
    unsigned char* other = payload.get_data_ptr();
    std::memcpy(payload.is_write() ? own : other, payload.is_write() ? other : own, size);
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  tlm_utils::simple_target_socket<Ram> socket{"socket"};
  std::array<std::uint64_t, 512> words{};
};

struct Core : sc_core::sc_module {
  SC_HAS_PROCESS(Core);
  using Socket = tlm_utils::simple_initiator_socket<Core>;

  Core(const sc_core::sc_module_name& name, Ram& own_ram, std::function<void()> start_loads)
      : sc_module(name), ram(own_ram), run_loads(std::move(start_loads)) {
    SC_THREAD(run_firmware);
    SC_METHOD(handle_nmi);
    sensitive << nmi.pos();
    dont_initialize();
  }

  // An MSR is 8 bytes at its number, and an APIC register 4 at its offset. An error is a #GP.
  template <typename Word>
  Word access(Socket& socket, tlm::tlm_command command, std::uint64_t address, Word word = 0) {
    tlm::tlm_generic_payload payload;
    payload.set_command(command);
    payload.set_address(address);
    payload.set_data_ptr(reinterpret_cast<unsigned char*>(&word));
    payload.set_data_length(sizeof word);
    sc_time delay = sc_core::SC_ZERO_TIME;
    socket->b_transport(payload, delay);
    if (payload.is_response_error()) {
      SC_REPORT_ERROR(name(), "#GP");
    }
    return word;
  }

  void write_msr(std::uint32_t number, std::uint64_t value) {
    access(msrs, tlm::TLM_WRITE_COMMAND, number, value);
  }
  void unmask_pmi() {
    access(apic, tlm::TLM_WRITE_COMMAND, model::LocalApic::kLvtpc, kDeliverAsNmi);
  }

  void run_firmware() {
    ram.words[kPebsBase] = ram.words[kPebsIndex] = kBufferAddress;
    ram.words[kPebsThreshold] = kBufferAddress + 2 * kRecordBytes;
    ram.words[kPebsEnd] = sizeof ram.words;
    ram.words[kReset0] = kCounterStart;
    unmask_pmi();
    write_msr(kDsArea, 0);
    write_msr(kPebsEnable, 1);
    write_msr(kPmc0, kCounterStart);
    write_msr(kEventSelect0, kLoads | kEnabledInUserMode);
    write_msr(kGlobalCtrl, 1);

    wait(1, sc_core::SC_US);
    run_loads();
    wait(2100.2, sc_core::SC_NS);
    std::cout << sc_core::sc_time_stamp() << ": RDPMC shows "
              << access<std::uint64_t>(pmcs, tlm::TLM_READ_COMMAND, 0) - kCounterStart
              << " loads since the last record\n";
  }

  void handle_nmi() {
    std::cout << sc_core::sc_time_stamp() << ": NMI with "
              << (ram.words[kPebsIndex] - kBufferAddress) / kRecordBytes << " records\n";
    ram.words[kPebsIndex] = kBufferAddress;
    write_msr(kGlobalStatusReset,
              access<std::uint64_t>(msrs, tlm::TLM_READ_COMMAND, kGlobalStatus));
    unmask_pmi();
  }

  Socket msrs{"msrs"};
  Socket pmcs{"pmcs"};
  Socket apic{"apic"};
  sc_core::sc_in<bool> nmi{"nmi"};
  Ram& ram;
  std::function<void()> run_loads;
};

}  // namespace

int sc_main(int /*argc*/, char* /*argv*/[]) {
  const model::Profile& profile = model::built_in_profile("skylake-x");
  const model::Environment environment{&profile, {.pmi_skid = 20}};
  model::Timebase timebase("timebase", sc_time(500, sc_core::SC_PS));
  model::Pmu pmu("pmu", 0, environment, timebase);
  model::intel::DebugStore debug_store("debug_store", timebase);
  model::LocalApic apic("apic", 0, environment, timebase);
  model::InterruptLine pmi("pmi");
  model::InterruptLine nmi("nmi");

  // The PMU sees no instructions. The core tells it what the coming cycles hold.
  model::Work loads{.ring = model::Ring::user, .cycles = 5000, .rate_count = 1};
  loads.rates[0] = {model::decode_selector(profile, model::Unit::core, kLoads).signal};
  Ram ram("ram");
  Core core("core", ram, [&] { pmu.start_work(loads, timebase.cycle_at(sc_core::SC_ZERO_TIME)); });

  core.msrs.bind(pmu.msrs);
  core.pmcs.bind(pmu.pmcs);
  core.apic.bind(apic.registers);
  pmu.records.bind(debug_store);
  debug_store.memory.socket.bind(ram.socket);
  pmu.pmi.line.bind(pmi);
  apic.pmi.bind(pmi);
  apic.nmi.line.bind(nmi);
  core.nmi.bind(nmi);
  pmu.reset(profile.core_types.front());

  sc_core::sc_start();
  return 0;
}
