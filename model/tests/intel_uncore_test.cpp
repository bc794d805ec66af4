#include <array>
#include <string>
#include <string_view>
#include <tuple>

#include "model/intel/uncore_layout.h"
#include "model/tests/bench.h"

namespace pmusim::model {
namespace {

constexpr std::uint32_t pci_device(unsigned slot, unsigned function) {
  return 0x80000000 + (slot << 15 | function << 12);
}

// A box's control register, and the registers of its first counter.
struct BoxAddresses {
  std::string_view name;
  std::uint32_t control;
  std::uint32_t select;
  std::uint32_t counter;
};

constexpr BoxAddresses kSkylakeCha0{"cha_0", 0xe00, 0xe01, 0xe08};
constexpr BoxAddresses kSkylakeCha1{"cha_1", 0xe10, 0xe11, 0xe18};
constexpr BoxAddresses kSkylakeImc{"imc_0", pci_device(10, 2) + 0xf4, pci_device(10, 2) + 0xd8,
                                   pci_device(10, 2) + 0xa0};
constexpr BoxAddresses kSapphireCha{"cha_0", 0x2000, 0x2002, 0x2008};
constexpr BoxAddresses kAlderCbox{"cbox_0", 0, 0x2000, 0x2002};
constexpr BoxAddresses kAlderImc{"imc_0", 0xfedcd9c4, 0xfedcd9d0, 0xfedcd9e8};
constexpr std::uint32_t kAlderGlobalControl = 0x2ff0;
constexpr std::uint64_t kBoxEvent = 0x134;

class IntelUncore : public BenchTest {
 protected:
  IntelUncore() { power_on("skylake-x", 2); }

  // An MSR, or so many bytes of a device.
  std::uint64_t load(std::uint32_t address, unsigned bytes = 8) {
    return address < pci_device(0, 0) ? rdmsr(address)
                                      : platform.read_io(0, address, bytes).value();
  }
  void store(std::uint32_t address, std::uint64_t value, unsigned bytes = 4) {
    EXPECT_TRUE(address < pci_device(0, 0) ? platform.write_msr(0, address, value)
                                           : platform.write_io(0, address, bytes, value))
        << std::hex << address;
  }

  Work work_in(std::string_view box, Cycle occurrences, std::uint64_t event = kBoxEvent) {
    const Signal signal =
        intel::box_selector(*intel::uncore_layout(profile)->box_named(box), event).signal;
    return work(occurrences, {rate(signal.code, 1, 1, signal.unit)});
  }

