#include "harness/kernels/tests/builds.h"
#include "harness/support/resource_error.h"
#include "harness/support/sandbox.h"

namespace pmusim::kernels {
namespace {

class Strangers : public Builds {
 protected:
  std::string in_makefile(const std::string& line) const {
    return diff_to("Makefile", kFakeMakefile + line + "\n");
  }

  // Puts a program of the test's own before the real one.
  void replace_program(const std::string& name, const std::string& body) {
    write_script(top_.path() / "bin" / name, body);
    set_variable("PATH", (top_.path() / "bin").string() + ':' + std::getenv("PATH"));
  }

  void build_with_rule(const std::string& text) {
    build({.kernel = tree_, .patches = {file_with("rule.cocci", text)}}, recipe_, cache_);
  }

  const std::string mark_ = top_.path() / "mark";
  const std::string scripted_rule_ =
      "@initialize:python@\n@@\nopen('" + mark_ + "', 'w')\n\n@@\n@@\n- drain();\n";
};

TEST_F(Strangers, ScriptsCannotLeaveTheirFolder) {
  if (why_no_sandbox()) {
    GTEST_SKIP() << *why_no_sandbox();
  }
  const Texts before = texts_under(tree_);
  const std::string stock = read_file(built().elf);
  built({in_makefile(
      "X := $(shell touch " + mark_ + " " + (tree_ / "mark").string() +
      "; echo '#error poisoned' > limit.h.new; echo '#error' >> ../include/uapi/limit.h)")});
  try {
    build_with_rule(scripted_rule_);
  } catch (const InputError&) {  // the script may fail for want of its folder
  }
  EXPECT_FALSE(fs::exists(mark_));
  EXPECT_EQ(texts_under(tree_), before);
  fs::remove_all(cache_ / "images");
  fs::remove_all(cache_ / "objects");
  EXPECT_TRUE(read_file(built().elf) == stock);
}

TEST_F(Strangers, CodeCannotReadTheUsersFiles) {
  if (why_no_sandbox()) {
    GTEST_SKIP() << *why_no_sandbox();
  }
  const std::string secret = file_with("secret", "hush hush\n");
  for (const std::string& line :
       {"#include \"" + secret + "\"\n", "asm(\".include \\\"" + secret + "\\\"\");\n"}) {
    EXPECT_THAT(failure_of({diff_to(kCore, kCoreText + line)}), Not(HasSubstr("hush")));
  }
}

TEST_F(Strangers, ScriptsAreRefusedWithNoSandboxUnlessTrusted) {
  replace_program("bwrap", "echo 'no namespaces' >&2; exit 1");
  const std::string diff = in_makefile("X := $(shell touch " + mark_ + ")");
  const auto advises = AllOf(HasSubstr("no namespaces"), HasSubstr("--trust-patch"));
  EXPECT_THAT(message_of<InputError>([&] { built({diff}); }),
              AllOf(advises, HasSubstr("changes Makefile")));
  EXPECT_THAT(
      message_of<InputError>([&] { built({diff_to("drivers/net/Kconfig", "config A\n")}); }),
      advises);
  EXPECT_THAT(message_of<InputError>([&] { build_with_rule(scripted_rule_); }),
              AllOf(advises, HasSubstr("rule.cocci:1")));
  EXPECT_FALSE(fs::exists(mark_));

  EXPECT_TRUE(fs::exists(built({diff_}).elf));
  trusts_patches_ = true;
  built({diff});
  EXPECT_TRUE(fs::exists(mark_));
}

TEST_F(Strangers, PatchesAreNotBlamedForAFullDisk) {
  built();
  for (const char* program : {"gcc", "patch"}) {
    replace_program(program, "echo 'write error: No space left on device' >&2; exit 1");
    EXPECT_THAT(message_of<ResourceError>([&] { built({diff_}); }), HasSubstr("No space left"));
  }
}

}  // namespace
}  // namespace pmusim::kernels
