#include "harness/kernels/patches/apply.h"
#include "harness/kernels/patches/coccinelle.h"

#include "harness/kernels/sources/source.h"
#include "harness/kernels/tests/fake_kernel.h"

namespace pmusim::kernels {
namespace {

class Patches : public FakeKernel {
 protected:
  Snapshot scan() { return find_source(tree_, cache_, progress_).snapshot(); }

  Snapshot applied(const std::string& text, const std::string& name = "fix.patch") {
    Snapshot tree = scan();
    Patch patch = load_patch(file_with(name, text), progress_);
    settle_paths(patch.changes, tree_, progress_);
    if (patch.is_semantic) {
      Coccinelle({kCore}, top_.path(), 2).apply(patch, tree, progress_);
    } else {
      apply_diff(patch, tree, top_.path(), [](auto&...) {});
    }
    return tree;
  }

  template <typename Error>
  std::string failure_of(const std::string& text, const std::string& name = "fix.patch") {
    return message_of<Error>([&] { applied(text, name); });
  }

  std::string edited_ = core_with("\tdrain();\n", "");
  std::string diff_ = diff_to(kCore, edited_);
};

TEST_F(Patches, ChangeTheSnapshotAndNotTheTree) {
  EXPECT_EQ(applied(diff_, "-a $b.diff").read(kCore), edited_);
  EXPECT_EQ(read_file(tree_ / kCore), kCoreText);
  EXPECT_THAT(lines_, IsEmpty());
}

TEST_F(Patches, SurviveMailPrograms) {
  std::string mangled;
  for (const char letter : "Subject: fix\n\n" + diff_ + "-- \n2.39\n") {
    if (letter == '\n' && mangled.ends_with("\n ")) {
      mangled.pop_back();
    }
    mangled += letter == '\n' ? "\r\n" : std::string(1, letter);
  }
  EXPECT_EQ(applied(mangled).read(kCore), edited_);
}

TEST_F(Patches, AnMboxGivesTheTreeThatGitHas) {
  commit();
  write_file(tree_ / kCore, edited_);
  write_file(tree_ / "lib/new.c", "int no_newline;");
  write_file(tree_ / "lib/empty.h", "");
  write_file_and_folder(tree_ / "Documentation/a note.rst", "-- a\n++ b\n");
  write_file(tree_ / "Documentation/picture", std::string(9, '\0'));
  commit();
  fs::rename(tree_ / "lib/helper.c", tree_ / "lib/moved.c");
  fs::remove(tree_ / "lib/unused.c");
  fs::permissions(tree_ / "scripts/generate", fs::perms::owner_exec, fs::perm_options::remove);
  write_file(tree_ / kCore, edited_ + "int more;\n");
  commit();
  const std::string wanted = scan().digest();
  const std::string mbox = git({"format-patch", "--stdout", "--cover-letter", "-2"});
  git({"checkout", "--quiet", "HEAD~2"});

  EXPECT_EQ(applied(mbox).digest(), wanted);
  std::vector<std::string> paths;
  for (const FileChange& change : load_patch(top_.path() / "fix.patch", progress_).changes) {
    paths.push_back(change.path());
  }
  EXPECT_THAT(paths,
              AllOf(Contains("Documentation/a note.rst"), Contains("Documentation/picture")));
}

TEST_F(Patches, ARecursiveDiffCreatesAndDeletes) {
  const fs::path other = top_.path() / "other";
  fs::copy(tree_, other, fs::copy_options::recursive);
  fs::remove(other / "lib/unused.c");
  write_file(other / "lib/new.c", "int fresh;\n");
  const Command diff{.arguments = {"diff", "-urN", "linux", "other"}, .directory = top_.path()};
  EXPECT_EQ(applied(run_command(diff).output).digest(),
            find_source(other, cache_, progress_).digest);
}

TEST_F(Patches, LandAtAnOffsetButNeverByFuzz) {
  write_file(tree_ / kCore, std::string("int first;\n") + kCoreText);
  EXPECT_EQ(applied(diff_).read(kCore), "int first;\n" + edited_);
  write_file(tree_ / kCore, core_with("void drain(void);\n\n", "void drain(void);\n// moved\n"));
  EXPECT_THAT(failure_of<PatchError>(diff_), HasSubstr("Hunk #1 FAILED"));
}

TEST_F(Patches, ThatDoNotApplyNameThePlaceAndCause) {
  EXPECT_THAT(failure_of<PatchError>(diff_ + diff_), HasSubstr("previously applied"));
  EXPECT_THAT(failure_of<PatchError>("--- /dev/null\n+++ b/lib/helper.c\n@@ -0,0 +1 @@\n+x\n"),
              HasSubstr("lib/helper.c exists already"));
  EXPECT_THAT(failure_of<PatchError>("--- a/lib/no.c\n+++ b/lib/no.c\n@@ -1 +1 @@\n-x\n+y\n"),
              HasSubstr("this kernel has no lib/no.c"));
  EXPECT_THAT(failure_of<PatchError>("\n"), HasSubstr("fix.patch: the patch is empty"));
  write_file(tree_ / kCore, "int rewritten;\n");
  EXPECT_THAT(failure_of<PatchError>("prose\n" + diff_),
              HasSubstr("fix.patch:2: does not apply to arch/x86/events/core.c: Hunk #1 FAILED"));
}

TEST_F(Patches, ThatAreMalformedAreBadInput) {
  const std::string names = "--- a/lib/helper.c\n+++ b/lib/helper.c\n";
  const std::pair<std::string, std::string> cases[] = {
      {"prose\n", "holds no diff"},
      {names, "expected a hunk header"},
      {names + "@@ -1,x +1 @@\n", "fix.patch:3: expected a hunk header"},
      {names + "@@ -1,2 +1,2 @@\n-a\n", "ends in the middle"},
      {names + "@@ -1 +1 @@\n-a\nprose\n", "fix.patch:5: this line does not fit"},
      {names + "@@ -1 +1 @@\n-a\n+b\n+c\n", "fix.patch:6: this line lies beyond"},
      {"@@ -1 +1 @@\n-a\n+b\n", "belongs to no file"},
      {"diff --git a/lib/helper.c b/lib/helper.c\n", "expected the lines"},
      {"--- a/events/core.c\n+++ b/events/core.c\n@@ -1 +1 @@\n-a\n+b\n",
       "a kernel tree has no 'events/core.c'"}};
  for (const auto& [text, cause] : cases) {
    EXPECT_THAT(failure_of<InputError>(text), HasSubstr(cause));
  }
  EXPECT_THAT(message_of<InputError>([&] { load_patch(top_.path() / "absent", progress_); }),
              HasSubstr("absent"));
}

TEST_F(Patches, CannotNameAFileOutsideTheTree) {
  const std::string outside = top_.path() / "outside.c";
  for (const std::string& path : {outside, "b/" + outside, std::string("b/lib/../../outside.c")}) {
    EXPECT_THAT(failure_of<InputError>("--- /dev/null\n+++ " + path + "\n@@ -0,0 +1 @@\n+x\n"),
                HasSubstr("does not lie in the kernel tree"));
  }
  EXPECT_FALSE(fs::exists(outside));
}

TEST_F(Patches, ARuleChangesDriverFilesAndPerfHeadersOnly) {
  const std::string caller = "static void f(void)\n{\n\tdrain();\n}\n";
  write_file(tree_ / "arch/x86/events/perf_event.h", caller);
  write_file(tree_ / "lib/helper.c", caller);
  const Snapshot tree = applied("virtual patch\n@depends on patch@\n@@\n- drain();\n", "a b.cocci");
  EXPECT_THAT(tree.changed_paths(), ElementsAre(kCore, "arch/x86/events/perf_event.h"));
  EXPECT_EQ(tree.read(kCore), edited_);
}

TEST_F(Patches, ARuleMustParseAndChangeSomething) {
  EXPECT_THAT(failure_of<PatchError>("@@\n@@\n- absent();\n", "r.cocci"),
              HasSubstr("r.cocci: the rule changes nothing"));
  EXPECT_THAT(failure_of<InputError>("@@\n@@\n- drain(;\n", "r.cocci"),
              AllOf(HasSubstr("r.cocci:3:"), HasSubstr("parse error")));
  set_variable("PATH", top_.path());
  EXPECT_THAT(failure_of<BuildError>("@@\n@@\n- drain();\n", "r.cocci"),
              HasSubstr("apt install coccinelle"));
}

}  // namespace
}  // namespace pmusim::kernels
