#include "harness/hunt/trial.h"

#include <gmock/gmock.h>

#include "harness/drivers/linux/builder/builder.h"

namespace pmusim::hunt {
namespace {

Ending ending_of(const std::string& yaml) {
  static model::Platform platform(2);
  const linux_builder::BuiltImage built = linux_builder::build({});
  Driver driver(DriverFiles{built.elf, built.sources, built.event_lists, {}, built.hash});
  return Trial(parse_document(yaml, "trial.yaml"), {driver, platform}, kUsualEffortLimit).run({});
}

TEST(Trials, AnRdpmcLoopAwayFromItsTaskProvesNothing) {
  const std::string mapped = R"(
cpu: zen4
cpus: 2
tasks: [own]
events: {A: {event: "cycles:u", task: own}}
steps:
  - {switch: own, cpu: 1}
  - {mmap: A, cpu: 1}
  - {mmap: A, cpu: 0}
)";
  EXPECT_EQ(ending_of(mapped + "  - {rdpmc: A, cpu: 1}\n").kind, Ending::Kind::passed);
  const Ending astray = ending_of(mapped + "  - {rdpmc: A, cpu: 0}\n");
  EXPECT_EQ(astray.kind, Ending::Kind::inconclusive);
  EXPECT_THAT(astray.reason, testing::HasSubstr("ran away"));
}

TEST(Trials, NorDoesAPmiThatIsHeldForAWholeWrap) {
  const Ending held = ending_of(R"(
cpu: skylake-x
events: {A: {event: "branches:u", period: 100}}
steps: [{pmi: hold}, {count: {A: 3e14}}]
)");
  EXPECT_EQ(held.kind, Ending::Kind::inconclusive);
  EXPECT_THAT(held.reason, testing::HasSubstr("was held"));
}

}  // namespace
}  // namespace pmusim::hunt
