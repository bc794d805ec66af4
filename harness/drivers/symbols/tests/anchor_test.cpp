#include <gmock/gmock.h>

#include "harness/drivers/symbols/tests/bench.h"

namespace pmusim {
namespace {

using Kind = Anchor::Kind;
using Stages = std::vector<long>;
using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

Anchor before(const std::string& function, Kind kind, const std::string& operand = "",
              std::uint64_t number = 0) {
  return {.kind = kind, .function = {function}, .operand = {operand}, .number = number};
}

Anchor after(const std::string& function, Kind kind, const std::string& operand = "",
             std::uint64_t number = 0) {
  Anchor anchor = before(function, kind, operand, number);
  anchor.after = true;
  return anchor;
}

Anchor at_line(const std::string& suffix, int line) {
  return before("", Kind::line, suffix, line);
}

ResolvedAnchor resolve(const Anchor& anchor, std::vector<std::uint32_t> msrs = {}) {
  return {anchor, std::move(msrs), Bench::get().image(), Bench::get().debug_info()};
}

// Follows an anchor through calls that leave the image as they found it.
class Follower {
 public:
  explicit Follower(const Anchor& anchor, std::vector<std::uint32_t> msrs = {})
      : anchor_(resolve(anchor, std::move(msrs))), matcher_(anchor_) {
    EXPECT_EQ(anchor_.why_absent(), "");
    bench_.image().push_checkpoint();
    arm(true);
  }
  ~Follower() {
    arm(false);
    bench_.image().pop_checkpoint();
  }

  void call(const std::string& function, const std::function<void(const Visit&)>& then = {}) {
    const unsigned activation = ++activations_;
    bench_.run(function, activation, [&](const Visit& visit) {
      if (matcher_.arrives(visit)) {
        EXPECT_NE(visit.kind, Visit::Kind::mark);
        stages.push_back(bench_.stage());
        kinds.push_back(visit.kind);
      }
      if (then) {
        then(visit);
      }
    });
    if (matcher_.arrives_at_end_of(activation)) {
      stages.push_back(bench_.stage());
    }
  }
  std::uint64_t passes() const { return matcher_.passes(); }

  Stages stages;  // at each arrival
  std::vector<Visit::Kind> kinds;

 private:
  void arm(bool armed) {
    for (const Address mark : anchor_.marks()) {
      bench_.image().arm_mark(mark, armed);
    }
  }

