#include "harness/oracle/tests/fake_machine.h"

namespace pmusim {
namespace {

// One running counter, which has counted 100.
class Reads : public testing::Test {
 protected:
  Reads() {
    machine_.start_counter(event_);
    count(100);
    machine_.store_count(event_, 100);
  }

  void count(std::uint64_t more) {
    machine_.cycle += more;
    machine_.odometers[event_] += more;
  }
  call::Ended begin_reset() {
    return machine_.oracle.call_began(0, call::Reset{{&event_, 1}, event_});
  }
  void read_counter() {
    machine_.access_counter(event_, model::Observation::Kind::counter_read, 1);
  }

  // What a read may return if `meanwhile` happens inside it.
  Bounds read(const std::function<void()>& meanwhile) {
    const ReadResult result{.values = {{event_, 0}}};
    const call::Ended ended = machine_.oracle.call_began(1, call::Read{{&event_, 1}, result});
    meanwhile();
    ended(sizeof(std::uint64_t));
    return bounds(machine_.all<record::ValueRead>().back().truth);
  }

  Bench bench_{"A: instructions"};
  FakeMachine& machine_ = bench_.machine;
  EventIndex event_ = machine_.open();
};

TEST_F(Reads, MayReturnAnyValueThatIsTrueDuringTheCall) {
  EXPECT_EQ(read([&] { count(20); }), Bounds(100, 120));
}

TEST_F(Reads, AResetTakesAwayWhatTheDriverLastRead) {
  const call::Ended ended = begin_reset();
  count(10);
  read_counter();
  count(5);
  machine_.store_count(event_, 0);
  ended(0);
  EXPECT_TRUE(machine_.all<record::CountStored>().back().is_reset);
  EXPECT_EQ(machine_.all<record::WasReset>().size(), 1U);
  EXPECT_EQ(read([] {}), Bounds(5, 5));
}

TEST_F(Reads, AResetThatStoresNothingIsStillDue) {
  begin_reset()(0);
  EXPECT_EQ(read([] {}), Bounds(0, 0));
}

TEST_F(Reads, AStoreOfZeroOutsideAResetIsNoReset) {
  machine_.store_count(event_, 0);
  EXPECT_FALSE(machine_.all<record::CountStored>().back().is_reset);
  EXPECT_EQ(read([] {}), Bounds(100, 100));
}

TEST_F(Reads, OneThatOverlapsAResetMayComeBeforeItOrAfter) {
  const Bounds allowed = read([&] {
    count(30);
    const call::Ended ended = begin_reset();
    read_counter();
    machine_.store_count(event_, 0);
    ended(0);
  });
  EXPECT_EQ(allowed, Bounds(0, 130));
}

TEST_F(Reads, AResetShowsEvenIfTheCountHasClimbedBack) {
  const Bounds allowed = read([&] {
    begin_reset()(0);
    count(150);
  });
  EXPECT_EQ(allowed.first, 0U);
  EXPECT_GE(allowed.second, 150U);
}

}  // namespace
}  // namespace pmusim
