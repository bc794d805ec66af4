#include "harness/kernels/kbuild/image_files.h"
#include "harness/kernels/kbuild/missing_names.h"
#include "harness/kernels/sources/source.h"
#include "harness/kernels/tests/builds.h"

namespace pmusim::kernels {
namespace {

class NewerTree : public Builds {
 protected:
  ServicesError services_error_of(const std::string& diff) {
    try {
      built({diff});
    } catch (const ServicesError& error) {
      return error;
    }
    return ServicesError("it builds");
  }

  const fs::path makefile_ = tree_ / "arch/x86/events/Makefile";
};

TEST_F(NewerTree, MayHaveMovedSplitOrMergedItsFiles) {
  fs::rename(tree_ / kCore, tree_ / "arch/x86/events/pmu.c");
  write_file_and_folder(tree_ / "arch/x86/events/new/part.c", "#include \"../utils.c\"\n");
  write_file(tree_ / "arch/x86/events/utils.c", "int utility;\n");
  write_file(makefile_, "real-obj-y := arch/x86/events/pmu.o arch/x86/events/new/part.o\n");
  fs::create_directory(tree_ / "lib/math");
  fs::rename(tree_ / "lib/helper.c", tree_ / "lib/math/helper.c");
  recipe_.objects =
      "driver arch/x86/events/core.c\ndriver arch/x86/events/utils.c\nservice lib/helper.c\n"
      "service lib/gone.c\n";
  const BuiltImage image = built();
  EXPECT_THAT(ImageNames(image.elf).defined,
              testing::IsSupersetOf({"handle", "utility", "helper"}));
  EXPECT_EQ(read_file(image.sources / "arch/x86/events/pmu.c"), kCoreText);
}

TEST_F(NewerTree, GetsThePartsThatItsDriverBuildsInByDefault) {
  write_file(tree_ / "arch/x86/events/Kconfig",
             "config PMU\n\ttristate \"a\"\n\tdefault y\nconfig PART\n\tbool \"b\"\n\tdefault y\n"
             "config TRIAL\n\tbool \"c\"\n");
  EXPECT_EQ(default_driver_options(find_source(tree_, cache_, progress_).snapshot()),
            "CONFIG_PART=y\n");
}

TEST_F(NewerTree, IsNotBlamedWhereTheServicesDoNotFit) {
  const std::string header = "include/uapi/limit.h";
  write_file(tree_ / header, "#define LIMIT 2\nstruct event { int count; };\nvoid tick(void);\n");
  recipe_.services["drain.c"] =
      "#include <limit.h>\nvoid drain(struct event *e) { e->count = 0; tick(); }\n";
  const auto with = [&](const std::string& text) { return diff_to(header, text); };

  const ServicesError renamed =
      services_error_of(with("#define LIMIT 2\nstruct event { int counts; };\nvoid tick(void);\n"));
  EXPECT_EQ(renamed.name(), "count");
  EXPECT_THAT(renamed.cause(), StartsWith("'struct event' has no member named 'count'"));
  EXPECT_EQ(
      services_error_of(with("#define LIMIT 2\nstruct event { int count; };\nvoid tick(int);\n"))
          .name(),
      "tick");
  EXPECT_EQ(services_error_of(diff_to("lib/helper.c", "void drain(void) {}\n")).name(), "drain");

  EXPECT_THAT(failure_of({with("struct event { int counts; };\n")}),
              HasSubstr("'LIMIT' undeclared"));
}

TEST_F(NewerTree, DoesNotBuildIfAPatchTakesAwayAFunctionInUse) {
  const std::string part = "arch/x86/events/part.c";
  write_file(tree_ / part, "int handle(void);\nint part(void) { return handle(); }\n");
  write_file(makefile_, read_file(makefile_) + "real-obj-y += arch/x86/events/part.o\n");
  EXPECT_THAT(failure_of({diff_to(kCore, core_with("int handle", "static int handle"))}),
              HasSubstr("undefined reference to 'handle'"));
}

}  // namespace
}  // namespace pmusim::kernels
