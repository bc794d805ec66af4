// --each, `pmusim diff`, and revisions of a git repository.
#include "harness/cli/tests/kernel_test.h"

namespace pmusim {
namespace {

class Review : public KernelTest {
 protected:
  std::string race() const {
    return diff_of(kIntelFile, stock(kIntelFile), intel_file_without_early_drain());
  }
  std::string cure() const {
    return diff_of(kIntelFile, intel_file_without_early_drain(), stock(kIntelFile));
  }

  // The cover letter's interdiff would not apply.
  std::string breaks_and_mends() const {
    return write("v1.mbox", mail_of("[PATCH 0/2] Two ways", cure()) +
                                mail_of("[PATCH 1/2] perf/x86: Drain\n later", race()) +
                                mail_of("[PATCH 2/2] perf/x86: Drain early again", cure()));
  }

  CommandResult shell(const std::string& script) const {
    Command command = scripted("set -e; " + script, {});
    command.environment = {{"GIT_CONFIG_GLOBAL", "/dev/null"}, {"GIT_CONFIG_NOSYSTEM", "1"},
                           {"GIT_DIR", std::nullopt},          {"GIT_INDEX_FILE", std::nullopt},
                           {"GIT_WORK_TREE", std::nullopt},    {"LC_ALL", "C"}};
    return run_command(command);
  }