  Bench& bench_ = Bench::get();
  ResolvedAnchor anchor_;
  AnchorMatcher matcher_;
  unsigned activations_ = 0;
};

// The stage at hit 1, hit 2 and so on, in one call of a function.
Stages hits(const std::string& function, Anchor anchor,
            const std::vector<std::uint32_t>& msrs = {}) {
  for (Stages stages;; ++anchor.hit) {
    Follower follower(anchor, msrs);
    follower.call(function);
    EXPECT_EQ(follower.stages.size(), follower.passes() >= anchor.hit ? 1U : 0U);
    if (follower.stages.empty()) {
      return stages;
    }
    stages.push_back(follower.stages.front());
  }
}

TEST(Anchor, RdpmcIsWithinInlinedFramesAndRealCallers) {
  EXPECT_EQ(hits("steps", before("inlined_step", Kind::rdpmc)), (Stages{11, 51, 61}));
  EXPECT_EQ(hits("steps", after("called_step", Kind::rdpmc)), (Stages{21, 31, 41}));
  EXPECT_EQ(hits("steps", before("inlined_caller", Kind::rdpmc)), Stages{41});
  EXPECT_EQ(hits("steps", before("steps", Kind::rdpmc)), (Stages{11, 21, 31, 41, 51, 61, 70}));
}

TEST(Anchor, RegisterAnchorsPickTheRegisterAndTheSide) {
  EXPECT_EQ(hits("registers", before("registers", Kind::wrmsr), {0x38f}), Stages{2});
  EXPECT_EQ(hits("registers", before("registers", Kind::wrmsr), {0x38f, 0x390}), (Stages{1, 2}));
  EXPECT_EQ(hits("registers", before("registers", Kind::rdmsr), {0x38f}), Stages{});
  Follower follower(after("registers", Kind::rdmsr), {0x38e});
  follower.call("registers");
  EXPECT_EQ(follower.kinds, std::vector{Visit::Kind::after_rdmsr});
}

TEST(Anchor, EntryIsTheFirstPointOfEachCall) {
  EXPECT_EQ(hits("steps", before("inlined_step", Kind::entry)), (Stages{1, 42, 52}));
  EXPECT_EQ(hits("steps", after("inlined_step", Kind::entry)), (Stages{1, 42, 52}));
  EXPECT_EQ(hits("steps", before("called_step", Kind::entry)), (Stages{2, 3, 4}));
  EXPECT_EQ(hits("loops", before("inlined_step", Kind::entry)), (Stages{31, 302, 202}));
  EXPECT_EQ(hits("recursive", before("recursive", Kind::entry)), (Stages{0, 3, 2, 1}));
}

TEST(Anchor, EntryOfAFunctionWithoutPointsIsTheNextPoint) {
  EXPECT_EQ(hits("services", before("without_points", Kind::entry)), Stages{101});
}

TEST(Anchor, PartsOfAFunctionAreNoNewEntries) {
  ASSERT_TRUE(Bench::get().image().symbol("split.part.0"));
  EXPECT_EQ(hits("splits", before("split", Kind::entry)), (Stages{0, 0, 63}));
  EXPECT_EQ(hits("splits", after("splits", Kind::call, "split")), (Stages{0, 63, 64}));
  EXPECT_EQ(hits("splits", before("split", Kind::text, "stage = 33")), Stages{3});
  EXPECT_EQ(hits("splits", before("split", Kind::access, "", 1)), (Stages{0, 63}));
}

TEST(Anchor, CallsAreInlinedDirectOrThroughAPointer) {
  EXPECT_EQ(hits("steps", before("steps", Kind::call, "called_step")), (Stages{2, 3, 4}));
  EXPECT_EQ(hits("steps", after("steps", Kind::call, "called_step")), (Stages{22, 32, 42}));
  EXPECT_EQ(hits("steps", after("steps", Kind::call, "inlined_step")), (Stages{12, 52, 62}));
  EXPECT_EQ(hits("loops", after("loops", Kind::call, "inlined_step")), (Stages{302, 202, 102}));
  EXPECT_EQ(hits("steps", after("steps", Kind::call, "amd_update")), Stages{71});
}

TEST(Anchor, ACallCountsOnlyBeneathItsFunction) {
  EXPECT_EQ(hits("steps", before("inlined_caller", Kind::call, "called_step")), Stages{4});
  EXPECT_EQ(hits("steps", before("called_step", Kind::call, "read_counter")), (Stages{21, 31, 41}));
  EXPECT_EQ(hits("steps", before("loops", Kind::call, "inlined_step")), Stages{});
  EXPECT_EQ(hits("recursive", after("recursive", Kind::call, "recursive")), (Stages{10, 11, 12}));
}

TEST(Anchor, CallsOfServiceCodeAreSeenFromTheCaller) {
  EXPECT_EQ(hits("services", before("services", Kind::call, "service")), Stages{101});
  EXPECT_EQ(hits("services", after("services", Kind::call, "service")), Stages{101});
  EXPECT_EQ(hits("services", after("services", Kind::call, "other_service")), Stages{1009});
  EXPECT_EQ(hits("services", after("services", Kind::call, "hook")), Stages{1009});
  EXPECT_EQ(hits("services", after("split", Kind::call, "service")), Stages{});
}

TEST(Anchor, ACallOfAMacroIsItsStatement) {
  EXPECT_EQ(hits("loops", after("loops", Kind::call, "TWO_STORES")), (Stages{11, 21, 31}));
  EXPECT_NE(resolve(after("loops", Kind::call, "STORES")).why_absent(), "");
}

TEST(Anchor, ALoopAtTheTopOfAFunctionIsNoNewEntry) {
  EXPECT_EQ(hits("spins", before("count_to_four", Kind::entry)), (Stages{0, 4}));
  EXPECT_EQ(hits("spins", after("spins", Kind::text, "count_to_four")), (Stages{4, 8}));
}

TEST(Anchor, ACallLastsThroughItsPrivilegedInstruction) {
  EXPECT_EQ(hits("registers", after("registers", Kind::call, "write_register")), (Stages{1, 2}));
  Follower follower(after("registers", Kind::text, "0x38f"));
  follower.call("registers");
  EXPECT_EQ(follower.kinds, std::vector{Visit::Kind::access});
  EXPECT_EQ(follower.stages, Stages{2});
}

TEST(Anchor, TextCoversWhatTheLineInlinesAndCalls) {
  EXPECT_EQ(hits("steps", before("steps", Kind::text, "inlined_step(60)")), Stages{52});
  EXPECT_EQ(hits("steps", after("steps", Kind::text, "inlined_step( 50 )")), Stages{52});
  EXPECT_EQ(hits("steps", after("steps", Kind::text, "called_step(20)")), Stages{22});
  EXPECT_EQ(hits("steps", before("inlined_step", Kind::text, "base+2")), (Stages{11, 51, 61}));
  EXPECT_EQ(hits("steps", after("inlined_step", Kind::text, "base+2")), (Stages{12, 52, 62}));
  EXPECT_EQ(hits("recursive", after("recursive", Kind::text, "depth - 1")), (Stages{10, 11, 12}));
}

TEST(Anchor, EveryLineWithTheSnippetCounts) {
  EXPECT_EQ(hits("statements", before("statements", Kind::text, "other = 1")), (Stages{23, 24}));
  EXPECT_EQ(hits("splits", after("split", Kind::text, "service()")), (Stages{153, 253, 154, 254}));
}

TEST(Anchor, AContinuationLineStandsForItsStatement) {
  EXPECT_EQ(hits("statements", before("statements", Kind::text, "rounds + 19")), Stages{20});
  EXPECT_EQ(hits("statements", after("statements", Kind::text, "rounds + 19")), Stages{23});
}

TEST(Anchor, ALineInALoopCountsOnceARound) {
  EXPECT_EQ(hits("loops", before("loops", Kind::text, "TWO_STORES")), (Stages{0, 11, 21}));
  EXPECT_EQ(hits("loops", after("loops", Kind::text, "TWO_STORES")), (Stages{11, 21, 31}));
  EXPECT_EQ(hits("loops", before("loops", Kind::text, "round++")), (Stages{0, 11, 21, 31}));
  EXPECT_EQ(hits("loops", before("loops", Kind::text, "--left")), (Stages{302, 202, 102}));
}

TEST(Anchor, AJumpPastALineIsNoPass) {
  EXPECT_EQ(hits("joins", before("joins", Kind::text, "skipped")), Stages{});
}

TEST(Anchor, LineIsAheadOfTheLine) {
  EXPECT_EQ(hits("steps", at_line("intel/core.c", Bench::line_of("stage = 3"))), Stages{22});
  EXPECT_EQ(hits("steps", at_line("intel/core.c", Bench::line_of("stage = base + 2"))),
            (Stages{11, 51, 61}));
  EXPECT_EQ(hits("steps", at_line("amd/core.c", 6)), Stages{70});
  EXPECT_EQ(hits("steps", at_line("accessors.h", 12)), (Stages{11, 21, 31, 41, 51, 61, 70}));
}

TEST(Anchor, AccessesAreCountedWithinEachCall) {
  EXPECT_EQ(hits("steps", before("inlined_step", Kind::access, "", 2)), (Stages{11, 51, 61}));
  EXPECT_EQ(hits("steps", after("called_step", Kind::access, "", 2)), (Stages{22, 32, 42}));
  EXPECT_EQ(hits("steps", before("steps", Kind::access, "", 6)), Stages{21});
  EXPECT_EQ(hits("steps", before("called_step", Kind::access, "", 3)), Stages{});
  EXPECT_EQ(hits("statements", before("read_once", Kind::access, "", 1)), Stages{24});
}

TEST(Anchor, HitsIncludeThoseOfAnNmi) {
  Anchor anchor = before("called_step", Kind::text, "base + 2");
  anchor.hit = 4;
  Follower follower(anchor);
  bool interrupted = false;
  follower.call("steps", [&](const Visit& visit) {
    if (visit.kind == Visit::Kind::after_rdpmc && visit.msr == 1 && !interrupted) {
      interrupted = true;
      follower.call("steps");
      EXPECT_EQ(follower.passes(), 3U);
    }
  });
  EXPECT_EQ(follower.stages, Stages{71});
  EXPECT_EQ(follower.passes(), 6U);
}

TEST(Anchor, SaysWhyItIsAbsent) {
  const auto why = [](const Anchor& anchor) { return resolve(anchor).why_absent(); };
  EXPECT_THAT(why(before("inlined_stop", Kind::rdpmc)), HasSubstr("did you mean 'inlined_step'?"));
  EXPECT_THAT(why(before("steps", Kind::call, "caled_step")), HasSubstr("mean 'called_step'?"));
  EXPECT_EQ(why(before("steps", Kind::text, "base + 1")), "no line of 'steps' holds 'base + 1'");
  EXPECT_EQ(why(before("service", Kind::entry)), "'service' has no driver code of its own");
  EXPECT_THAT(why(at_line("tel/core.c", 8)), HasSubstr("no source file"));
  EXPECT_THAT(why(at_line("service.c", 6)), HasSubstr("has no driver code"));
  const int comment = Bench::line_of("A comment");
  EXPECT_THAT(why(at_line("intel/core.c", comment)),
              testing::EndsWith("the nearest line with code is " + std::to_string(comment - 1)));
}

TEST(Anchor, RefusesAnAmbiguousPath) {
  EXPECT_THAT([] { resolve(at_line("core.c", 4)); },
              ThrowsMessage<InputError>(AllOf(HasSubstr("amd/core.c"), HasSubstr("intel/core.c"))));
}

}  // namespace
}  // namespace pmusim
