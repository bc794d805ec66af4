#include "harness/cli/tests/program_test.h"

namespace pmusim {
namespace {

using Diagnose = ProgramTest;

constexpr const char* kStoppedBehindItsBack =
    "  - wrmsr: {GLOBAL_CTRL: 0}\n  - count: {A: 9}\nfails: no-stuck\n";

TEST_F(Diagnose, NamesAKnownFindingAndPassesOverWhatDoesNotFail) {
  SKIP_IF_FIXED(kUpdateAba);
  write("all/aba.yaml", read_file(kUpdateAba));
  write("all/fine.yaml", sampling_scenario("  - read: A\n"));
  const CommandResult result = pmusim({"diagnose", "all"});
  EXPECT_THAT(result, ExitsWith(0));
  EXPECT_EQ(result.output, "KNOWN all/aba.yaml\n      update-not-atomic\nPASS  all/fine.yaml\n");
}

TEST_F(Diagnose, AFailureIsNewUntilAFolderMakesItKnown) {
  const std::string file = write("mine/stopped.yaml", sampling_scenario(kStoppedBehindItsBack));
  const json::value fresh = object(1, {"diagnose", file});
  EXPECT_EQ(text_at(fresh, "/verdict"), "fail");
  EXPECT_TRUE(fresh.at("known").is_null());
  EXPECT_EQ(text_at(fresh, "/diagnosis/fault"), "fails no-stuck");
  EXPECT_EQ(text_at(object(0, {"diagnose", file, "--known", "mine"}), "/known"), "stopped");
}

TEST_F(Diagnose, ShrinksAwayWhatHidesAKnownCause) {
  write("mine/stopped.yaml", sampling_scenario(kStoppedBehindItsBack));
  write("cluttered.yaml",
        "hardware: {masked-pmi: held}\n" + sampling_scenario(kStoppedBehindItsBack));
  EXPECT_EQ(text_at(object(0, {"diagnose", "cluttered.yaml", "--known", "mine"}), "/known"),
            "stopped");
}

TEST_F(Diagnose, AKnownBugStaysKnownUnderAPatch) {
  const std::string route = PMUSIM_SOURCE_DIR "/scenarios/findings/rdpmc-after-reset.yaml";
  SKIP_IF_FIXED(route);
  EXPECT_EQ(text_at(object(0, {"diagnose", route, "--patch", kNoEarlyDrain}), "/known"),
            "page-offset-sign");
}

TEST_F(Diagnose, APatchCannotMakeItsOwnBugKnown) {
  write("mine/race.yaml", read_file(kAbcRace) + "fails: exact\n");
  const CommandResult result =
      pmusim({"diagnose", kAbcRace, "--patch", kNoEarlyDrain, "--known", "mine"});
  EXPECT_THAT(result, ExitsWith(1));
  EXPECT_THAT(result.output, StartsWith("NEW "));
}

TEST_F(Diagnose, GoesOnAfterAFileThatItCannotTake) {
  SKIP_IF_FIXED(kUpdateAba);
  write("bad.yaml", "cpu: zen2\nstep: []\n");
  write("bare.yaml", "cpu: zen2\ndriver: none\nsteps: []\n");
  const CommandResult result = pmusim({"diagnose", "bad.yaml", "bare.yaml", kUpdateAba});
  EXPECT_THAT(result, ExitsWith(2));
  EXPECT_THAT(result.errors, AllOf(HasSubstr("bad.yaml:2"), HasSubstr("only scenarios for Linux")));
  EXPECT_THAT(result.output, HasSubstr("update-not-atomic\n"));
}

}  // namespace
}  // namespace pmusim
