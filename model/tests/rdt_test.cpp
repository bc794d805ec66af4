#include "model/platform/msr_names.h"
#include "model/tests/bench.h"

namespace pmusim::model {
namespace {

using rdt::Event;

constexpr std::uint64_t kQmError = bit(63);
constexpr std::uint64_t kQmUnavailable = bit(62);

class Rdt : public BenchTest {
 protected:
  Rdt() { power_on("zen5", 32); }

  void move(Event event, std::uint64_t bytes, unsigned cpu = 0) {
    run(work(bytes, {{signal_of(event)}}), cpu);
  }
  std::uint64_t read_event(std::uint64_t rmid, Event event, unsigned cpu = 0) {
    wrmsr(msr::kQmSelect, rmid << 32 | static_cast<unsigned>(event), cpu);
    return rdmsr(msr::kQmCounter, cpu);
  }
};

TEST_F(Rdt, TrafficGoesToTheLoadedRmidInTheCpusDomain) {
  wrmsr(msr::kAssociation, bit(32) | 4095, 1);
  wrmsr(msr::kAssociation, 4095, 16);
  move(Event::total, 640, 1);
  move(Event::local, 128, 1);
  move(Event::local, 64, 16);
  EXPECT_EQ((Words{read_event(4095, Event::total), read_event(4095, Event::local),
                   read_event(4095, Event::total, 31), read_event(0, Event::total)}),
            (Words{12, 2, 1, 0}));
  EXPECT_EQ(platform.rmid(1), 4095U);
  EXPECT_EQ(platform.cpu_traffic(1), (rdt::Traffic{768, 128}));
  EXPECT_EQ(platform.rmid_traffic(1, 4095), (rdt::Traffic{64, 64}));
}

TEST_F(Rdt, AChangeOfRmidSplitsRunningWorkAndKeepsOddBytes) {
  platform.start_work(0, work(100, {{signal_of(Event::total), 3, 2}}));
  idle(30);
  wrmsr(msr::kAssociation, 1);
  idle(50);
  wrmsr(msr::kAssociation, 0);
  EXPECT_EQ(read_event(0, Event::total), 0U);
  idle(500);
  EXPECT_EQ((Words{platform.rmid_traffic(0, 0).total, platform.rmid_traffic(0, 1).total,
                   read_event(0, Event::total)}),
            (Words{75, 75, 1}));
}

TEST_F(Rdt, CountersWrapAtTheWidthThatCpuidImplies) {
  const auto width = [this](const char* cpu) {
    power_on(cpu);
    choose("mbm-start", "2^62-1");
    const std::uint64_t top = read_event(0, Event::total);
    move(Event::total, 3 * std::uint64_t{platform.cpuid(0, 0xf, 1)[1]});
    EXPECT_EQ(read_event(0, Event::total), 2U) << cpu;
    return static_cast<std::uint64_t>(std::bit_width(top));
  };
  EXPECT_EQ((Words{width("skylake-x"), width("zen2"), width("zen4")}), (Words{24, 44, 44}));
  choose("mbm-width", "32");
  choose("mbm-bytes-per-unit", "1000");
  EXPECT_EQ(width("skylake-x"), 32U);
  EXPECT_EQ(platform.cpuid(0, 0xf, 1), (CpuidWords{8, 1000, 191, 7}));
}

TEST_F(Rdt, BadSelectionsReadAsErrorsAndBadWritesFault) {
  power_on("skylake-x");
  EXPECT_EQ(
      (Words{read_event(192, Event::total), read_event(0, Event{0}), read_event(0, Event{4})}),
      Words(3, kQmError));
  EXPECT_FALSE(platform.write_msr(0, msr::kAssociation, 192));
  EXPECT_FALSE(platform.write_msr(0, msr::kQmSelect, bit(42)));
  EXPECT_FALSE(platform.write_msr(0, msr::kQmCounter, 0));
  EXPECT_EQ(msr_name(profile, msr::kAssociation), "PQR_ASSOC");
  power_on("lunarlake");
  EXPECT_FALSE(platform.read_msr(0, msr::kQmCounter));
  EXPECT_FALSE(platform.write_msr(0, msr::kAssociation, 0));
}

TEST_F(Rdt, AnRmidThatLeftThePoolRestartsFromZero) {
  choose("mbm-tracked-rmids", "3");
  choose("mbm-start", "100");
  wrmsr(msr::kAssociation, 1);
  move(Event::total, 640);
  EXPECT_EQ((Words{read_event(1, Event::total), read_event(1, Event::total)}),
            (Words{kQmUnavailable, 10}));
  wrmsr(msr::kAssociation, 2);
  EXPECT_EQ(read_event(1, Event::total), 10U);
  wrmsr(msr::kAssociation, 3);
  EXPECT_EQ((Words{read_event(1, Event::total), read_event(1, Event::total)}),
            Words(2, kQmUnavailable));
  wrmsr(msr::kAssociation, 1);
  move(Event::total, 64);
  EXPECT_EQ(platform.peek_msr(0, msr::kQmCounter), kQmUnavailable);
  EXPECT_EQ((Words{read_event(1, Event::total), read_event(1, Event::total),
                   read_event(1, Event::local), read_event(0, Event::total)}),
            (Words{kQmUnavailable, 1, kQmUnavailable, 100}));
  EXPECT_EQ(platform.rmid_traffic(0, 1).total, 704U);
}

TEST_F(Rdt, OccupancyStopsAtTheL3sSizeAndDrainsOnceUnloaded) {
  constexpr std::uint64_t kL3Bytes = 32 << 20;
  wrmsr(msr::kAssociation, 7);
  move(Event::occupancy, 2 * kL3Bytes);
  wrmsr(msr::kAssociation, 0);
  idle(choices.frequency_hz);
  choose("occupancy-drain", "6400");
  EXPECT_EQ(read_event(7, Event::occupancy), kL3Bytes / 64);
  idle(choices.frequency_hz / 2);
  wrmsr(msr::kAssociation, 7);
  idle(choices.frequency_hz);
  EXPECT_EQ(platform.occupancy(0, 7), kL3Bytes - 3200);
  wrmsr(msr::kAssociation, 0);
  idle(10'000 * choices.frequency_hz);
  EXPECT_EQ(read_event(7, Event::occupancy), 0U);
}

}  // namespace
}  // namespace pmusim::model
