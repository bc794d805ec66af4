#include <cstdlib>

#include "model/apic/local_apic.h"
#include "model/platform/memory_target.h"
#include "model/platform/pmu.h"
#include "model/tests/bench.h"

namespace pmusim::model {
namespace {

struct ForeignCore : sc_core::sc_module {
  SC_HAS_PROCESS(ForeignCore);

  ForeignCore(const sc_core::sc_module_name& name, InterruptLine& line) : sc_module(name) {
    SC_METHOD(note_nmi);
    sensitive << line.posedge_event();
    dont_initialize();
  }

  void note_nmi() { nmi_time = sc_core::sc_time_stamp().value(); }

  Initiator msrs{"msrs"};
  Initiator pmcs{"pmcs"};
  Initiator apic_registers{"apic_registers"};
  Cycle nmi_time = kNever;
};

// Wires the modules as another virtual platform would, with no Platform and its own sc_start().
// Returns the time of the NMI.
Cycle nmi_time_in_a_foreign_platform() {
  const Profile profile = load_profile(parse_document("skylake-x", "cpu"), ".");
  const Environment environment{&profile, {.pmi_skid = 7}};
  Timebase timebase("timebase");
  Pmu pmu("pmu", 0, environment, timebase);
  intel::DebugStore debug_store("debug_store", timebase);
  LocalApic apic("apic", 0, environment, timebase);
  MemoryTarget memory("memory");
  InterruptLine pmi("pmi");
  InterruptLine nmi("nmi");
  ForeignCore core("core", nmi);
  core.msrs.socket.bind(pmu.msrs);
  core.pmcs.socket.bind(pmu.pmcs);
  core.apic_registers.socket.bind(apic.registers);
  debug_store.memory.socket.bind(memory.socket);
  pmu.records.bind(debug_store);
  pmu.pmi.line.bind(pmi);
  apic.pmi.bind(pmi);
  apic.nmi.line.bind(nmi);
  pmu.reset(profile.core_types.front());

  sc_core::sc_start(sc_core::SC_ZERO_TIME);
  core.apic_registers.write(kLvtpc, kLvtNmi, sc_core::SC_ZERO_TIME);
  pmu.start_work(work(1000, {rate(kBranches)}), 0);
  core.msrs.write(msr::kWidePmc, minus(100), timebase.delay_to(10));
  core.msrs.write(msr::kSelect, kBranches | kOn | kInt, timebase.delay_to(20));
  sc_core::sc_start();
  return core.nmi_time;
}

// SystemC elaborates once, so this needs a process of its own.
TEST(StandaloneDeathTest, TheModulesRunUnderAnotherOwnersKernel) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(std::_Exit(nmi_time_in_a_foreign_platform()), testing::ExitedWithCode(20 + 100 + 7),
              "^$");
}

}  // namespace
}  // namespace pmusim::model
