#include "harness/review/lines/line_account.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "harness/run/runner.h"
#include "harness/support/files.h"
#include "harness/support/line_diff.h"
#include "harness/support/strings.h"

namespace pmusim::review {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

constexpr const char* kHost = "arch/x86/events/utils.c";
constexpr const char* kHeader = "arch/x86/events/cases.h";
constexpr const char* kMakefile = "arch/x86/events/Makefile";
constexpr std::string_view kScenario =
    "{cpu: skylake-x, events: {A: {event: 'branches:u'}}, steps: [{read: A}]}";

struct Expectation {
  std::string kind;
  SourceLine place;
  std::string text;
  std::string state;
};

std::string diff_of(std::string_view path, std::string_view before, std::string_view after) {
  return before.empty()
             ? fmt::format("--- /dev/null\n+++ b/{}\n@@ -0,0 +1 @@\n+{}", path, after)
             : fmt::format("--- a/{0}\n+++ b/{0}\n{1}", path, unified_diff(before, after));
}

DriverImage image_with(const std::vector<std::string>& patches) {
  return Images({.patches = patches})
      .get(parse_scenario(std::string(kScenario), "x.yaml").scenario);
}

std::set<coverage::Block> blocks_run_on(const DriverImage& image) {
  static model::Platform platform(1);
  Driver driver(image.files);
  coverage::BlockRecorder recorder(driver);
  const Setup setup(parse_scenario(std::string(kScenario), "x.yaml").scenario);
  Simulation machine(setup, driver, platform, false);
  Runner(setup, machine).run();
  recorder.take();
  std::set<coverage::Block> ran;
  for (const auto& blocks : {recorder.all_taken(), recorder.jumps_taken()}) {
    ran.insert(blocks.begin(), blocks.end());
  }
  return ran;
}

// A series of patches to the stock kernel. The first adds the old form of cases.txt.
class Series {
 public:
  Series()
      : stock(kernels::build({}).sources), old_text(read_file(stock / kHost)), new_text(old_text) {
    const std::string unpatched = old_text;
    read_cases();
    const std::string helper = "static inline int header_helper(int value) { return value + 1; }\n";
    first = add(diff_of(kHost, unpatched, old_text) + diff_of(kHeader, "", helper));
    second = add(diff_of(kHost, old_text, new_text) +
                 diff_of(kHeader, helper,
                         "static inline int header_helper(int value) { return value + 2; }\n") +
                 diff_of("Documentation/cases.rst", "", "Some words.\n") +
                 diff_of("arch/arm64/kernel/cases.c", "", "int elsewhere;\n") +
                 diff_of("arch/arm64/kernel/cases.h", "", "/* Only a comment. */\n"));
    account.add_images(first, second);
    evidence = {{blocks_run_on(second), blocks_run_on(first)}};
  }

  DriverImage add(const std::string& diff) {
    patches_.push_back(folder_.path() / fmt::format("{}.patch", patches_.size()));
    write_file(patches_.back(), diff);
    return image_with(patches_);
  }

  std::string state_of(const SourceLine& place) const {
    for (const Untested& line : account.untested(evidence)) {
      if (static_cast<const SourceLine&>(line) == place) {
        return boost::describe::enum_to_string(line.reason, "");
      }
    }
    for (const DiffFile& file : account.diff(evidence)) {
      for (const DiffLine& line :
           file.path == place.file ? joined(file) : std::vector<DiffLine>()) {
        if ((place.deleted ? line.old_line : line.new_line) == place.line) {
          return line.state == DiffLine::State::ran       ? "ran"
                 : line.state == DiffLine::State::not_run ? "not_reached"
                                                          : "none";
        }
      }
    }
    return "unchanged";
  }

  std::filesystem::path stock;
  std::string old_text;
  std::string new_text;
  std::vector<Expectation> expectations;
  DriverImage first;
  DriverImage second;
  LineAccount account;
  std::vector<Evidence> evidence;

 private:
  static std::vector<DiffLine> joined(const DiffFile& file) {
    std::vector<DiffLine> lines;
    for (const std::vector<DiffLine>& hunk : file.hunks) {
      lines.insert(lines.end(), hunk.begin(), hunk.end());
    }
    return lines;
  }

