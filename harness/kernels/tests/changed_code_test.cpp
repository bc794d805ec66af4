#include <fmt/format.h>

#include "harness/kernels/tests/builds.h"

namespace pmusim::kernels {
namespace {

class ChangedCode : public Builds {
 protected:
  std::string appending(const std::string& path, const std::string& text) const {
    return diff_to(path, read_file(tree_ / path) + text);
  }

  static std::string creating(const std::string& path, const std::string& line) {
    return "--- /dev/null\n+++ b/" + path + "\n@@ -0,0 +1 @@\n+" + line + "\n";
  }

  std::vector<std::string> untested(const std::string& diff) {
    const BuiltImage patched = built({diff});
    return have_same_code(built().elf, patched.elf) ? files_changed_only_outside({}, patched.reach)
                                                    : std::vector<std::string>();
  }

  const std::string makefile_ = "arch/x86/events/Makefile";
};

TEST_F(ChangedCode, IsCompiledWhereverItLies) {
  write_file_and_folder(tree_ / "drivers/net/card.h", "#define CARD 1\n");
  write_file(tree_ / "drivers/net/card.c", "#include \"card.h\"\nint card = CARD;\n");
  for (const char* path : {"lib/unused.c", "drivers/net/card.c", "drivers/net/card.h"}) {
    EXPECT_THAT(failure_of({appending(path, "not C\n")}),
                AllOf(HasSubstr(path), HasSubstr("does not compile")));
  }
  EXPECT_THAT(failure_of({creating("lib/orphan.c", "not C")}),
              HasSubstr("lib/orphan.c does not compile"));
}

TEST_F(ChangedCode, IsFoundInATarballOrACommitToo) {
  commit();
  run({"tar", "-cf", "linux.tar", "--exclude=.git", "linux"}, top_.path());
  const std::string diff = appending("drivers/net/card.c", "not C\n");
  for (const std::string& kernel :
       {(top_.path() / "linux.tar").string(), tree_.string() + "@HEAD"}) {
    kernel_ = kernel;
    EXPECT_THAT(failure_of({diff}), HasSubstr("card.c does not compile"));
    EXPECT_THAT(built({appending("MAINTAINERS", "Somebody\n")}).reach.outside, IsEmpty());
    EXPECT_THROW(built({"--- a/MAINTAINER\n+++ b/MAINTAINER\n@@ -1 +1 @@\n-a\n+b\n"}), PatchError);
  }
}

TEST_F(ChangedCode, IsCompiledInAConfigurationThatIncludesIt) {
  for (const char* condition : {"#ifdef CONFIG_NET\n", "#if defined(CONFIG_X86_32)\n",
                                "#ifdef DEBUG\n", "#ifndef CONFIG_NET\nint fine;\n#else\n"}) {
    EXPECT_THAT(failure_of({appending(kCore, std::string(condition) + "not C\n#endif\n")}),
                HasSubstr("does not compile"))
        << condition;
  }
  EXPECT_THAT(built({appending(kCore, "#if 0\nnot C\n#endif\n")}).reach.uncompiled,
              ElementsAre("arch/x86/events/core.c:16"));
}

TEST_F(ChangedCode, IsNotBlamedForAFileThatNeverBuilt) {
  write_file(tree_ / "lib/unused.c", "#include <another_machine.h>\n");
  EXPECT_THAT(built({appending("lib/unused.c", "int more;\n")}).reach.uncompiled,
              ElementsAre("lib/unused.c"));
}

TEST_F(ChangedCode, IsNotCompiledAgainForALaterPatch) {
  const std::string first = appending("lib/unused.c", "int more;\n");
  built({first});
  EXPECT_THAT(built({first, diff_}).reach.uncompiled, IsEmpty());
  EXPECT_THAT(compiled(), ElementsAre(kCore));
  EXPECT_THAT(lines_, Not(Contains(StartsWith("generating"))));
}

TEST_F(ChangedCode, IsCompiledThoughMakeCannotPrepareAnotherFile) {
  write_file(tree_ / makefile_, read_file(tree_ / makefile_) + "lib/unused.o: no-such-table\n");
  const std::string hopeless = appending("lib/unused.c", "int more;\n");
  EXPECT_THAT(built({hopeless}).reach.uncompiled, ElementsAre("lib/unused.c"));
  EXPECT_THAT(failure_of({hopeless + appending("drivers/net/card.c", "not C\n")}),
              HasSubstr("card.c does not compile"));
}

TEST_F(ChangedCode, InANewFileOfTheDriverIsLinkedIfItsMakefileSaysSo) {
  const std::string file =
      creating("arch/x86/events/new.c", "const char fresh[] = \"a new file\";");
  const std::string line = appending(makefile_, "real-obj-y += arch/x86/events/new.o\n");
  trusts_patches_ = true;
  EXPECT_THAT(read_file(built({file + line}).elf), HasSubstr("a new file"));
  EXPECT_THAT(untested(file), ElementsAre("arch/x86/events/new.c"));
  EXPECT_THAT(failure_of({line}), HasSubstr("there is no arch/x86/events/new.c"));
  EXPECT_THAT(untested(creating("arch/x86/events/old.c", "int old;") +
                       appending(makefile_, "real-obj-y += arch/x86/events/old.o\n")),
              Contains("arch/x86/events/old.c"));
}

TEST_F(ChangedCode, InARenamedFileStaysInTheImage) {
  trusts_patches_ = true;
  const std::string rename =
      "diff --git a/arch/x86/events/core.c b/arch/x86/events/pmu.c\nrename from "
      "arch/x86/events/core.c\nrename to arch/x86/events/pmu.c\n";
  const BuiltImage image =
      built({diff_to(makefile_, "real-obj-y := arch/x86/events/pmu.o\n") + rename});
  EXPECT_EQ(read_file(image.sources / "arch/x86/events/pmu.c"), kCoreText);
}

TEST_F(ChangedCode, IsUntestedIfNoneOfItIsInTheImage) {
  const std::string outside = appending("lib/unused.c", "int more;\n");
  EXPECT_THAT(untested(outside), ElementsAre("lib/unused.c"));
  EXPECT_THAT(untested(appending(kCore, "#ifdef CONFIG_NET\nint net;\n#endif\n")),
              ElementsAre(kCore));
  EXPECT_THAT(untested(appending("include/uapi/limit.h", "#define UNUSED 1\n")),
              ElementsAre("include/uapi/limit.h"));
  EXPECT_THAT(untested(outside + appending(kCore, "/* A comment. */\n")),
              ElementsAre("lib/unused.c"));

  EXPECT_THAT(untested(outside + appending(kCore, "void declared(void);\n")), IsEmpty());
  EXPECT_THAT(untested(diff_to("include/uapi/limit.h", "#define LIMIT 9\n")), IsEmpty());
  EXPECT_THAT(untested(appending(kCore, "/* A comment. */\n")), IsEmpty());
  EXPECT_THAT(untested(appending("MAINTAINERS", "Somebody\n")), IsEmpty());
}

TEST_F(ChangedCode, MustHaveAPathThatTheKernelHas) {
  for (const std::string path :
       {"arch/x68/events/core.c", "arch/x86/events/core.cc", "kernel/evnets/core.c",
        "drivers/net/crad.c", "arch/x86/events/Mkaefile"}) {
    const std::string diff = fmt::format("--- a/{0}\n+++ b/{0}\n@@ -1 +1 @@\n-a\n+b\n", path);
    EXPECT_THAT(message_of<PatchError>([&] { built({diff}); }),
                HasSubstr("this kernel has no " + path));
  }
  EXPECT_THROW(built({creating("arch/x68/events/new.c", "int a;")}), PatchError);
}

}  // namespace
}  // namespace pmusim::kernels
