#include <rapidcheck.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <set>
#include <sstream>

#include "model/core/pace.h"
#include "model/tests/bench.h"

namespace pmusim::model {
namespace {

// One number from the generator, spent on several small decisions.
class Dice {
 public:
  explicit Dice(std::uint64_t entropy) : entropy_(entropy) {}

  std::uint64_t below(std::uint64_t bound) {
    const std::uint64_t result = entropy_ % bound;
    entropy_ /= bound;
    return result;
  }
  std::uint64_t maybe(std::uint64_t value, std::uint64_t one_in) {
    return below(one_in) == 0 ? value : 0;
  }
  template <typename Value>
  Value among(std::initializer_list<Value> values) {
    return values.begin()[below(values.size())];
  }

 private:
  std::uint64_t entropy_;
};

// Plays a program, in which each number stands for one action, and writes down all that shows.
class Player : public Bench {
 public:
  static constexpr unsigned kCpus = 3;

  void start(const std::string& cpu, std::uint64_t setup, bool tick_every_cycle) {
    Dice dice(setup);
    core_type = cpu == "pantherlake" ? setup % 2 : 0;
    choices = {};
    for (const Choice& choice : all_choices()) {
      if (choice.kind != Choice::Kind::number) {
        const bool is_word = choice.kind == Choice::Kind::word;
        choice.set(choices,
                   is_word ? dice.below(choice.words.size()) : dice.maybe(dice.below(12), 2));
      }
    }
    choices.deprecated_any_thread = Choices::Access::accepted;
    choices.mbm_bytes_per_unit = 3;
    choices.mbm_tracked_rmids = setup % 3;
    choices.occupancy_drain = choices.frequency_hz / 3;
    power_on(cpu, kCpus, tick_every_cycle);
    for (unsigned each = 0; each < kCpus && is_intel(); ++each) {
      set_up_buffer(setup % 4 == 0 ? 0x100 : 0x800, 0x100, each);
      platform.write_msr(each, msr::kPebsBase, kBufferAddress);
      platform.write_msr(each, msr::kPebsIndex, bit(32) | bit(40) | (setup % 3 == 0 ? 0xf00 : 0));
    }
  }

  Words play(const Words& program) {
    log.clear();
    Words shown;
    for (const std::uint64_t action : program) {
      Dice dice(action);
      act(dice.among({0U, 0U, 0U, 1U, 2U}), dice);
      idle(dice.maybe(dice.below(40), 2));
      shown.insert(shown.end(),
                   {platform.next_event(), platform.nmi_ready(0), platform.cycles_worked(0)});
      shown.push_back(platform.read_msr(0, msr::kQmCounter).value_or(0));
      shown.push_back(platform.read_msr(0, msr::kMetrics).value_or(0));
      RC_ASSERT(platform.next_event() > platform.now());
    }
    idle(100);
    for (const Observation& each : log) {
      shown.insert(shown.end(),
                   {static_cast<std::uint64_t>(each.kind), each.cpu, each.counter.index,
                    each.counter.instance, each.cycle, each.odometer, each.value, each.detail});
      kinds_met.insert(each.kind);
    }
    expect_traffic_is_conserved();
    const Words buffer = words(kBufferAddress, 0x100);
    shown.insert(shown.end(), buffer.begin(), buffer.end());
    return shown;
  }

  std::set<Kind> kinds_met;

 private:
  bool is_intel() const { return profile.vendor == Vendor::intel; }

  void expect_traffic_is_conserved() const {
    rdt::Traffic moved;
    rdt::Traffic charged;
    for (unsigned each = 0; each < kCpus; ++each) {
      moved += platform.cpu_traffic(each);
      charged += platform.rmid_traffic(0, each);
    }
    RC_ASSERT(moved == charged);
  }

  void act(unsigned cpu, Dice& dice) {
    const std::uint64_t kind = dice.below(13);
    if (kind < 3) {
      start_random_work(cpu, dice);
    } else if (kind < 7) {
      program_random_counter(cpu, dice);
    } else if (kind < 9) {
      is_intel() ? write_intel_register(cpu, dice) : write_amd_register(cpu, dice);
    } else if (kind < 10) {
      platform.read_pmc(cpu, dice.among({0U, 1U, 2U, 10U}), Ring::kernel);
    } else if (kind < 11) {
      platform.write_msr(cpu, msr::kAssociation, dice.below(kCpus));
      platform.write_msr(cpu, msr::kQmSelect, dice.below(kCpus) << 32 | dice.below(4));
    } else {
      disturb(cpu, dice);
    }
  }

