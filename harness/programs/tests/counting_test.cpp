#include <sys/prctl.h>

#include <algorithm>

#include "harness/programs/tests/perf_test.h"

namespace pmusim {
namespace {

using testing::Gt;

TEST(Counting, FollowsEnableDisableAndReset) {
  for (const char* cpu : {"haswell", "sapphirerapids", "lunarlake", "zen2", "zen5"}) {
    SCOPED_TRACE(cpu);
    const Booted machine(cpu);
    perf_event_attr attr = branches();
    attr.disabled = 1;
    const int fd = machine.open(attr);
    machine.retire("branches", 5);
    machine.ioctl(fd, PERF_EVENT_IOC_ENABLE);
    machine.retire("branches", 700);
    machine.retire("instructions", 11);
    EXPECT_THAT(machine.read(fd), ElementsAre(700));
    machine.ioctl(fd, PERF_EVENT_IOC_RESET);
    machine.retire("branches", 30);
    machine.ioctl(fd, PERF_EVENT_IOC_DISABLE);
    machine.retire("branches", 9);
    EXPECT_THAT(machine.read(fd), ElementsAre(30));
    EXPECT_EQ(machine.truth(fd), 30);
    EXPECT_THAT(machine.finish(), IsEmpty());
  }
}

TEST(Counting, PrctlSwitchesTheEventsThatItsTaskOpened) {
  const Booted machine("{cpu: skylake-x, tasks: [main, other]}");
  EXPECT_DONE(pmusim_perf_prctl(machine, PR_TASK_PERF_EVENTS_DISABLE));
  const int leader = machine.open(branches());
  const int member = machine.open(branches(), leader);
  machine.step("switch: other");
  const int foreign = machine.open(branches(), -1, -1, 0);
  machine.step("switch: main");
  machine.retire("branches", 5);
  EXPECT_DONE(pmusim_perf_prctl(machine, PR_TASK_PERF_EVENTS_DISABLE));
  machine.retire("branches", 70);
  EXPECT_DONE(pmusim_perf_prctl(machine, PR_TASK_PERF_EVENTS_ENABLE));
  machine.retire("branches", 300);
  EXPECT_THAT(machine.read(leader), ElementsAre(305));
  EXPECT_THAT(machine.read(member), ElementsAre(305));
  EXPECT_THAT(machine.read(foreign), ElementsAre(375));
  EXPECT_REFUSED(pmusim_perf_prctl(machine, PR_SET_NAME), ENOSYS, "prctl");
  EXPECT_THAT(machine.finish(), IsEmpty());
}

TEST(Counting, AGroupIsReadInTheFormatAskedFor) {
  const Booted machine;
  perf_event_attr attr = branches();
  attr.disabled = 1;
  attr.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_ID | PERF_FORMAT_TOTAL_TIME_ENABLED;
  const int leader = machine.open(attr);
  const int member = machine.open(user_event(0x81d0, PERF_TYPE_RAW), leader);
  Values ids(2);
  EXPECT_DONE(pmusim_perf_ioctl(machine, leader, PERF_EVENT_IOC_ID, &ids[0]));
  EXPECT_DONE(pmusim_perf_ioctl(machine, member, PERF_EVENT_IOC_ID, &ids[1]));
  EXPECT_NE(ids[0], ids[1]);
  machine.ioctl(leader, PERF_EVENT_IOC_ENABLE, PERF_IOC_FLAG_GROUP);
  machine.retire("branches,r81d0", 3'000'000);
  machine.retire("mem_inst_retired.all_loads", 7);
  EXPECT_THAT(machine.read(leader),
              ElementsAre(2, Gt(1'000'000), 3'000'000, ids[0], 3'000'007, ids[1]));
  EXPECT_DONE(pmusim_perf_close(machine, leader));
  EXPECT_THAT(machine.read(member), ElementsAre(3'000'007));
  EXPECT_THAT(machine.finish(), IsEmpty());
}

TEST(Counting, AMemberCanJoinAGroupThatRuns) {
  const Booted machine;
  perf_event_attr attr = user_event(PERF_COUNT_SW_TASK_CLOCK, PERF_TYPE_SOFTWARE);
  attr.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
  const int leader = machine.open(attr);
  machine.retire("branches", 3000);
  const int first = machine.open(branches(), leader);
  machine.retire("branches", 100);
  const int second = machine.open(branches(), leader);
  machine.retire("branches", 20);
  EXPECT_THAT(machine.read(leader), ElementsAre(Gt(1000), Gt(1000), Gt(1000)));
  EXPECT_THAT(machine.read(first), ElementsAre(120));
  EXPECT_THAT(machine.read(second), ElementsAre(20));
  EXPECT_THAT(machine.finish(), IsEmpty());
}

TEST(Counting, TicksMultiplexMoreEventsThanCounters) {
  const Booted machine("zen4");
  perf_event_attr attr = branches();
  attr.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
  std::vector<int> fds(12);
  std::ranges::generate(fds, [&] { return machine.open(attr); });
  constexpr std::uint64_t kBranches = 144'000'000;
  machine.retire("branches", kBranches);
  for (const int fd : fds) {
    const Values values = machine.read(fd);
    EXPECT_NEAR(1.0 * values[2] / values[1], 0.5, 0.05);
    EXPECT_NEAR(1.0 * values[0] * values[1] / values[2], kBranches, kBranches / 50.0);
  }
  EXPECT_THAT(machine.finish(), IsEmpty());
}

TEST(Counting, SoftwareEventsAndTimeMove) {
  const Booted machine("{cpu: skylake-x, hardware: {frequency: 2GHz}}");
  const int faults = machine.open(user_event(PERF_COUNT_SW_PAGE_FAULTS, PERF_TYPE_SOFTWARE));
  const int clock = machine.open(user_event(PERF_COUNT_SW_TASK_CLOCK, PERF_TYPE_SOFTWARE));
  machine.retire("page-faults", 17);
  EXPECT_DONE(pmusim_perf_tick(machine, 5));
  std::uint64_t cycles = 0;
  std::uint64_t nanoseconds = 0;
  EXPECT_DONE(pmusim_perf_time(machine, &cycles, &nanoseconds));
  EXPECT_NEAR(nanoseconds, 5e6, 1e4);
  EXPECT_EQ(nanoseconds, cycles / 2);
  EXPECT_THAT(machine.read(faults), ElementsAre(17));
  EXPECT_NEAR(machine.read(clock)[0], 5e6, 1e5);
  EXPECT_THAT(machine.finish(), IsEmpty());
}

TEST(Counting, TheCallerFollowsItsTaskAcrossCpus) {
  const Booted machine("{cpu: zen4, cpus: 2, tasks: [main, other]}");
  const int own = machine.open(branches());
  const int others = machine.open(branches(), -1, 1001);
  const int on_cpu1 = machine.open(branches(), -1, -1, 1);
  machine.retire("branches", 1);
  machine.step("{switch: main, cpu: 1}");
  machine.retire("branches", 20);
  machine.step("[{switch: other, cpu: 1}, {count: {" + event_name(others) + ": 300}}]");
  EXPECT_THAT(machine.read(own), ElementsAre(21));
  EXPECT_THAT(machine.read(others), ElementsAre(300));
  EXPECT_THAT(machine.read(on_cpu1), ElementsAre(320));
  EXPECT_THAT(machine.finish(), IsEmpty());
}

TEST(Counting, APmuIsChosenByItsType) {
  const Booted hybrid("{cpu: alderlake, cpus: [core, atom]}");
  const std::uint64_t atom = hybrid.type_of("cpu_atom");
  const int on_core = hybrid.open(branches());
  const int on_atom = hybrid.open(user_event(atom << 32 | PERF_COUNT_HW_BRANCH_INSTRUCTIONS));
  hybrid.retire("branches", 4);
  hybrid.step("{switch: main, cpu: 1}");
  hybrid.retire("branches", 50);
  EXPECT_THAT(hybrid.read(on_core), ElementsAre(4));
  EXPECT_THAT(hybrid.read(on_atom), ElementsAre(50));
  EXPECT_THAT(hybrid.finish(), IsEmpty());

  const Booted amd("zen4");
  perf_event_attr attr = user_event(0xff04, amd.type_of("amd_l3"));
  attr.exclude_kernel = 0;
  const int l3 = amd.open(attr, -1, -1, 0);
  amd.retire("amd_l3/event=4,umask=0xff/", 600);
  EXPECT_THAT(amd.read(l3), ElementsAre(600));
  EXPECT_THAT(amd.finish(), IsEmpty());
}

TEST(Counting, ACacheEventIsRetiredOnceTheDriverHasTranslatedIt) {
  const Booted machine;
  EXPECT_REFUSED(pmusim_perf_retire(machine, "L1-dcache-loads", 1), EINVAL, "open it before");
  const int fd = machine.open(user_event(PERF_COUNT_HW_CACHE_L1D, PERF_TYPE_HW_CACHE));
  machine.retire("L1-dcache-loads", 40);
  EXPECT_THAT(machine.read(fd), ElementsAre(40));
  EXPECT_THAT(machine.finish(), IsEmpty());
}

TEST(Counting, RdpmcNeedsAMapping) {
  const Booted machine;
  const int fd = machine.open(branches());
  std::uint64_t raw = 0;
  EXPECT_REFUSED(pmusim_perf_rdpmc(machine, 0, &raw), EPERM, "faults in user mode");
  const perf_event_mmap_page* page = machine.map(fd, 1, PROT_READ);
  machine.retire("branches", 1234);
  ASSERT_NE(page->index, 0);
  EXPECT_DONE(pmusim_perf_rdpmc(machine, page->index - 1, &raw));
  const int unused_bits = 64 - page->pmc_width;
  EXPECT_EQ(page->offset + (static_cast<std::int64_t>(raw << unused_bits) >> unused_bits), 1234);
  machine.ioctl(fd, PERF_EVENT_IOC_DISABLE);
  EXPECT_EQ(page->index, 0);
  EXPECT_EQ(page->offset, 1234);
  EXPECT_THAT(machine.finish(), IsEmpty());
}

TEST(Counting, ClosedEventsMakeRoomForOthers) {
  const Booted machine;
  for (std::uint64_t round = 0; round < 1100; ++round) {
    const bool is_odd = round % 2 != 0;
    const int fd = machine.open(is_odd ? branches() : user_event(0x81d0, PERF_TYPE_RAW), -1,
                                is_odd ? 0 : -1, is_odd ? -1 : 0);
    machine.retire("branches", round);
    ASSERT_THAT(machine.read(fd), ElementsAre(is_odd ? round : 0));
    ASSERT_EQ(pmusim_perf_close(machine, fd), 0);
  }
  EXPECT_THAT(machine.finish(), IsEmpty());
}

}  // namespace
}  // namespace pmusim
