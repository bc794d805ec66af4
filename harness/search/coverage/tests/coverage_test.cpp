#include "harness/search/coverage/coverage.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "harness/kernels/builder.h"
#include "harness/kernels/changes/kept_changes.h"
#include "harness/run/runner.h"
#include "harness/search/coverage/patch_map.h"
#include "harness/support/files.h"

namespace pmusim::coverage {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr const char* kX86 = "arch/x86/events/core.c";
constexpr std::string_view kHead =
    "cpu: skylake-x\nevents: {A: {event: 'branches:u', period: 1000}}\n";
constexpr std::string_view kAnchored =
    "[{read: A, during: [{at: {in: x86_perf_event_update, before: entry}, do: [{overflow: A}]}]}]";

DriverFiles files_of(const kernels::Request& request) {
  const kernels::BuiltImage built = kernels::build(request);
  return {built.elf, built.sources, built.event_lists, built.hash, built.unpatched, built.diffed};
}

Outcome run_steps(Driver& driver, std::string_view steps) {
  static model::Platform platform(1);
  const Setup setup(
      parse_scenario(std::string(kHead) + "steps: " + std::string(steps), "x.yaml").scenario);
  Simulation machine(setup, driver, platform, false);
  return Runner(setup, machine).run();
}

boost::json::object coverage_of(Driver& driver, std::string_view steps) {
  const SeenBlocks seen(driver);
  run_steps(driver, steps);
  return coverage_json(driver, seen.blocks());
}

std::vector<std::string> not_entered(const boost::json::object& coverage, const char* file) {
  std::vector<std::string> names;
  for (const auto& name : coverage.at("files").at(file).at("functions_not_entered").as_array()) {
    names.emplace_back(name.as_string());
  }
  return names;
}

std::vector<Block> entry_of(const LineMap& lines, std::string_view name) {
  const CodeFile& file = lines.at(kX86);
  for (const auto& [first, function] : file.functions) {
    if (function.name == name) {
      return file.lines.lower_bound(first)->second.blocks;
    }
  }
  return {};
}

TEST(Blocks, WatchingChangesNoRunAndBothWatchersAgree) {
  Driver driver(files_of({}));
  const Outcome plain = run_steps(driver, kAnchored);
  ASSERT_EQ(plain.totals.nmis, 1);
  std::vector<Block> seen_once;
  {
    const SeenBlocks seen(driver);
    EXPECT_THROW(BlockRecorder{driver}, std::logic_error);
    EXPECT_EQ(run_steps(driver, kAnchored).digest, plain.digest);
    seen_once = seen.blocks();
    EXPECT_EQ(run_steps(driver, kAnchored).digest, plain.digest);
    EXPECT_EQ(seen.blocks(), seen_once);
  }
  BlockRecorder recorder(driver);
  EXPECT_EQ(run_steps(driver, kAnchored).digest, plain.digest);
  EXPECT_THAT(recorder.take(), Not(IsEmpty()));
  EXPECT_THAT(recorder.take(), IsEmpty());
  EXPECT_EQ(recorder.all_taken(), seen_once);
  // The anchor had this mark armed whenever it was passed.
  EXPECT_THAT(seen_once, Contains(entry_of(map_lines(driver), "x86_perf_event_update").at(0)));
}

TEST(Blocks, AreCountedForEachLevel) {
  Driver driver(files_of({}));
  const Block update = entry_of(map_lines(driver), "x86_perf_event_update").at(0);
  BlockRecorder recorder(driver);
  const auto updates_in = [&](std::string_view steps) {
    run_steps(driver, steps);
    std::array<unsigned, kLevels> times{};
    for (const BlockHit& hit : recorder.take()) {
      times.at(static_cast<std::size_t>(hit.level)) += hit.block == update ? hit.times : 0;
    }
    return times;
  };
  const auto idle = updates_in("[{count: {A: 5}}]");
  EXPECT_EQ(idle[2], 0);
  EXPECT_THAT(updates_in("[{count: {A: 3005}}, {read: A}, {read: A}]"),
              ElementsAre(idle[0] + 2, idle[1], 3));
}

TEST(Coverage, NamesWhatDidNotRunAndUnites) {
  Driver driver(files_of({}));
  const boost::json::object reads = coverage_of(driver, "[{read: A}]");
  const boost::json::object samples = coverage_of(driver, "[{overflow: A}]");
  EXPECT_THAT(not_entered(reads, kX86), Contains("perf_event_nmi_handler"));
  EXPECT_THAT(not_entered(samples, kX86), Not(Contains("perf_event_nmi_handler")));
  EXPECT_THAT(not_entered(samples, kX86), Contains("x86_pmu_read"));
  EXPECT_THAT(not_entered(reads, kX86), Not(Contains("x86_assign_hw_event"))) << "it is inlined";
  EXPECT_THAT(not_entered(reads, "arch/x86/events/amd/core.c"),
              testing::AllOf(Contains("amd_pmu_handle_irq"), Not(Contains("amd_pmu_init"))));

  const boost::json::object stored =
      boost::json::parse(boost::json::serialize(samples)).as_object();
  const boost::json::object both = unite_coverage(unite_coverage({}, reads), stored);
  EXPECT_EQ(boost::json::serialize(both), boost::json::serialize(unite_coverage(samples, reads)));
  EXPECT_THAT(not_entered(both, kX86),
              Not(testing::AnyOf(Contains("x86_pmu_read"), Contains("perf_event_nmi_handler"))));
  EXPECT_THAT(coverage_text(both),
              testing::MatchesRegex("Ran [0-9]+ of the driver's [0-9]+ lines[^\n]*\n"));
  EXPECT_THAT(coverage_text(both, Detail::files), HasSubstr(kX86));
}

TEST(Coverage, RefusesWhatItCannotUnite) {
  const auto with = [](std::string_view format, std::string_view file) {
    return boost::json::parse(R"({"format": )" + std::string(format) + R"(, "files": {"a.c": {)" +
                              std::string(file) + R"(, "functions_not_entered": []}}})")
        .as_object();
  };
  const boost::json::object good = with("1", R"("lines": 2, "not_run": [7])");
  const auto refuses = [&](const boost::json::object& other, const char* words) {
    EXPECT_THAT([&] { unite_coverage(good, other); },
                testing::ThrowsMessage<InputError>(HasSubstr(words)));
  };
  EXPECT_THAT(coverage_text(unite_coverage(good, with("1", R"("lines": 2, "not_run": [8])"))),
              HasSubstr("2 of the driver's 2"));
  refuses(with("2", R"("lines": 2, "not_run": [7])"), "format 2");
  refuses(with("1", R"("lines": 3, "not_run": [7])"), "different kernels");
  refuses(with("1", R"("lines": 0, "not_run": [7])"), "more lines");
  refuses(with("1", R"("lines": "2", "not_run": [7])"), "wrong type");
}

TEST(PatchedCode, ARuleThatOnlyDeletesStandsForThePlaceThatItLeaves) {
  Driver driver(files_of({.patches = {PMUSIM_SOURCE_DIR "/scenarios/undo/early-drain.cocci"}}));
  const PatchMap patch = map_patches(driver.files(), map_lines(driver));
  EXPECT_THAT(patch.lines, testing::Each(Field(&ChangedLine::is_deletion, true)));
  EXPECT_THAT(patch.functions, ElementsAre(Field(&ChangedFunction::name, "handle_pmi_common")));
  EXPECT_THAT(coverage_text(coverage_of(driver, "[{read: A}]")),
              testing::AllOf(HasSubstr("1 of the 1 changed"),
                             HasSubstr("intel/core.c, handle_pmi_common")));
  EXPECT_THAT(coverage_text(coverage_of(driver, "[{overflow: A}]")),
              HasSubstr("Every changed line"));
}

// The stock image, passed off as the result of patching a tree that the test makes up.
class MadeUpPatch : public testing::Test {
 protected:
  MadeUpPatch() {
    fs::create_symlink(files_.elf, entry_.path() / "image.elf");
    files_.elf = entry_.path() / "image.elf";
    files_.unpatched = files_.sources;
  }

