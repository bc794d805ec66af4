// `pmusim review` from end to end. Its patches are those whose images other tests build too.
#include "harness/cli/tests/kernel_test.h"
#include "harness/support/document.h"

namespace pmusim {
namespace {

const Words kQuickReview = {"--cpu", "lunarlake", "--scenarios", "8"};

class ReviewCommand : public KernelTest {
 protected:
  static Words review(Words arguments) {
    arguments.insert(arguments.begin(), "review");
    arguments.insert(arguments.end(), kQuickReview.begin(), kQuickReview.end());
    return arguments;
  }

  // The script finds pmusim in "$1", and git none of the user's settings.
  CommandResult shell(const std::string& script) const {
    Command command = scripted("set -e\n" + script, {});
    command.environment = {{"GIT_CONFIG_GLOBAL", write_path("gitconfig", kGitConfig)},
                           {"GIT_CONFIG_NOSYSTEM", "1"},
                           {"GIT_DIR", std::nullopt},
                           {"GIT_INDEX_FILE", std::nullopt},
                           {"GIT_WORK_TREE", std::nullopt}};
    return run_command(command);
  }

  std::string write_path(const std::string& name, std::string_view text) const {
    return path_of(write(name, text));
  }

  void write_program(const std::string& name, const std::string& script) const {
    fs::permissions(write_path("bin/" + name, "#!/bin/sh\n" + script), fs::perms::owner_all);
  }

  const std::string racy_ = intel_file_without_early_drain();
  const std::string race_ = diff_of(kIntelFile, stock(kIntelFile), racy_);

