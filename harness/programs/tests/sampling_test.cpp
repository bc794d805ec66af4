#include <algorithm>

#include "harness/programs/tests/perf_test.h"

namespace pmusim {
namespace {

std::size_t samples_in(const std::vector<RingRecord>& records) {
  return std::ranges::count(records, PERF_RECORD_SAMPLE, &RingRecord::type);
}

TEST(Sampling, ADrainedRingWrapsAndLosesNothing) {
  const Booted machine;
  perf_event_attr attr = branches(100'000);
  attr.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_READ;
  const int fd = machine.open(attr);
  perf_event_mmap_page* page = machine.map(fd, 1 + 2);
  std::uint64_t seen = 0;
  for (int round = 0; round < 8; ++round) {
    machine.retire("branches", 150 * attr.sample_period);
    for (const RingRecord& record : drain(page)) {
      ASSERT_THAT(record.words, ElementsAre(1000ULL << 32 | 1000, ++seen * attr.sample_period));
    }
  }
  EXPECT_EQ(seen, 8 * 150);
  EXPECT_GT(page->data_head, 3 * page->data_size);
  EXPECT_THAT(machine.finish(), IsEmpty());
}

TEST(Sampling, AFullRingReportsItsLossOnceTheTailMoves) {
  const Booted machine;
  const int fd = machine.open(branches(100'000));
  perf_event_mmap_page* page = machine.map(fd, 1 + 1);
  machine.retire("branches", 300 * 100'000);
  const std::size_t kept = samples_in(drain(page));
  EXPECT_EQ(kept, kPage / 16 - 1);
  machine.retire("branches", 100'000);
  const std::vector<RingRecord> records = drain(page);
  ASSERT_EQ(records.size(), 2);
  EXPECT_EQ(records[0].type, PERF_RECORD_LOST);
  EXPECT_EQ(records[0].words[1], 300 - kept);
  EXPECT_THAT(machine.finish(), IsEmpty());
}

TEST(Sampling, AReadOnlyRingIsOverwritten) {
  const Booted machine;
  const int fd = machine.open(branches(100'000));
  const perf_event_mmap_page* page = machine.map(fd, 1 + 1, PROT_READ);
  machine.retire("branches", 1000 * 100'000);
  EXPECT_EQ(page->data_head, 1000 * 16);
  EXPECT_EQ(page->data_tail, 0);
  EXPECT_THAT(machine.finish(), IsEmpty());
}

TEST(Sampling, ThePeriodAndRefreshIoctlsTakeEffect) {
  const Booted machine("zen4");
  perf_event_attr attr = branches(1000);
  attr.disabled = 1;
  const int fd = machine.open(attr);
  perf_event_mmap_page* page = machine.map(fd, 1 + 1);
  const std::uint64_t period = 5001;
  EXPECT_DONE(pmusim_perf_ioctl(machine, fd, PERF_EVENT_IOC_PERIOD, &period));
  machine.ioctl(fd, PERF_EVENT_IOC_REFRESH, 3);
  machine.retire("branches", 10 * period);
  EXPECT_EQ(samples_in(drain(page)), 3);
  EXPECT_THAT(machine.read(fd), ElementsAre(3 * period));
  EXPECT_THAT(machine.finish(), IsEmpty());
}

TEST(Sampling, SamplesWithNoRingOfTheirOwnAreNoViolation) {
  const Booted machine;
  const int unmapped = machine.open(branches(1000));
  perf_event_attr faults = user_event(PERF_COUNT_SW_PAGE_FAULTS, PERF_TYPE_SOFTWARE);
  faults.sample_period = 2;
  machine.open(faults);
  const int owner = machine.open(branches(2000));
  perf_event_mmap_page* page = machine.map(owner, 1 + 1);
  machine.ioctl(machine.open(branches(5000)), PERF_EVENT_IOC_SET_OUTPUT, owner);
  machine.retire("branches", 10'000);
  machine.retire("page-faults", 10);
  EXPECT_THAT(machine.read(unmapped), ElementsAre(10'000));
  EXPECT_EQ(samples_in(drain(page)), 5 + 2);
  EXPECT_THAT(machine.finish(), IsEmpty());
}

// scenarios/abc-assist-race.yaml, with the events opened by the program.
std::pair<std::uint64_t, std::vector<std::string>> abc_race(const std::string& description) {
  const Booted machine(description);
  const auto precise = [](std::uint64_t config) {
    perf_event_attr attr = branches(100);
    attr.type = PERF_TYPE_RAW;
    attr.config = config;
    attr.precise_ip = 2;
    attr.disabled = 1;
    return attr;
  };
  perf_event_attr leader = precise(0x81d0);
  leader.sample_type |= PERF_SAMPLE_READ;
  leader.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_ID;
  const int b = machine.open(leader, -1, -1, 0);
  const int a = machine.open(branches(4), b, -1, 0);
  const int c = machine.open(precise(0x82d0), -1, -1, 0);
  for (const int fd : {a, b, c}) {
    machine.map(fd, 1 + 64);
  }
  machine.ioctl(b, PERF_EVENT_IOC_ENABLE);
  machine.ioctl(c, PERF_EVENT_IOC_ENABLE);
  machine.step("fill-pebs: {with: " + event_name(c) + ", room: 3}");
  machine.retire("branches", 1);
  machine.step("assist: " + event_name(b));
  machine.retire("branches", 2);
  machine.step("assist: " + event_name(b));
  machine.retire("branches", 2);
  machine.step("assist: " + event_name(c));
  machine.ioctl(b, PERF_EVENT_IOC_DISABLE);
  EXPECT_EQ(machine.truth(a), 5);
  const std::uint64_t count = machine.read(a)[0];
  return {count, machine.finish()};
}

TEST(Sampling, TheChecksCatchTheAbcRace) {
  EXPECT_THAT(abc_race("lunarlake"), testing::Pair(5, IsEmpty()));
  const auto [count, violations] =
      abc_race("{cpu: lunarlake, patch: '" PMUSIM_SOURCE_DIR "/scenarios/undo/early-drain.cocci'}");
  EXPECT_EQ(count, (1ULL << 48) + 5);
  EXPECT_THAT(violations, Contains(AllOf(StartsWith("monotonic: "), HasSubstr("(assist: fd"),
                                         HasSubstr("intel_perf_event_update_pmc"))));
  EXPECT_THAT(violations, Contains(StartsWith("exact: ")));
  EXPECT_THAT(violations, Contains(StartsWith("sample-fields: ")));
}

}  // namespace
}  // namespace pmusim