  void change_first(const std::string& file, std::string_view word, std::string_view after = "") {
    std::string& text = old_text_of(file);
    text.insert(text.find(word, text.find(after)), "other_");
    kept_.write(entry_.path());
  }

  // The patch is made to have deleted these lines, before the first that has `word`.
  void delete_before(std::string_view lines, std::string_view word, std::string_view after) {
    std::string& text = old_text_of(kX86);
    text.insert(text.rfind('\n', text.find(word, text.find(after))) + 1, lines);
    kept_.write(entry_.path());
  }

  std::string& old_text_of(const std::string& file) {
    kept_.patched[file] = read_file(files_.sources / file);
    return kept_.unpatched.try_emplace(file, kept_.patched[file]).first->second;
  }

  TemporaryDirectory entry_;
  DriverFiles files_ = files_of({});
  kernels::KeptChanges kept_ = kernels::KeptChanges::beside(files_.elf);
};

TEST_F(MadeUpPatch, ADeletionRunsOnlyIfControlPassesItsPlace) {
  delete_before("passed();\n", "local64_add", "x86_perf_event_update(");
  delete_before("gone:\nunder_a_label();\n", "local64_sub", "x86_perf_event_update(");
  std::string& text = old_text_of(kX86);
  const std::size_t end = text.find("\n}\n", text.find("x86_perf_event_update("));
  text.insert(end, "\nafter_the_return();");
  kept_.write(entry_.path());
  Driver driver(files_);
  const SeenBlocks seen(driver);
  run_steps(driver, "[{read: A}]");
  const std::vector<Block> ran = seen.blocks();
  std::vector<std::string> run;
  const PatchMap patch = map_patches(driver.files(), map_lines(driver));
  ASSERT_EQ(patch.lines.size(), 4);
  for (const ChangedLine& line : patch.lines) {
    EXPECT_EQ(line.code, ChangedLine::Code::compiled);
    if (is_met(line.proof, {ran.begin(), ran.end()})) {
      run.push_back(line.text);
    }
  }
  EXPECT_THAT(run, ElementsAre("passed();"));
}

TEST_F(MadeUpPatch, TellsLinesThatNeverRanFromThoseWithoutCode) {
  change_first(kX86, "Copyright");
  change_first(kX86, "local64_add", "x86_perf_event_update(");
  change_first("arch/x86/events/amd/core.c", "pmu_enabled = ", "amd_pmu_handle_irq(");
  kept_.unbuilt["mm/mmap.c"] = "@@ -1 +1 @@\n-int one;\n+int other;\n";
  kept_.write(entry_.path());
  Driver driver(files_);
  const boost::json::object coverage = coverage_of(driver, "[{read: A}]");
  const boost::json::value& patch = coverage.at("patch");
  EXPECT_EQ(patch.at("lines").to_number<int>(), 2);
  EXPECT_EQ(patch.at("lines_without_code").to_number<int>(), 1);
  ASSERT_EQ(patch.at("not_run").as_array().size(), 1);
  EXPECT_EQ(patch.at("not_run").at(0).at("function").as_string(), "amd_pmu_handle_irq");
  EXPECT_THAT(coverage_text(coverage),
              HasSubstr("no part of the driver under test:\n  mm/mmap.c\n"));
}

TEST_F(MadeUpPatch, AMacroStandsForItsUses) {
  change_first("arch/x86/events/amd/core.c", "OVERFLOW_WAIT_COUNT", "#define OVERFLOW_WAIT_COUNT");
  Driver driver(files_);
  const PatchMap patch = map_patches(driver.files(), map_lines(driver));
  ASSERT_EQ(patch.lines.size(), 1);
  EXPECT_THAT(patch.lines[0].blocks, Not(IsEmpty()));
  EXPECT_THAT(patch.functions,
              ElementsAre(Field(&ChangedFunction::name, "amd_pmu_wait_on_overflow")));
}

}  // namespace
}  // namespace pmusim::coverage
