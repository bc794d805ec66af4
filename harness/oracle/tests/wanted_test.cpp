#include "harness/oracle/tests/fake_machine.h"

namespace pmusim {
namespace {

std::string state_of(const FakeMachine& machine, EventIndex event) {
  const Wanted& wanted = machine.oracle.wanted();
  return wanted.is_surely_on(event) ? "on" : wanted.is_maybe_on(event) ? "in doubt" : "off";
}

TEST(Wanted, AMemberFollowsItsLeaderAndIsInDoubtDuringTheCall) {
  Bench bench("A: instructions, B: {event: branches, group: A}");
  FakeMachine& machine = bench.machine;
  const EventIndex leader = machine.open(false);
  const EventIndex member = machine.open();
  EXPECT_EQ(state_of(machine, member), "off");
  const auto end_call = machine.begin_switching(leader, true);
  EXPECT_EQ(state_of(machine, member), "in doubt");
  end_call();
  EXPECT_EQ(state_of(machine, member), "on");
}

TEST(Wanted, OverlappingCallsLeaveDoubtUntilTheNextDisable) {
  Bench bench("A: instructions");
  FakeMachine& machine = bench.machine;
  const EventIndex event = machine.open();
  const auto end_disable = machine.begin_switching(event, false);
  machine.begin_switching(event, true)();
  end_disable();
  EXPECT_EQ(state_of(machine, event), "in doubt");
  EXPECT_TRUE(machine.all<record::Settled>().empty());
  machine.begin_switching(event, false)();
  EXPECT_EQ(state_of(machine, event), "off");
  EXPECT_EQ(machine.all<record::Settled>().size(), 1U);
}

TEST(Wanted, ATasksEventIsOnWhileTheTaskRuns) {
  Bench bench("A: {event: instructions, task: u}");
  FakeMachine& machine = bench.machine;
  const EventIndex event = machine.open();
  EXPECT_EQ(state_of(machine, event), "off");
  machine.placement.begin_switch(0, 1);
  const call::Ended ended = machine.oracle.call_began(0, call::SwitchIn{0, 1, false});
  EXPECT_EQ(state_of(machine, event), "in doubt");
  machine.placement.end_switch(0);
  ended(0);
  EXPECT_EQ(state_of(machine, event), "on");
}

TEST(Wanted, AnOrphanIsInDoubtIfItsLeaderHeldItBack) {
  for (const bool is_leader_enabled : {true, false}) {
    Bench bench("A: instructions, B: {event: branches, group: A}");
    FakeMachine& machine = bench.machine;
    const EventIndex leader = machine.open(is_leader_enabled);
    const EventIndex member = machine.open();
    const call::Ended ended = machine.oracle.call_began(0, call::Close{leader});
    machine.oracle.event_freed(leader, machine.events.free(leader));
    ended(0);
    EXPECT_EQ(state_of(machine, leader), "off");
    EXPECT_EQ(state_of(machine, member), is_leader_enabled ? "on" : "in doubt");
  }
}

TEST(Wanted, WorkOnAStoppedCounterIsExcusedOnlyByTheDriversStatus) {
  Bench bench("A: instructions");
  FakeMachine& machine = bench.machine;
  const EventIndex event = machine.open();
  for (const bool is_crowded_out : {false, true}) {
    machine.statuses[event].crowded_out = is_crowded_out ? 1 : 0;
    machine.oracle.step_found_counter_stopped(0, event);
    ASSERT_FALSE(machine.all<record::Worked>().empty());
    EXPECT_FALSE(machine.all<record::Worked>().back().was_running);
    EXPECT_EQ(machine.all<record::Worked>().back().is_excused, is_crowded_out);
  }
}

}  // namespace
}  // namespace pmusim
