#include "harness/cli/tests/program_test.h"

namespace pmusim {
namespace {

using Report = ProgramTest;

TEST_F(Report, AFailureHasEveryPartThatAMailNeeds) {
  fs::copy_file(kNoEarlyDrain, path_of("undo.cocci"));
  const std::string file = write("abc.yaml", read_file(kAbcRace) + "hardware: {assist-delay: 1}\n");
  const CommandResult result = pmusim({"run", file, "--patch", "undo.cocci"});
  ASSERT_THAT(result, ExitsWith(1));
  EXPECT_THAT(result.output, FitsInAMail());

  const Words lines = lines_in(result.output);
  EXPECT_THAT(lines.front(), AllOf(StartsWith("FAIL abc.yaml"), HasSubstr("monotonic")));
  EXPECT_THAT(lines, Contains(ContainsRegex("step.*driver function +truth +count$")));
  for (int step = 1; step <= 11; ++step) {
    EXPECT_THAT(lines, Contains(ContainsRegex(fmt::format("^[ >]+{} .*[0-9] +[0-9]", step))));
  }
  EXPECT_THAT(lines, Contains(ContainsRegex("^>.* intel_[a-z_.]+ +5 +[0-9]")))
      << "the marked row shows A, whose truth is 5";
  EXPECT_THAT(
      unwrapped(result.output),
      AllOf(ContainsRegex("monotonic: A .* - in step 5, .* - in step 9, "),
            ContainsRegex("kernel: Linux [0-9]+\\.[0-9]+"), HasSubstr("patches: undo.cocci"),
            HasSubstr("hardware: lunarlake"), HasSubstr("assist-delay=1")));
}

TEST_F(Report, ARaceInsideAStepShowsBothSides) {
  SKIP_IF_FIXED(kUpdateAba);
  const std::string report = pmusim({"run", kUpdateAba}).output;
  EXPECT_THAT(report, FitsInAMail());
  EXPECT_THAT(unwrapped(report), ContainsRegex("from 0 to 1000.*from 1000 to 2000"));
}

TEST_F(Report, TheReplayCommandReplaysUnderAShell) {
  const std::string folder =
      "-it's a \"long\" $HOME `path` {0} 100%s/größer als zweiundsiebzig Spalten/測定/"
      "so that it must be broken \\ over more than one line; even twice, with its patch/";
  const std::string file = write(folder + "a b.yaml", read_file(kAbcRace));
  const std::string patch = write(folder + "un'do.cocci", read_file(kNoEarlyDrain));
  const CommandResult first = pmusim({"run", "--patch=" + patch, "--", file});
  ASSERT_THAT(first, ExitsWith(1));
  EXPECT_THAT(first.output, FitsInAMail());

  const std::string label = "replay:\n";
  const std::string command = first.output.substr(first.output.rfind(label) + label.size());
  const CommandResult replay = run_command(scripted(std::string(trimmed(command)) + " --json", {}));
  ASSERT_THAT(replay, ExitsWith(1));
  EXPECT_EQ(json::parse(replay.output).at("digest"),
            object(1, {"run", kAbcRace, "--patch", kNoEarlyDrain}).at("digest"));
}

TEST_F(Report, JsonHasThePromisedFields) {
  SKIP_IF_FIXED(kUpdateAba);
  const json::value outcome = object(1, {"run", kUpdateAba});
  EXPECT_EQ(text_at(outcome, "/file"), kUpdateAba);
  EXPECT_EQ(text_at(outcome, "/verdict"), "fail");
  for (const char* field : {"/digest", "/violations/0/check", "/violations/0/event",
                            "/violations/0/where", "/violations/0/message"}) {
    EXPECT_THAT(text_at(outcome, field), Not(IsEmpty())) << field;
  }
  for (const char* field :
       {"/cycles", "/nmis", "/msr_reads", "/msr_writes", "/events/A/count", "/events/A/truth",
        "/events/A/samples", "/violations/0/step", "/violations/0/count", "/violations/0/truth"}) {
    EXPECT_GT(number_at(outcome, field), 0) << field;
  }
  EXPECT_EQ(number_at(outcome, "/violations/0/cpu"), 0);
  EXPECT_FALSE(outcome.as_object().contains("schedules"));
  EXPECT_TRUE(object(0, {"run", kNmiInsideRead}).at("seconds").is_number());
}

TEST_F(Report, JobsChangeNeitherTheOutputNorTheTrace) {
  SKIP_IF_FIXED(kUpdateAba);
  const auto with_jobs = [&](const std::string& jobs) {
    return pmusim(
        {"run", kNmiInsideRead, kUpdateAba, kAbcRace, kUpdateAba, "--jobs", jobs, "--trace", jobs});
  };
  const CommandResult alone = with_jobs("1");
  ASSERT_THAT(alone, ExitsWith(1));
  EXPECT_EQ(with_jobs("4").output, alone.output);
  EXPECT_TRUE(read_file(path_of("4")) == read_file(path_of("1")));
}

TEST_F(Report, AFullDiskIsAnError) {
  const CommandResult output = run_command(scripted(R"("$@" >/dev/full)", {"run", kAbcRace}));
  EXPECT_THAT(output, ExitsWith(2));
  EXPECT_THAT(output.errors, HasSubstr("No space left"));

  const CommandResult trace = pmusim({"run", kAbcRace, "--trace", "/dev/full"});
  EXPECT_THAT(trace, ExitsWith(2));
  EXPECT_THAT(trace.errors, AllOf(HasSubstr("/dev/full"), HasSubstr("No space left")));
}

TEST_F(Report, AClosedPipeIsAnErrorAndNoSignal) {
  const CommandResult result = run_command(
      scripted(R"(mkfifo pipe && exec 3<>pipe >pipe 3<&- && exec "$@")", {"run", kAbcRace}));
  EXPECT_THAT(result, ExitsWith(2));
  EXPECT_THAT(result.errors, HasSubstr("Broken pipe"));
}

}  // namespace
}  // namespace pmusim
