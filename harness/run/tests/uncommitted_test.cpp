#include "harness/run/uncommitted.h"

#include "harness/kernels/patches/patch.h"
#include "harness/kernels/patches/series.h"
#include "harness/kernels/tests/builds.h"

namespace pmusim::kernels {
namespace {

using testing::UnorderedElementsAre;

class Uncommitted : public Builds {
 protected:
  Uncommitted() {
    set_variable("PMUSIM_CACHE", cache_);
    set_variable("HOME", top_.path());
    set_variable("XDG_CONFIG_HOME", top_.path());
  }
  ~Uncommitted() override { fs::current_path(start_); }

  ImageRequest request() const { return with_uncommitted_changes({.kernel = tree_}); }

  static std::string refusal_of(const std::optional<std::string>& kernel) {
    return message_of<InputError>([&] { with_uncommitted_changes({.kernel = kernel}); });
  }

  static std::vector<std::string> changes_of(const ImageRequest& request) {
    std::vector<std::string> changes;
    for (const FileChange& change : load_patch(request.patches.at(0), {}).changes) {
      changes.push_back(change.old_path + ">" + change.new_path);
    }
    return changes;
  }

  std::string built_core(const ImageRequest& request) const {
    const Request wanted{.kernel = request.kernel.value(), .patches = {request.patches.at(0)}};
    return read_file(build(wanted, recipe_, cache_).sources / kCore);
  }

  const fs::path start_ = fs::current_path();
  const std::string edited_ = core_with("count +", "count -");
};

TEST_F(Uncommitted, ChangesOfEveryKindAreTakenAndTheTreeIsLeftAlone) {
  write_file(tree_ / ".gitignore", "ignored.c\n");
  commit();
  git({"update-index", "--assume-unchanged", kCore});
  write_file(tree_ / kCore, edited_);
  write_file(tree_ / "lib/staged.c", "int staged;\n");
  git({"add", "lib/staged.c"});
  write_file(tree_ / "arch/x86/events/new.h", "#define NEW 1\n");
  fs::remove(tree_ / "lib/unused.c");
  fs::rename(tree_ / "kernel/events/core.c", tree_ / "kernel/events/moved.c");
  write_file(tree_ / "lib/helper.c", read_file(tree_ / "lib/helper.c"));
  for (const char* stray : {"lib/ignored.c", "0001-fix.patch", "lib/helper.c.orig", "lib/helper.o",
                            "lib/Makefile.rej", "lib/a.mod.c", "include/generated/a.h", "try.c"}) {
    write_file_and_folder(tree_ / stray, "stray\n");
  }
  write_file(tree_ / "scripts/program", std::string(4096, '\0'));

  const Texts before = texts_under(tree_);
  const ImageRequest taken = request();
  EXPECT_EQ(texts_under(tree_), before);
  EXPECT_THAT(changes_of(taken),
              UnorderedElementsAre("arch/x86/events/core.c>arch/x86/events/core.c", ">lib/staged.c",
                                   ">arch/x86/events/new.h", "lib/unused.c>",
                                   "kernel/events/core.c>kernel/events/moved.c"));
  EXPECT_EQ(series_of(taken.patches.at(0)).at(0).subject, "uncommitted changes");

  write_file(tree_ / kCore, "not C\n");
  commit();
  EXPECT_EQ(built_core(taken), edited_);
}

TEST_F(Uncommitted, ChangesDoNotDependOnGitsConfiguration) {
  commit();
  write_file(tree_ / kCore, edited_);
  const ImageRequest plain = request();
  write_file(top_.path() / ".gitconfig",
             "[diff]\nnoprefix\ncontext = 0\nexternal = false\n[diff \"c\"]\ntextconv = rev\n"
             "binary\n[color]\nui = always\n[core]\nautocrlf\nsplitIndex\n");
  write_file_and_folder(tree_ / ".git/info/attributes", "*.c diff=c\n");
  write_file(tree_ / kCore, run({"sed", "s/$/\r/", kCore}, tree_));
  const Texts before = texts_under(tree_);
  EXPECT_EQ(request().patches, plain.patches);
  EXPECT_EQ(texts_under(tree_), before);
}

TEST_F(Uncommitted, ChangesAreFoundFromASubfolderOfALinkedWorkTree) {
  commit();
  const fs::path linked = top_.path() / "my branch";
  git({"worktree", "add", "--quiet", "--detach", linked});
  write_file(linked / kCore, edited_);
  fs::current_path(linked / "kernel/events");
  const ImageRequest taken = with_uncommitted_changes({});
  fs::current_path(start_);
  EXPECT_THAT(taken.kernel.value(), StartsWith(fs::canonical(linked).string() + "@"));
  EXPECT_EQ(built_core(taken), edited_);
}

TEST_F(Uncommitted, ChangesAreFoundInAKernelBelowTheTopOfItsRepository) {
  git({"init", "--quiet", ".."});
  git({"add", "."});
  git({"commit", "--quiet", "--message=Import it"});
  write_file(tree_ / "lib/new.c", "int fresh;\n");
  EXPECT_THAT(changes_of(request()), ElementsAre(">lib/new.c"));
}

TEST_F(Uncommitted, WithNothingToReviewTheErrorSaysWhatToDo) {
  EXPECT_THAT(refusal_of("7.3"), HasSubstr("give --kernel DIR"));
  EXPECT_THAT(refusal_of(top_.path()), HasSubstr("not in a Linux source tree"));
  EXPECT_THAT(refusal_of(tree_), HasSubstr("git cannot tell"));
  git({"init", "--quiet"});
  EXPECT_THAT(refusal_of(tree_), HasSubstr("no commit holds this kernel"));
  commit();
  write_file(tree_ / "0001-fix.patch", "stray\n");
  EXPECT_THAT(refusal_of(tree_), HasSubstr("no uncommitted changes"));
  set_variable("PMUSIM_CACHE", tree_ / "cache");
  EXPECT_THAT(refusal_of(tree_), HasSubstr("lies in this tree"));
}

}  // namespace
}  // namespace pmusim::kernels
