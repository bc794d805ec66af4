#include <poll.h>

#include "harness/programs/tests/perf_test.h"

namespace pmusim {
namespace {

TEST(Tasks, AChildsWorkIsAddedToAnInheritedEvent) {
  const Booted machine;
  perf_event_attr attr = branches();
  attr.inherit = 1;
  const int inherited = machine.open(attr);
  const int own = machine.open(branches());
  const pid_t child = pmusim_perf_fork(machine, 0);
  const std::string pid = std::to_string(child);
  machine.retire("branches", 100);
  EXPECT_DONE(pmusim_perf_become(machine, child, -1));
  machine.retire("branches", 20);
  EXPECT_DONE(pmusim_perf_become(machine, 1000, -1));
  machine.step("exit: " + pid);
  EXPECT_THAT(machine.read(inherited), ElementsAre(120));
  EXPECT_THAT(machine.read(own), ElementsAre(100));
  EXPECT_REFUSED(pmusim_perf_become(machine, child, -1), ESRCH, pid);
  EXPECT_THAT(machine.finish(), IsEmpty());
}

TEST(Tasks, PollTellsOfASampleAndThenOfTheRingsEnd) {
  const Booted machine;
  perf_event_attr attr = branches(1000);
  attr.wakeup_events = 1;
  const int fd = machine.open(attr);
  perf_event_mmap_page* page = machine.map(fd, 2);
  EXPECT_EQ(pmusim_perf_poll(machine, fd), 0);
  machine.retire("branches", 1000);
  EXPECT_EQ(pmusim_perf_poll(machine, fd) & POLLIN, POLLIN);
  EXPECT_DONE(pmusim_perf_munmap(machine, fd, page, 2 * kPage));
  EXPECT_EQ(pmusim_perf_poll(machine, fd), POLLHUP);
  EXPECT_THAT(machine.finish(), IsEmpty());
}

}  // namespace
}  // namespace pmusim
