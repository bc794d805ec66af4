#include <gmock/gmock.h>

#include "harness/oracle/room.h"
#include "harness/oracle/tests/fake_machine.h"

namespace pmusim {
namespace {

using testing::IsEmpty;
using testing::SizeIs;

// The bound that the last event is given when it is crowded out at a tick.
std::optional<std::uint64_t> longest_wait(const std::string& events) {
  Bench bench(events);
  FakeMachine& machine = bench.machine;
  for (std::size_t event = 0; event < bench.setup.facts.size(); ++event) {
    machine.open();
  }
  machine.statuses.back() = {.cpu = -1, .crowded_out = 1, .turn_ms = 2};
  machine.oracle.entry_began(0, record::Entry::tick);
  machine.oracle.entry_ended(0, {1, record::Entry::tick}, true, true);
  const std::vector<record::Ticked> all = machine.all<record::Ticked>();
  return std::ranges::find(all, true, &record::Ticked::is_crowded_out)->longest_wait;
}

TEST(Excuses, AGroupWaitsForTheTurnsOfTheOthers) {
  EXPECT_EQ(longest_wait("A: 'r81d0:up', B: r81d0, C: r81d0"), 2 * (3 + 1) + 1);
}

TEST(Excuses, NoTurnIsPromisedBehindAHigherPriority) {
  EXPECT_EQ(longest_wait("A: 'r81d0:upD', B: r81d0"), std::nullopt);
  EXPECT_EQ(longest_wait("A: 'r81d0:up', B: {event: r81d0, task: t}"), std::nullopt);
}

TEST(Excuses, EventsThatSurelyFitWaitOneTurn) {
  EXPECT_EQ(longest_wait("A: 'cycles:D', B: cycles"), 2 + 1);
}

TEST(Excuses, APinnedGroupMayFailOnlyIfRoomCanRunOut) {
  const auto is_believed = [](const std::string& others) {
    Bench bench("A: 'cycles:D'" + others);
    for (std::size_t event = 0; event < bench.setup.facts.size(); ++event) {
      bench.machine.open();
    }
    bench.machine.statuses.front() = {.cpu = -1, .crowded_out = 1};
    return has_pinned_error(bench.machine, 0);
  };
  EXPECT_FALSE(is_believed(", B: cycles, C: task-clock"));
  EXPECT_TRUE(is_believed(", B: 'r81d0:up'"));
  EXPECT_TRUE(is_believed(", B: 'cycles:e'"));
  EXPECT_TRUE(
      is_believed(", B: cycles, C: cycles, D: cycles, E: cycles, F: cycles, G: cycles, H: cycles"));
}

TEST(Disclosure, AStoppedCounterOfAnotherTaskIsExposedToRdpmc) {
  Bench bench("A: {event: r81d0, task: u}");
  FakeMachine& machine = bench.machine;
  const EventIndex event = machine.open();
  machine.counters[0] = {{.owner = event}};
  machine.odometers[event] = 5;
  machine.oracle.became_quiet(0);
  EXPECT_THAT(machine.all<record::Exposed>(), IsEmpty());
  machine.allows_rdpmc = true;
  machine.oracle.became_quiet(0);
  EXPECT_THAT(machine.all<record::Exposed>(), SizeIs(1));
}

}  // namespace
}  // namespace pmusim