  void start_random_work(unsigned cpu, Dice& dice) {
    const auto random_rate = [&dice](std::uint32_t code, Unit unit) {
      const std::uint64_t numerator =
          dice.among<std::uint64_t>({0, 1, 1, 2, 3, 5, 7, 11, bit(46) + 1});
      return rate(code, numerator, 1 + dice.below(5), unit);
    };
    Work piece = work(dice.below(90),
                      {random_rate(kLoads, Unit::core), random_rate(kInstructions, Unit::core),
                       random_rate(4, Unit::l3), random_rate(1 + dice.below(3), Unit::rdt),
                       rate(topdown_signal(0).code, 7, 3)});
    piece.ring = dice.among({Ring::user, Ring::user, Ring::kernel});
    piece.phase = dice.below(5);
    piece.passes_ring_filter = dice.below(4) == 0;
    piece.pauses_on_event = dice.below(3) == 0;
    platform.start_work(cpu, piece);
  }

  void program_random_counter(unsigned cpu, Dice& dice) {
    const unsigned index = dice.below(3);
    std::uint64_t select =
        kOn | dice.among<std::uint64_t>({kLoads, kLoads, 0x01c0, profile.cycle_events[0]});
    for (const std::uint64_t flag : {kKernel, kInt, kInt, kInvert, kEdge, kAnyThread}) {
      select |= dice.maybe(flag, 3);
    }
    select |= dice.maybe(count_mask(1 + dice.below(3)), 3);
    const std::uint64_t period = 1 + dice.below(12);
    if (profile.name == "pantherlake") {
      const std::uint64_t reload = field(minus(period), 31, 0);
      wrmsr(msr::kCfgC + 4 * index, reload | dice.maybe(bit(63) | bits(36, 35), 2), cpu);
      platform.write_msr(cpu, msr::kCfgB + 4 * index, dice.among({0U, 4U}) | bit(32));
      program(index, select, minus(period), cpu);
    } else if (is_intel() && dice.below(2) == 0) {
      program_pebs(index, select | (perfmon_version(profile) >= 5 ? kAdaptive : 0), period, cpu);
    } else {
      program(index, select, minus(period), cpu);
    }
  }