  // What the first counter holds after so many more occurrences.
  std::uint64_t after(const BoxAddresses& box, Cycle occurrences) {
    run(work_in(box.name, occurrences));
    return load(box.counter);
  }
};

TEST_F(IntelUncore, ABoxCountsItsOwnEventForEveryCpu) {
  store(kSkylakeCha0.select, kEnable | kBoxEvent);
  store(kSkylakeCha1.select, kEnable | kBoxEvent);
  platform.start_work(1, work_in("cha_1", 20));
  run(work_in("cha_1", 100));
  run(work_in("cha_1", 3, kBoxEvent + 1));
  EXPECT_EQ((Words{load(kSkylakeCha0.counter), rdmsr(kSkylakeCha1.counter, 1)}), (Words{0, 120}));
}

TEST_F(IntelUncore, EachStyleOfControlFreezesAndClearsItsBox) {
  struct Style {
    const char* cpu;
    BoxAddresses box;
    std::uint64_t freeze;
    std::uint64_t clear_counters;
    std::uint64_t clear_selects;
  };
  for (const Style& style : {Style{"skylake-x", kSkylakeCha0, bit(8), bit(1), bit(0)},
                             Style{"skylake-x", kSkylakeImc, bit(8), bit(1), bit(0)},
                             Style{"sapphirerapids", kSapphireCha, bit(0), bit(9), bit(8)},
                             Style{"alderlake", kAlderImc, bit(0), bit(2), bit(1)}}) {
    power_on(style.cpu);
    store(style.box.select, kEnable | kBoxEvent);
    Words counts{after(style.box, 10)};
    for (const std::uint64_t control :
         {style.freeze, std::uint64_t{0}, style.clear_counters, style.clear_selects}) {
      store(style.box.control, control);
      EXPECT_EQ(load(style.box.control, 4), control & style.freeze);
      counts.push_back(after(style.box, 10));
    }
    EXPECT_EQ(counts, (Words{10, 10, 20, 10, 10})) << style.cpu << ' ' << style.box.name;
    EXPECT_EQ(load(style.box.select, 4), 0U);
  }
}

TEST_F(IntelUncore, AControlLeavesOtherBoxesAlone) {
  store(kSkylakeCha1.select, kEnable | kBoxEvent);
  run(work_in("cha_1", 10));
  store(kSkylakeCha0.control, bit(8) | bit(1) | bit(0));
  EXPECT_EQ(after(kSkylakeCha1, 5), 15U);
}

TEST_F(IntelUncore, ACounterNeedsItsEnableBitOrElseAnEventCode) {
  const auto counts_under = [&](const BoxAddresses& box, const Words& selects) {
    Words counts;
    for (const std::uint64_t select : selects) {
      store(box.select, select);
      counts.push_back(after(box, 10));
    }
    return counts;
  };
  EXPECT_EQ(counts_under(kSkylakeCha0, {kBoxEvent, kEnable | kBoxEvent, kBoxEvent}),
            (Words{0, 10, 10}));
  power_on("sapphirerapids");
  EXPECT_EQ(counts_under(kSapphireCha, {kEnable, kBoxEvent, kEnable}), (Words{0, 10, 10}));
  EXPECT_EQ(seen(Kind::counter_started), Words{10});
  EXPECT_EQ(seen(Kind::counter_stopped), Words{20});
}

TEST_F(IntelUncore, TheGlobalEnableGatesAClientsBoxesButNotItsMemoryControllers) {
  power_on("alderlake");
  store(kAlderCbox.select, kEnable | kBoxEvent);
  store(kAlderImc.select, kBoxEvent);
  Words counts;
  for (const std::uint64_t global : Words{0, bit(29), 0}) {
    store(kAlderGlobalControl, global);
    counts.push_back(after(kAlderCbox, 10));
    counts.push_back(after(kAlderImc, 1));
  }
  EXPECT_EQ(counts, (Words{0, 1, 10, 2, 10, 3}));
}

TEST_F(IntelUncore, ACounterWrapsAtItsWidthWithoutAnInterrupt) {
  for (const auto& [cpu, box, width] :
       {std::tuple{"skylake-x", kSkylakeCha0, 48U}, std::tuple{"alderlake", kAlderCbox, 44U},
        std::tuple{"alderlake", kAlderImc, 64U}}) {
    power_on(cpu);
    if (box.name == kAlderCbox.name) {
      store(kAlderGlobalControl, bit(29));
    }
    store(box.counter, bits(63, 0), 8);
    store(box.select, kEnable | kInt | kBoxEvent);
    EXPECT_EQ((Words{load(box.counter), after(box, 5)}), (Words{bits(width - 1, 0), 4})) << width;
    EXPECT_EQ(platform.counter(platform.counter_at(0, box.counter).value()).odometer, 5U);
    EXPECT_FALSE(platform.nmi_ready(0));
  }
}

TEST_F(IntelUncore, AReadOfTheLowerHalfLatchesTheUpper) {
  const std::uint32_t lower = kSkylakeImc.counter;
  store(lower, 0xffffffff);
  store(lower + 4, 7);
  store(kSkylakeImc.select, kEnable | kBoxEvent);
  EXPECT_EQ(load(lower, 4), 0xffffffffU);
  run(work_in("imc_0", 3));
  EXPECT_EQ((Words{load(lower + 4, 4), load(lower, 4), load(lower + 4, 4)}), (Words{7, 2, 8}));
}

TEST_F(IntelUncore, TheDiscoveryTableDescribesTheBoxesThatItLists) {
  power_on("sapphirerapids");
  const std::uint64_t table = load(pci_device(0, 1) + 0x10, 4);
  const auto word = [&](std::uint64_t at) { return load(at, 4) | load(at + 4, 4) << 32; };
  const std::uint64_t stride = 8 * field(word(table), 15, 8);
  constexpr std::array<const char*, 8> kKindOfType = {"cha", "iio", "",    "",
                                                      "pcu", "",    "imc", "m2m"};
  // For MSRs, memory and PCI.
  constexpr std::array<unsigned, 3> kSelectStep = {1, 4, 8};
  constexpr std::array<unsigned, 3> kCounterStep = {1, 8, 8};

  std::string names;
  for (std::uint64_t entry = 1; entry <= field(word(table), 25, 16); ++entry) {
    const std::uint64_t at = table + entry * stride;
    const std::uint64_t shape = word(at);
    const std::uint64_t access = field(shape, 63, 62);
    const std::uint64_t control = word(at + 8) + (access == 2 ? pci_device(0, 0) : 0);
    const std::string name = kKindOfType.at(field(word(at + 16), 15, 0)) +
                             ('_' + std::to_string(field(word(at + 16), 31, 16)));
    names += name + ' ';

    const std::uint64_t last = field(shape, 7, 0) - 1;
    const std::uint64_t counter = control + field(shape, 31, 24) + last * kCounterStep.at(access);
    store(counter, bits(63, 0), 8);
    EXPECT_EQ(load(counter), bits(field(shape, 23, 16) - 1, 0)) << name;
    store(control + field(shape, 15, 8) + last * kSelectStep.at(access), kBoxEvent);
    run(work_in(name, 10));
    store(control, bit(0));
    run(work_in(name, 100));
    EXPECT_EQ(load(counter), 9U) << name;
    EXPECT_FALSE(platform.counter_at(0, counter + kCounterStep.at(access))) << name;
  }
  EXPECT_EQ(names, "pcu_0 cha_0 iio_0 imc_0 m2m_0 cha_1 iio_1 imc_1 m2m_1 ");
}

TEST_F(IntelUncore, AnUnbootedPackageShowsASecondDiscoveryDevice) {
  power_on("sapphirerapids");
  EXPECT_EQ(load(pci_device(0, 1), 4), 0x09a78086U);
  EXPECT_FALSE(platform.read_io(0, pci_device(31, 1), 4));
  choose("unbooted-package", "present");
  EXPECT_EQ((Words{load(pci_device(31, 1), 4), load(pci_device(31, 1) + 0x10, 4)}),
            (Words{0x09a78086, load(pci_device(0, 1) + 0x10, 4)}));
}

TEST_F(IntelUncore, FreeRunningCountersFollowTheClockAndCannotBeWritten) {
  constexpr std::uint32_t kIoClock = 0xa45;
  constexpr std::uint32_t kFirstPort = 0xb00;
  EXPECT_EQ((Words{rdmsr(kIoClock), rdmsr(kFirstPort)}), Words(2, bit(36) - 10'000));
  store(0xa40, bit(8) | bit(1));  // freezes and clears the box beside them
  EXPECT_FALSE(platform.write_msr(0, kIoClock, 0));
  idle(100'000);
  EXPECT_EQ((Words{rdmsr(kIoClock), rdmsr(kFirstPort)}), (Words{15'000, 10'000}));
  EXPECT_EQ(platform.odometer(1, FreeCounter::first_of_boxes), 25'000U);
}

TEST_F(IntelUncore, ARestoreBringsBackCountsControlsAndWorkUnderWay) {
  store(kSkylakeCha0.select, kEnable | kBoxEvent);
  platform.start_work(0, work_in("cha_0", 100));
  idle(30);
  const auto saved = platform.save();
  idle(200);
  store(kSkylakeCha0.control, bit(8) | bit(1) | bit(0));
  platform.restore(*saved);
  EXPECT_EQ((Words{load(kSkylakeCha0.control), load(kSkylakeCha0.counter)}), (Words{0, 30}));
  idle(200);
  EXPECT_EQ(load(kSkylakeCha0.counter), 100U);
}

TEST_F(IntelUncore, OtherProcessorsHaveNoBoxes) {
  for (const char* cpu : {"haswell", "icelake-x", "zen4"}) {
    power_on(cpu);
    EXPECT_EQ(intel::uncore_layout(profile), nullptr) << cpu;
    EXPECT_FALSE(platform.read_msr(0, kSkylakeCha0.counter)) << cpu;
    EXPECT_FALSE(platform.write_msr(0, kSkylakeCha0.select, kEnable)) << cpu;
    EXPECT_FALSE(platform.read_io(0, pci_device(0, 0), 4)) << cpu;
  }
}

}  // namespace
}  // namespace pmusim::model