 private:
  static constexpr std::string_view kGitConfig =
      "[user]\nname = test\nemail = test@example.invalid\n[core]\ncompression = 0\n[gc]\nauto = 0\n"
      "[init]\ndefaultBranch = main\n";
};

TEST_F(ReviewCommand, TheKeptResultsOfABaseGiveTheReviewThatFreshOnesDo) {
  write("race.diff", race_);
  // It is for another processor, so all that it does is keep the cache out of use.
  write("own.yaml", "{cpu: zen4, steps: [{tick: 1}]}");
  const json::value fresh = objects(1, review({"race.diff", "--library", "own.yaml"})).at(0);
  objects(1, review({"race.diff"}));
  const json::value kept = objects(1, review({"race.diff"})).at(0);
  for (const char* field : {"/cpus", "/failed_before", "/untested", "/broke/0/scenario"}) {
    EXPECT_EQ(kept.at_pointer(field), fresh.at_pointer(field)) << field;
  }
}

TEST_F(ReviewCommand, OnePatchBreaksAndTheNextFixes) {
  write("v1.mbox", mail_of("[PATCH 1/2] Drain <b id=x>later #SKIP", race_) +
                       mail_of("[PATCH 2/2] Drain early again",
                               diff_of(kIntelFile, racy_, stock(kIntelFile))));
  const std::vector<json::value> patches = objects(
      1, review({"v1.mbox", "--out", "it's out", "--junit", "junit.xml", "--html", "page.html"}));
  ASSERT_EQ(patches.size(), 2);
  EXPECT_EQ(text_at(patches[0], "/verdict"), "broke");
  EXPECT_EQ(text_at(patches[1], "/verdict"), "fixed");
  EXPECT_EQ(number_at(patches[1], "/patch"), 2);
  EXPECT_EQ(text_at(patches[1], "/subject"), "Drain early again");
  EXPECT_EQ(output_of({"xmllint", "--xpath", "concat(/*/@tests, ' ', /*/@failures)", "junit.xml"}),
            "2 1\n");

  const json::value failure = patches[0].at_pointer("/broke/0");
  const std::string verdict = text_at(failure, "/check") + ": ";
  const std::string report = text_at(failure, "/report");
  EXPECT_THAT(report,
              AllOf(FitsInAMail(), HasSubstr("driver function"), HasSubstr("hardware: lunarlake"),
                    Not(HasSubstr(path_of("").string()))));
  EXPECT_THAT(shell("cd /; " + text_at(failure, "/replay")).output, HasSubstr(verdict));
  write("mailed.yaml", report.substr(report.find("\n#") + 1));
  EXPECT_THAT(pmusim({"run", "mailed.yaml", "--patch", "v1.mbox@1"}).output, HasSubstr(verdict));

  fs::remove(path_of("v1.mbox"));
  fs::rename(path_of("it's out"), path_of("moved"));
  const fs::path moved = "moved" / fs::path(text_at(failure, "/file")).filename();
  EXPECT_THAT(pmusim({"run", moved}), ExitsWith(1));

  write("inspected.html", read_file(path_of("page.html")) + R"js(<script>onload = () => {
    const all = (selector, root = document) => [...root.querySelectorAll(selector)];
    const row = all("#patch-1 tr.deleted.ran").find((own) => all("a", own).length > 0);
    const [failure, frame] = all("a", row).map((link) => all(link.getAttribute("href"))[0]);
    const found = {
      verdicts: all("#series .verdict").map((badge) => badge.textContent).join(),
      mark: all(".mark", row)[0].textContent, strangers: all("#x").length,
      reports: all(".report", failure).length, drawn: all("#chart text", frame.contentDocument).length,
      inner: all("#divergence a", frame.contentDocument)[0].href,
    };
    document.documentElement.prepend(`ANSWER=${JSON.stringify(found)}=END`);
  };</script>)js");
  const json::value page = answer_in_browser("inspected.html");
  EXPECT_EQ(text_at(page, "/verdicts"), "broke,fixed");
  EXPECT_THAT(text_at(page, "/mark"), StartsWith("✓ ran failure 1 (timeline)"));
  EXPECT_EQ(number_at(page, "/strangers"), 0);
  EXPECT_EQ(number_at(page, "/reports"), 1);
  EXPECT_GT(number_at(page, "/drawn"), 10);
  EXPECT_THAT(text_at(page, "/inner"), StartsWith("about:srcdoc#pin-"));
}

TEST_F(ReviewCommand, TheJsonDoesNotDependOnTheJobs) {
  const auto with_jobs = [&](const char* jobs) {
    json::value patch = object(1, review({kNoEarlyDrain, "--jobs", jobs}));
    patch.as_object().erase("seconds");
    return patch;
  };
  EXPECT_EQ(with_jobs("1"), with_jobs("3"));
  EXPECT_EQ(std::distance(fs::directory_iterator(path_of("")), {}), 1) << "only diff_of()'s file";
}

TEST_F(ReviewCommand, EachOtherVerdictHasItsExitCode) {
  const std::string notes = "--- /dev/null\n+++ b/Documentation/notes.rst\n@@ -0,0 +1 @@\n+Words\n";
  Command piped = command_of(review({"-"}));
  piped.input = notes;
  const CommandResult clean = run_command(piped);
  EXPECT_THAT(clean, ExitsWith(0));
  EXPECT_THAT(clean.output, AllOf(StartsWith("CLEAN 1/1"), HasSubstr("\n1 patch: 1 clean\n")));

  const std::string unused =
      stock(kSmallFile) + "int unused(int x);\nint unused(int x)\n{\n" + "\treturn x * 7;\n}\n";
  const CommandResult untested = pmusim(review({patch(kSmallFile, stock(kSmallFile), unused)}));
  EXPECT_THAT(untested, ExitsWith(3));
  EXPECT_THAT(unwrapped(untested.output),
              ContainsRegex(R"(^NOT-TESTED .*utils.c, in unused, not .* \+ return x \* 7;)"));

  const std::string typo = patch(kSmallFile, stock(kSmallFile), small_file_with_typo());
  const CommandResult unbuilt = pmusim(review({typo, "--ktap"}));
  EXPECT_THAT(unbuilt, ExitsWith(125));
  EXPECT_THAT(unbuilt.output, AllOf(StartsWith("KTAP version 1\n1..1\n"), HasSubstr("no_such_name"),
                                    HasSubstr("\nnot ok 1 1/1 edit.diff # ERROR does-not-build")));
}

TEST_F(ReviewCommand, APatchThatDoesNotApplyIsBadInputAndNoPassInCi) {
  const std::string stale = write("stale.diff", diff_of(kSmallFile, "a\nb\nc\n", "a\nx\nc\n"));
  const CommandResult result =
      pmusim(review({"--patch", stale, kNoEarlyDrain, "--junit", "j.xml"}));
  EXPECT_THAT(result, ExitsWith(2));
  EXPECT_THAT(result.output, IsEmpty()) << "the two keep their order";
  EXPECT_THAT(read_file(path_of("j.xml")), ContainsRegex("<error message=.*stale.diff"));
}

TEST_F(ReviewCommand, BadOptionsAreRefusedBeforeAnyWork) {
  write("a.diff", race_);
  const std::pair<Words, std::string> refusals[] = {
      {{"a.diff", "--cpu", "zen4", "--cpu", "zen44"}, "zen44"},
      {{"a.diff", "--html", "a.diff"}, "--html would overwrite the patch a.diff"},
      {{"a.diff", "--html", "x", "--junit", "x"}, "both --html and --junit"},
      {{"a.diff", "--junit", "no/x.xml"}, "cannot write"},
      {{"a.diff", "--out", "a.diff"}, "cannot make this folder"},
      {{"a.diff", "--json", "--ktap"}, "choose one"},
      {{"a.diff", "--shard", "3/2"}, "is not K/N"},
      {{"a.diff", "--library", "absent.yaml"}, "absent.yaml"},
      {{}, "no patch is named"}};
  for (auto [arguments, message] : refusals) {
    arguments.insert(arguments.begin(), "review");
    const CommandResult result = pmusim(arguments);
    EXPECT_THAT(result, ExitsWith(2));
    EXPECT_THAT(result.errors, AllOf(HasSubstr(message), Not(HasSubstr("verdict"))));
  }
  EXPECT_EQ(read_file(path_of("a.diff")), race_);
}

TEST_F(ReviewCommand, ItsShardsRunUnderSlurmAndMerge) {
  write_program("sbatch", R"(while [ "${1#--}" != "$1" ]; do shift; done
for shard in 1 2; do SLURM_ARRAY_TASK_ID=$shard SLURM_CPUS_PER_TASK=1 "$@"; done
)");
  const CommandResult result =
      shell(fmt::format("PMUSIM=$1 PATH=$PWD/bin:$PATH {} 2 results {}",
                        shell_quoted(PMUSIM_SOURCE_DIR "/docs/slurm-search.sh"),
                        fmt::join(review({shell_quoted(kNoEarlyDrain)}), " ")));
  EXPECT_THAT(result, ExitsWith(1));
  EXPECT_THAT(result.output, AllOf(StartsWith("BROKE 1/1"), HasSubstr("results/failures/patch1-"),
                                   HasSubstr("and 8 invented"), Not(HasSubstr("unfinished"))));
  EXPECT_THAT(read_file(path_of("results/1.log")), HasSubstr("patch 1/1: first verdict: broke\n"));

  const json::value half = object(1, {"merge", "results/1.json", "results/lost.json"});
  EXPECT_THAT(json::serialize(half.at("untested")), HasSubstr("no result for 2"));
  write("hunt.json", R"({"search": "hunt", "format": 1})");
  EXPECT_THAT(pmusim({"merge", "results/1.json", "hunt.json"}), ExitsWith(2));
}

TEST_F(ReviewCommand, UncommittedChangesAreReviewedAndTheTreeIsLeftAlone) {
  fs::copy(unpacked_series(), path_of("linux"), fs::copy_options::recursive);
  ASSERT_THAT(shell("cd linux; git init -q; git add -A; git commit -qm Base"), ExitsWith(0));
  write(std::string("linux/") + kIntelFile, racy_);
  const CommandResult result =
      shell(fmt::format("cd linux/arch; \"$1\" {} --json", fmt::join(review({}), " ")));
  ASSERT_THAT(result, ExitsWith(1));
  const json::value patch = json::parse(result.output);
  EXPECT_EQ(text_at(patch, "/subject"), "uncommitted changes");
  EXPECT_THAT(text_at(patch, "/broke/0/report"), Not(HasSubstr(path_of("").string())));
  EXPECT_EQ(shell("cd linux; git status --porcelain --ignored; git checkout -q .").output,
            fmt::format(" M {}\n", kIntelFile));
  EXPECT_THAT(shell(text_at(patch, "/broke/0/replay")), ExitsWith(1));
}

// The repository holds one file of the kernel, so its commits go on top of the default kernel. Its
// branch is longer than the jobs' first fetch, and its target has moved on.
class ReadyJobs : public ReviewCommand {
 protected:
  void SetUp() override {
    write(std::string("origin/") + kIntelFile, stock(kIntelFile));
    write("racy.c", racy_);
    ASSERT_THAT(
        shell(fmt::format(R"(cd origin; git init -q; git add -A; git commit -qm Base; git tag base
git checkout -qb topic
for n in $(seq 20); do git commit -q --allow-empty -m "Nothing $n"; done
cp ../racy.c {}; git commit -qam 'Drain later'
git checkout -q main; echo 1 >README; git add README; git commit -qm 'Move on'
git checkout -qb merged; git merge -q --no-edit topic
cd ..; git clone -q --depth 1 --branch merged "file://$PWD/origin" clone)",
                          kIntelFile)),
        ExitsWith(0));
    write_program("apt-get", "");
    write_program("curl", "");
    fs::create_symlink(PMUSIM_PROGRAM, path_of("bin/pmusim"));
  }

  static Node job(const std::string& file) {
    return load_document(PMUSIM_SOURCE_DIR "/docs/" + file);
  }

  // `variables` are what the service would set. The cache stays the user's own.
  void expect_blame(const std::string& variables, const std::string& commands) const {
    const CommandResult result = shell(fmt::format(
        "id() {{ git -C origin rev-parse \"$1\"; }}\n"
        "export PATH=\"$PWD/bin:$PATH\" PMUSIM_DEB=pmusim.deb PMUSIM_OPTIONS='{}' {}\ncd clone\n{}",
        fmt::join(kQuickReview, " "), variables, commands));
    EXPECT_THAT(result, ExitsWith(1));
    EXPECT_THAT(result.output, StartsWith("BROKE 1/1 Drain later\n"));
    EXPECT_THAT(read_file(path_of("clone/pmusim-review/junit.xml")), HasSubstr("<failure"));
    EXPECT_THAT(read_file(path_of("clone/pmusim-review/review.html")), HasSubstr("Drain later"));
    EXPECT_THAT(shell("rm -rf clone/.git; bin/pmusim run clone/pmusim-review/patch1-*.yaml"),
                ExitsWith(1));
  }
};

TEST_F(ReadyJobs, GitLabsReviewsAMergeRequestInAShallowClone) {
  const Node review_job = job("gitlab-ci.yml").require("pmusim-review");
  std::string commands;
  for (const char* key : {"before_script", "script"}) {
    for (const Node& command : review_job.require(key).items) {
      commands += command.scalar("a command") + '\n';
    }
  }
  expect_blame(
      "CI_PROJECT_DIR=\"$PWD/clone\" CI_COMMIT_SHA=$(id merged) "
      "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA=$(id topic) CI_MERGE_REQUEST_DIFF_BASE_SHA=$(id base)",
      commands);
  EXPECT_TRUE(exists(path_of("clone") /
                     review_job.require("artifacts").require("reports").require("junit").text));
}

TEST_F(ReadyJobs, GitHubsReviewsAPullRequestInAShallowClone) {
  const Node review_job = job("github-actions.yml").require("jobs").require("review");
  std::string commands;
  for (const Node& step : review_job.require("steps").items) {
    commands += step.find("run") == nullptr ? "" : step.require("run").text;
  }
  EXPECT_THAT(review_job.require("env").require("TARGET_SHA").text, HasSubstr("base.sha"));
  EXPECT_THAT(review_job.require("env").require("HEAD_SHA").text, HasSubstr("head.sha"));
  expect_blame("GITHUB_WORKSPACE=\"$PWD/clone\" TARGET_SHA=$(id main) HEAD_SHA=$(id topic)",
               commands);
}

}  // namespace
}  // namespace pmusim