  void read_cases() {
    const std::string cases = read_file(PMUSIM_SOURCE_DIR "/harness/review/lines/tests/cases.txt");
    std::string kind = "layout";
    for (const std::string_view line : split(cases, '\n')) {
      const std::size_t note = line.find("//= ");
      if (note == line.npos) {
        kind = line.starts_with("/* Kind: ") ? split(line, ' ')[2] : kind;
        old_text.append(line) += '\n';
        new_text.append(line) += '\n';
        continue;
      }
      std::string& text = line[0] == '-' ? old_text : new_text;
      text.append(line.substr(1, line.find_last_not_of('\t', note - 1))) += '\n';
      expectations.push_back(
          {kind,
           {kHost, static_cast<int>(std::ranges::count(text, '\n')), line[0] == '-'},
           std::string(line),
           std::string(line.substr(note + 4))});
    }
  }

  TemporaryDirectory folder_;
  std::vector<std::string> patches_;
};

Series& series() {
  static Series made;
  return made;
}

class KindOfChange : public testing::TestWithParam<std::string> {};

TEST_P(KindOfChange, GetsTheRightAnswerForEachLine) {
  int lines = 0;
  for (const Expectation& expected : series().expectations) {
    if (expected.kind == GetParam()) {
      ++lines;
      EXPECT_EQ(series().state_of(expected.place), expected.state)
          << expected.place.line << expected.text;
    }
  }
  EXPECT_GT(lines, 0);
}

INSTANTIATE_TEST_SUITE_P(LineAccount, KindOfChange,
                         testing::Values("layout", "deletions", "declarations", "optimised",
                                         "absent", "reach", "moved", "start-up"));

std::vector<std::string> texts_run(const Series& made) {
  const std::vector<std::string_view> old_lines = split(made.old_text, '\n');
  const std::vector<std::string_view> new_lines = split(made.new_text, '\n');
  std::vector<std::string> texts;
  for (const SourceLine& line : made.account.lines_run(made.evidence)) {
    if (line.file == kHost) {
      texts.emplace_back(trimmed((line.deleted ? old_lines : new_lines)[line.line - 1]));
    }
  }
  return texts;
}

TEST(LineAccount, ListsARewordedLineOnceAndSeesCodeThatACommentHides) {
  EXPECT_THAT(texts_run(series()), testing::IsSupersetOf({"work(yes + 8);", "sink = 77;"}));
  EXPECT_THAT(texts_run(series()), testing::Not(testing::Contains("work(yes + 7);")));
  EXPECT_THAT(series().account.renamed_functions(), ElementsAre(Pair("old_name", "new_name")));
}

TEST(LineAccount, JudgesOtherFiles) {
  EXPECT_EQ(series().state_of({kHeader, 1}), "ran");
  EXPECT_EQ(series().state_of({"Documentation/cases.rst", 1}), "none");
  EXPECT_EQ(series().state_of({"arch/arm64/kernel/cases.c", 1}), "not_compiled");
  EXPECT_EQ(series().state_of({"arch/arm64/kernel/cases.h", 1}), "none");
  EXPECT_FALSE(series().account.wants_resctrl());
}

TEST(LineAccount, CreditsNothingAndCallsNothingUnmodelledWithoutEvidence) {
  const std::vector<Evidence> none(1);
  const std::vector<Untested> untested = series().account.untested(none);
  EXPECT_EQ(untested.size(), series().account.lines_with_code());
  EXPECT_EQ(std::ranges::count(untested, Gap::not_modelled, &Untested::reason), 0);
}

TEST(LineAccount, FindsNoChangeBetweenAnImageAndItself) {
  LineAccount account;
  account.add_images(series().second, series().second);
  EXPECT_FALSE(account.changes_kernel_code());
  EXPECT_THAT(account.diff(series().evidence), IsEmpty());
}

TEST(LineAccount, ACompilerFlagChangesTheFunctionsWhoseCodeDiffers) {
  const std::string rules = read_file(series().second.files.unpatched / kMakefile);
  const TemporaryDirectory folder;
  const std::string patch = folder.path() / "flag.patch";
  write_file(patch, diff_of(kMakefile, rules, rules + "# A comment.\nCFLAGS_utils.o += -O1\n"));
  LineAccount account;
  account.add_images(image_with({}), image_with({patch}));
  const std::vector<Untested> untested = account.untested(std::vector<Evidence>(1));
  EXPECT_THAT(untested, testing::Each(testing::Field(&Untested::file, kHost)));
  EXPECT_THAT(untested, testing::Contains(testing::Field(&Untested::function, "branch_type")));
}

}  // namespace
}  // namespace pmusim::review