  // Some of these writes fault on some profiles, which is part of the test.
  void write_intel_register(unsigned cpu, Dice& dice) {
    const std::array<std::array<std::uint64_t, 2>, 11> writes = {
        {{msr::kGlobalCtrl, dice.below(8)},
         {msr::kGlobalCtrl, bit(48) | bit(35) | 7},
         {msr::kFixedCtrl, 0x3000},
         {msr::kFixed + 3, minus(50)},
         {msr::kGlobalCtrl, bit(32) | 7},
         {msr::kStatusReset, bit(62) | bit(59) | 7},
         {msr::kPebsEnable, dice.below(8) | bit(32)},
         {msr::kDataCfg, 0x7'00000010},
         {msr::kFixedCtrl, dice.below(16)},
         {msr::kFixed, minus(5)},
         {msr::kDebugCtl, dice.maybe(bit(12), 2)}}};
    const auto& chosen = writes[dice.below(writes.size())];
    platform.write_msr(cpu, chosen[0], chosen[1]);
  }

  void write_amd_register(unsigned cpu, Dice& dice) {
    const std::array<std::array<std::uint64_t, 2>, 8> writes = {
        {{msr::kAmdGlobalCtl, dice.below(8)},
         {msr::kAmdStatusClear, bit(59) | 7},
         {msr::kAmdSelect + 2, 0xf004000ff},
         {msr::kL3Select, 4 | kEnable},
         {msr::kL3Select, 4 | dice.maybe(kEnable, 2)},
         {msr::kL3Select + 1, minus(9)},
         {msr::kL3Select + 1, minus(40)},
         {msr::kDebugCtl, dice.maybe(bit(12), 2)}}};
    const auto& chosen = writes[dice.below(writes.size())];
    platform.write_msr(cpu, chosen[0], chosen[1]);
  }

  void disturb(unsigned cpu, Dice& dice) {
    const std::uint64_t kind = dice.below(8);
    if (kind == 0) {
      platform.hold_pmis(cpu);
    } else if (kind == 1) {
      platform.deliver_pmis(cpu);
    } else if (kind == 2) {
      platform.halt(cpu);
    } else if (kind == 3) {
      put(kIndexAddress, kBufferAddress);
    } else if (platform.nmi_ready(cpu)) {
      platform.take_nmi(cpu);
    } else {
      platform.write_apic(cpu, kLvtpc, kLvtNmi);
      platform.return_from_nmi(cpu);
    }
  }
};

std::uint64_t random_word() {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint64_t>());
}

Words random_program() {
  return *rc::gen::container<Words>(
      rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint64_t>()));
}

// The seed is fixed, unless RC_PARAMS=seed=N gives another, as `./dev fuzz` does. RapidCheck reads
// the variable once, and prints the seed. Returns whether it is the fixed one.
bool settle_seed() {
  static const bool is_fixed = [] {
    const char* variable = std::getenv("RC_PARAMS");
    const std::string given = variable != nullptr ? variable : "";
    return given.find("seed=") == std::string::npos &&
           setenv("RC_PARAMS", ("seed=1 " + given).c_str(), 1) == 0;
  }();
  return is_fixed;
}

template <typename Property>
void expect_property(int cases, const Property& property) {
  settle_seed();
  rc::detail::TestParams parameters = rc::detail::configuration().testParams;
  parameters.maxSuccess = std::max(parameters.maxSuccess, cases);
  const rc::detail::TestResult result =
      rc::detail::checkTestable(property, rc::detail::TestMetadata{}, parameters);
  if (!result.is<rc::detail::SuccessResult>()) {
    std::ostringstream message;
    rc::detail::printResultMessage(result, message);
    ADD_FAILURE() << message.str();
  }
}

class RandomPrograms : public testing::TestWithParam<const char*> {};

TEST_P(RandomPrograms, JumpingAgreesWithTickingEveryCycle) {
  Player player;
  expect_property(500, [&player] {
    const std::uint64_t setup = random_word();
    const Words program = random_program();
    player.start(GetParam(), setup, false);
    const Words jumped = player.play(program);
    player.start(GetParam(), setup, true);
    RC_ASSERT(player.play(program) == jumped);
  });
  // The programs must reach every kind of observation that they can, or they prove little. Another
  // seed may miss a rare kind by chance, which is no fault of the model.
  if (!settle_seed()) {
    return;
  }
  const std::size_t intel_kinds = perfmon_version(player.profile) >= 6 ? 17 : 16;
  EXPECT_EQ(player.kinds_met.size(), player.profile.vendor == Vendor::intel ? intel_kinds : 9);
}

TEST_P(RandomPrograms, ARestoredRunRepeatsWhateverRanBetween) {
  Player player;
  expect_property(100, [&player] {
    const Words program = random_program();
    player.start(GetParam(), random_word(), false);
    player.play(random_program());
    player.platform.start_work(1, work(500, {rate(kLoads)}));
    const auto saved = player.platform.save();
    const std::vector<std::uint8_t> memory = player.memory;
    const auto play_from_saved = [&](const Words& actions) {
      player.platform.restore(*saved);
      player.memory = memory;
      return player.play(actions);
    };
    const Words first = player.play(program);
    play_from_saved(random_program());
    RC_ASSERT(play_from_saved(program) == first);
  });
}

INSTANTIATE_TEST_SUITE_P(Profiles, RandomPrograms,
                         testing::Values("haswell", "skylake-x", "lunarlake", "pantherlake", "zen2",
                                         "zen4"));

TEST(Pace, TheClosedFormIsTheSumOfTheCycles) {
  expect_property(3000, [] {
    Dice dice(random_word());
    const Selector selector{.user = true,
                            .invert = dice.below(2) == 0,
                            .edge = dice.below(2) == 0,
                            .equal = dice.below(2) == 0,
                            .count_mask = static_cast<std::uint8_t>(dice.below(4))};
    const std::uint64_t denominator = dice.among<std::uint64_t>({1, 2, 3, 7, 10, bit(32) - 1});
    const std::uint64_t numerator =
        dice.below(8) == 0 ? random_word() : random_word() % (4 * denominator);
    const Cycle first = dice.among<Cycle>({0, 1, 5, bit(62) + 3});
    Pace pace(selector, 0, work(0, {rate(0, numerator, denominator)}));
    if (dice.below(2) == 0) {
      pace.carry_true_condition();
    }
    Wide sum = 0;
    for (Cycle cycles = 1; cycles <= 25; ++cycles) {
      const std::uint64_t added = pace.in_cycle(first + cycles - 1);
      sum += added;
      RC_ASSERT_FALSE(static_cast<bool>(pace.over(first, cycles) != sum));
      if (added != 0 && sum <= kCounterMask) {
        RC_ASSERT(pace.cycles_to_add(sum, first, 25) == cycles);
      }
    }
  });
}

}  // namespace
}  // namespace pmusim::model
