// What `pmusim review` makes of patches that are not at fault, or that it cannot run.
#include <boost/algorithm/string/replace.hpp>

#include "harness/cli/tests/kernel_test.h"

namespace pmusim {
namespace {

class ReviewVerdicts : public KernelTest {};

// Several findings have an anchor in this function, and others depend on how long it takes.
TEST_F(ReviewVerdicts, ARenamedAndSlowerHandlerNeitherBreaksNorFixesAnything) {
  std::string text = stock(kIntelFile);
  const std::size_t handler = text.find("\nstatic int intel_pmu_handle_irq(");
  text.insert(text.find("\n\n", handler) + 1,
              "\t{ static volatile int spin; for (int n = 0; n < 20; n++) (void)spin; }\n");
  boost::replace_all(text, "intel_pmu_handle_irq(", "serve_pmi(");
  boost::replace_all(text, "intel_pmu_handle_irq,", "serve_pmi,");
  const CommandResult result = pmusim({"review", patch(kIntelFile, stock(kIntelFile), text),
                                       "--cpu", "skylake-x", "--scenarios", "300", "--json"});
  const json::value review = json::parse(result.output);
  EXPECT_THAT(review.at("broke").as_array(), IsEmpty());
  EXPECT_THAT(review.at("fixed").as_array(), IsEmpty());
  EXPECT_GT(number_at(review, "/failed_before"), 10);
  for (const json::value& line : review.at("untested").as_array()) {
    EXPECT_THAT(text_at(line, "/why"), HasSubstr("chosen processors"))
        << "only an older processor's caller";
  }
}

// Shrunk without heed, this failure becomes one that the base has too.
TEST_F(ReviewVerdicts, AFailureThatResemblesABugOfTheBaseIsStillBlamed) {
  const std::string undo = PMUSIM_SOURCE_DIR "/scenarios/undo/ibs-start-stale-sample.cocci";
  const json::value review = object(1, {"review", undo, "--cpu", "zen4", "--scenarios", "8"});
  EXPECT_EQ(review.at("verdict"), "broke");
}

// The base loses this wake-up at other periods, at which the injection's point has another number.
TEST_F(ReviewVerdicts, AQuickerHandlerIsNotBlamedForARaceThatItShifts) {
  write("quicker.cocci",
        "@@\n@@\nx86_pmu_handle_irq(...)\n{\n...\n- apic_write(...);\n... when any\n}\n");
  write("nested.yaml",
        "cpu: zen2\ncpus: 2\nevents:\n  A:\n    {event: instructions, period: 301, task: main,\n"
        "     attr: {context_switch: 1, wakeup_events: 3}}\n"
        "steps:\n  - count: {A: 2000}\n  - offline: 0\n    during:\n"
        "      - at: {in: perf_output_get_handle, before: call atomic_long_read}\n"
        "        do: [{overflow: A}]\n");
  const json::value review = object(0, {"review", "quicker.cocci", "--library", "nested.yaml",
                                        "--cpu", "zen2", "--scenarios", "8"});
  EXPECT_THAT(review.at("broke").as_array(), IsEmpty());
}

// With its injection far from the anchor, the base fails that expectation too.
TEST_F(ReviewVerdicts, AnExpectationThatHoldsOnlyAtItsAnchorCanBeBroken) {
  write("unfrozen.cocci", "@@\n@@\nuncore_pmu_disable(...)\n{\n+ return;\n  ...\n}\n");
  const json::value review =
      object(1, {"review", "unfrozen.cocci", "--cpu", "alderlake", "--scenarios", "8"});
  EXPECT_THAT(text_at(review, "/broke/0/origin"), HasSubstr("group-starts-together"));
}

TEST_F(ReviewVerdicts, ABugWhosePmuIsGoneIsNotFixed) {
  write("gone.cocci", "@@\n@@\nperf_event_ibs_init(...)\n{\n+ return -ENODEV;\n  ...\n}\n");
  const json::value review = json::parse(
      pmusim({"review", "gone.cocci", "--cpu", "zen4", "--scenarios", "8", "--json"}).output);
  EXPECT_THAT(review.at("fixed").as_array(), IsEmpty());
  EXPECT_NE(review.at("verdict"), "clean");
}

TEST_F(ReviewVerdicts, AMissingKernelFunctionIsNamed) {
  write("yield.cocci", "@@\n@@\nx86_pmu_dead_cpu(...)\n{\n+ yield();\n  ...\n}\n");
  const json::value review =
      object(3, {"review", "yield.cocci", "--cpu", "zen4", "--scenarios", "8"});
  EXPECT_EQ(text_at(review, "/untested/0/reason"), "missing-service");
  EXPECT_THAT(text_at(review, "/untested/0/why"), HasSubstr("yield"));
  EXPECT_EQ(text_at(review, "/untested/1/text"), "yield();") << "a run that stopped is no evidence";
}

TEST_F(ReviewVerdicts, AFixIsNotTestedWhileAnotherProcessorsLinesHaveNotRun) {
  const std::string fix = PMUSIM_SOURCE_DIR "/scenarios/findings/fixes/drain-needs-store.cocci";
  const json::value review = object(3, {"review", fix, "--cpu", "skylake-x", "--scenarios", "8"});
  EXPECT_THAT(text_at(review, "/fixed/0/name"), HasSubstr("drain-after-last-close"));
  EXPECT_EQ(text_at(review, "/untested/0/reason"), "not-reached");
  EXPECT_THAT(text_at(review, "/untested/0/why"), HasSubstr("chosen processors"));
}

}  // namespace
}  // namespace pmusim