  void commit(const std::string& subject, const std::string& file, const std::string& text) const {
    write("linux/" + file, text);
    ASSERT_THAT(shell(fmt::format("cd linux; git add {}; git commit -qm '{}'", file, subject)),
                ExitsWith(0));
  }
};

TEST_F(Review, EachPatchOfASeriesGetsAVerdictAndTheBlameForWhatItBreaks) {
  const CommandResult result = pmusim({"run", kAbcRace, "--patch", breaks_and_mends(), "--each"});
  EXPECT_THAT(result, ExitsWith(1)) << "although the whole series passes";
  EXPECT_THAT(result.output, FitsInAMail());
  EXPECT_THAT(
      unwrapped(result.output),
      ContainsRegex(
          "^ok base: pass FAIL 1/2 perf/x86: Drain later: fail broke .*monotonic.* "
          "replay: .*v1.mbox@1 ok 2/2 perf/x86: Drain early again: pass fixed .*monotonic"));
  EXPECT_THAT(pmusim({"run", kAbcRace, "--patch", "v1.mbox@1"}), ExitsWith(1));
  EXPECT_THAT(pmusim({"run", kAbcRace, "--patch", "v1.mbox"}), ExitsWith(0));
}

TEST_F(Review, ASeriesThatOnlyFixesPassesWhateverTheBaseDoes) {
  const std::string racy =
      write("racy.yaml", read_file(kAbcRace).substr(0, read_file(kAbcRace).find("cases:")) +
                             fmt::format("patch: ['{}']\n", kNoEarlyDrain));
  const std::vector<json::value> stages =
      objects(0, {"test", racy, "--patch", write("fix.diff", cure()), "--each"});
  ASSERT_EQ(stages.size(), 2);
  EXPECT_EQ(text_at(stages[0], "/verdict"), "fail");
  EXPECT_EQ(text_at(stages[1], "/subject"), "fix.diff");
  EXPECT_THAT(json::serialize(stages[1].at("fixed")), HasSubstr("monotonic"));

  EXPECT_THAT(pmusim({"run", racy, "--no-patch"}), ExitsWith(0));
  EXPECT_THAT(pmusim({"run", racy, "--patch", kNoEarlyDrain}), ExitsWith(1))
      << "it is applied once";
}

TEST_F(Review, APatchThatDoesNotBuildIsNamedAndTheNextIsStillJudged) {
  const Words arguments = {
      "run", kAbcRace, "--each", "--patch",
      write("typo.mbox", mail_of("[PATCH 1/2] Typo",
                                 diff_of(kSmallFile, stock(kSmallFile), small_file_with_typo())) +
                             mail_of("[PATCH 2/2] Mend", diff_of(kSmallFile, small_file_with_typo(),
                                                                 stock(kSmallFile))))};
  const CommandResult result = pmusim(arguments);
  EXPECT_THAT(result, ExitsWith(125));
  EXPECT_THAT(
      lines_in(result.output),
      ElementsAre("ok   base: pass", "FAIL 1/2 Typo: does not build", "ok   2/2 Mend: pass"));
  EXPECT_THAT(result.errors, HasSubstr("no_such_name"));
}

TEST_F(Review, APatchThatDoesNotApplyEndsTheSeriesInEveryFormat) {
  Words arguments = {"run",
                     kAbcRace,
                     "--each",
                     "--patch",
                     kNoEarlyDrain,
                     "--patch",
                     patch(kSmallFile, "no kernel has this\n", "nor this\n"),
                     "--patch",
                     write("last.diff", cure())};
  const std::vector<json::value> stages = objects(2, arguments);
  ASSERT_EQ(stages.size(), 3);
  EXPECT_THAT(json::serialize(stages[1].at("broke")), HasSubstr("exact"));
  EXPECT_EQ(text_at(stages[2], "/problem"), "does not apply");

  arguments.insert(arguments.end(), {"--ktap", "--junit", "each.xml"});
  EXPECT_THAT(lines_in(pmusim(arguments).output),
              IsSupersetOf(std::vector<testing::Matcher<std::string>>{
                  "1..4", StartsWith("ok 1 base"), StartsWith("not ok 2 1/3"),
                  ContainsRegex("^not ok 3 2/3 edit.diff.* # ERROR"),
                  StartsWith("ok 4 3/3 last.diff # SKIP")}));
  EXPECT_THAT(read_file(path_of("each.xml")), HasSubstr(R"(<testsuite name="2/3 edit.diff")"));
}

TEST_F(Review, EachNeedsAPatchAndWritesNoTrace) {
  EXPECT_THAT(pmusim({"run", kAbcRace, "--each"}).errors, HasSubstr("--each needs a --patch"));
  EXPECT_THAT(pmusim({"run", kAbcRace, "--each", "--patch", kNoEarlyDrain, "--trace", "t"}),
              ExitsWith(2));
}

TEST_F(Review, DiffShowsTheFunctionAndLinesWhereTheTracesPart) {
  const CommandResult result = pmusim({"diff", kAbcRace, "--patch", kNoEarlyDrain});
  EXPECT_THAT(result, ExitsWith(1));
  EXPECT_THAT(
      unwrapped(result.output),
      ContainsRegex("part in step 6 --- old: .*: pass \\+\\+\\+ new: .*: fails monotonic.*step 6: "
                    "overflow: A .* "
                    "old: in .* from handle_pmi_common \\(intel/core.c:[0-9]+\\) .*drain_pebs.* "
                    "new: in x86_perf_event_update .* from handle_pmi_common"));
}

TEST_F(Review, DiffComparesTwoVersionsOfASeries) {
  const json::value parting =
      object(1, {"diff", kAbcRace, "--old-patch", breaks_and_mends() + "@1", "--patch", "v1.mbox"});
  EXPECT_EQ(number_at(parting, "/step"), 6);
  EXPECT_EQ(text_at(parting, "/old/verdict"), "fail");
  EXPECT_EQ(text_at(parting, "/new/verdict"), "pass");
  EXPECT_EQ(text_at(parting, "/old/in/function"), "x86_perf_event_update");
  EXPECT_THAT(text_at(parting, "/new/from/source"), HasSubstr("drain_pebs"));
}

TEST_F(Review, DiffFollowsTheFailingScheduleOnBothSides) {
  const json::value parting = object(1, {"diff", kNmiInsideRead, "--patch", kNoCompareAndSwap});
  EXPECT_EQ(text_at(parting, "/new/verdict"), "fail");
  EXPECT_THAT(text_at(parting, "/notes/0"), HasSubstr("fails on the new"));
}

TEST_F(Review, DiffNeedsTwoSides) {
  EXPECT_THAT(pmusim({"diff", kAbcRace}).errors, HasSubstr("nothing to compare"));
  EXPECT_THAT(pmusim({"diff", kAbcRace, "--kernel", "a", "--kernel", "b", "--kernel", "c"}),
              ExitsWith(2));
}

TEST_F(Review, GitBisectRunSkipsABrokenBuildAndFindsTheCommit) {
  // A copy, as git writes to it. The scenario names no vendor's event.
  fs::copy(unpacked_series(), path_of("linux"), fs::copy_options::recursive);
  fs::remove_all(path_of("linux/tools/perf"));
  ASSERT_THAT(shell("cd linux; git init -q; git config core.compression 0; git config gc.auto 0;"
                    "git config user.name test; git config user.email test@example.invalid;"
                    "git add -A; git commit -qm Base; git tag base"),
              ExitsWith(0));
  commit("Explain", "README", "1\n");
  commit("Break the build", kSmallFile, small_file_with_typo());
  commit("Explain more", "README", "2\n");
  commit("Mend the build", kSmallFile, stock(kSmallFile));
  commit("Drain later", kIntelFile, intel_file_without_early_drain());
  commit("Explain all", "README", "3\n");

  const CommandResult bisection = shell(fmt::format(
      "cd linux; git bisect start HEAD base; git bisect run \"$1\" run {} --kernel . --bisect;"
      "git bisect log; git bisect reset; test -z \"$(git status --porcelain --ignored)\"",
      shell_quoted(kAbcRace)));
  EXPECT_THAT(bisection, ExitsWith(0));
  EXPECT_THAT(bisection.output,
              AllOf(ContainsRegex("# skip: .* (Break the build|Explain more)"),
                    ContainsRegex("# first bad commit: .[0-9a-f]+. Drain later")));

  const json::value parting =
      object(1, {"diff", kAbcRace, "--kernel", "linux@HEAD~2", "--kernel", "linux"});
  EXPECT_THAT(text_at(parting, "/old/kernel"), HasSubstr("linux@HEAD~2"));
  EXPECT_EQ(text_at(parting, "/old/verdict"), "pass");
  EXPECT_EQ(text_at(parting, "/new/verdict"), "fail");
  EXPECT_THAT(pmusim({"run", kAbcRace, "--kernel", "linux@nowhere", "--bisect"}), ExitsWith(128));
}

}  // namespace
}  // namespace pmusim
