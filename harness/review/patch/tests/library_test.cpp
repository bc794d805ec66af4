#include "harness/review/patch/library.h"

#include <gmock/gmock.h>

#include <algorithm>

namespace pmusim::review {
namespace {

const LibraryScenario* named(const Library& library, const std::string& name) {
  const auto found = std::ranges::find(library, name, &LibraryScenario::name);
  return found == library.end() ? nullptr : &*found;
}

TEST(Libraries, AScenarioRunsOnTheKernelUnderReviewAndNotOnItsOwn) {
  const Library library = load_library({}, {});
  for (const LibraryScenario& scenario : library) {
    const Node document = scenario.run.document();
    for (const char* key : {"kernel", "patch", "fails", "cases"}) {
      EXPECT_EQ(document.find(key), nullptr) << scenario.name;
    }
  }
  EXPECT_NE(named(library, "scenarios/abc-assist-race.yaml"), nullptr);
  // Its case differs by a patch alone.
  EXPECT_EQ(named(library, "scenarios/nmi-inside-read.yaml case 1"), nullptr);
}

TEST(Libraries, APatchMayBreakOnlyTheExpectationsOfMisbehaviour) {
  const Library library = load_library({}, {});
  EXPECT_TRUE(named(library, "scenarios/findings/update-aba.yaml")->ignores_expect);
  EXPECT_FALSE(named(library, "scenarios/abc-assist-race.yaml")->ignores_expect);
}

TEST(Libraries, ASecondScenarioExpectsTheSysfsFilesThatOneUses) {
  const Library library = load_library({}, {});
  const LibraryScenario* files = named(library, "scenarios/interface/topology.yaml, its files");
  ASSERT_NE(files, nullptr);
  EXPECT_THAT(files->run.yaml, testing::HasSubstr("sysfs.uncore_upi_1/die1: present"));
  EXPECT_THAT(files->run.yaml, testing::Not(testing::HasSubstr("die2")));
  EXPECT_EQ(named(library, "scenarios/abc-assist-race.yaml, its files"), nullptr);
}

TEST(Libraries, TheUsersScenariosComeFirstAndOtherProcessorsAreLeftOut) {
  const std::string own = PMUSIM_SOURCE_DIR "/scenarios/nmi-inside-read.yaml";
  const Library library = load_library({own}, {canonical_cpu("Skylake X")});
  EXPECT_EQ(library.front().name, own);
  EXPECT_EQ(named(library, "scenarios/nmi-inside-read.yaml"), nullptr);
  EXPECT_THAT(library, testing::Each(testing::Field(&LibraryScenario::cpu, "skylake-x")));
  EXPECT_THROW(load_library({own + ".missing"}, {}), InputError);
}

}  // namespace
}  // namespace pmusim::review
