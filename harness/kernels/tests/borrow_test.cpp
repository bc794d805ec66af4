#include "harness/kernels/kbuild/missing_names.h"
#include "harness/kernels/tests/builds.h"

namespace pmusim::kernels {
namespace {

using testing::IsSupersetOf;

class Borrowing : public Builds {
 protected:
  void add(const std::string& path, const std::string& text, bool is_configured = true) const {
    write_file_and_folder(tree_ / path, text);
    const fs::path makefile = tree_ / "arch/x86/events/Makefile";
    if (is_configured) {
      write_file(makefile,
                 read_file(makefile) + "real-obj-y += " + path.substr(0, path.size() - 1) + "o\n");
    }
  }

  static std::string calling(const std::vector<std::string>& names) {
    std::string text = kCoreText;
    for (const std::string& name : names) {
      text.append("extern int ").append(name).append("(int *);\nint use_").append(name);
      text.append("(void) { return ").append(name).append("(&count); }\n");
    }
    return text;
  }

  ImageNames names_after_calling(const std::vector<std::string>& names) {
    write_file(tree_ / kCore, calling(names));
    return ImageNames(built().elf);
  }
};

TEST_F(Borrowing, TakesAFunctionWithAllThatItNeedsAndNoMore) {
  add("lib/mixed.c", R"(extern const int table[];
extern void schedule(void);
extern int helper(void);
int scale = 3;
int pure(int *i) { return table[*i] * scale + helper(); }
int sleeper(int *i) { schedule(); return *i; }
void drain(void) {}
static int start(void) { schedule(); return 0; }
static int (*entry)(void) __attribute__((used, section(".initcall6.init"))) = start;
)");
  add("lib/table.c", "const int table[] = {1, 2};\n", false);
  recipe_.sections = ".started : { *(.initcall*) }\n";
  const ImageNames names = names_after_calling({"pure", "sleeper"});
  EXPECT_THAT(names.defined, IsSupersetOf({"pure", "table"}));
  EXPECT_THAT(names.missing, Contains("sleeper"));
  EXPECT_THAT(lines_, IsSupersetOf({"taking pure from lib/mixed.c",
                                    "sleeper is not modelled, so a run that uses it will stop"}));
  EXPECT_THAT(read_file(built().elf), Not(HasSubstr(".started")));
}

TEST_F(Borrowing, LeavesWhatCouldGiveAWrongAnswer) {
  add("lib/state.c", R"(static int ready;
int limit;
extern int *current_task;
void start(void) { ready = 1; }
int after_start(int *i) { return ready; }
int set_elsewhere(int *i) { return limit; }
int of_the_task(int *i) { return *current_task; }
int __attribute__((weak)) overridden(int *i) { return 0; }
int __attribute__((weak)) fallback(int *i) { return 0; }
)");
  add("lib/helper.c", "int *current_task;\n", false);
  add("kernel/boot.c", R"(extern int limit;
int overridden(int *i) { return limit = 1; }
void drain(void) {}
int stood_in_for(int *i) { return *i; }
int arithmetic(int *i) { return 7; }
)");
  add("kernel/up.c", "int other_variant(int *i) { return 1; }\n", false);
  add("kernel/sched/core.c", "int of_the_scheduler(int *i) { return *i; }\n");
  const std::vector<std::string> refused = {"after_start",      "set_elsewhere", "of_the_task",
                                            "overridden",       "stood_in_for",  "other_variant",
                                            "of_the_scheduler", "nowhere"};
  std::vector<std::string> all = refused;
  all.insert(all.end(), {"fallback", "arithmetic"});
  const ImageNames names = names_after_calling(all);
  EXPECT_THAT(names.missing, IsSupersetOf(refused));
  EXPECT_THAT(names.defined, IsSupersetOf({"fallback", "arithmetic"}));
}

TEST_F(Borrowing, PassesOverAKnownNameUnlessAPatchAddsAUse) {
  add("lib/pure.c", "int pure(int *i) { return *i; }\nint also(int *i) { return 1; }\n");
  recipe_.missing = "# a comment\narch/x86/events/core.c: pure\nlib/helper.c: also\n";
  EXPECT_THAT(names_after_calling({"pure"}).missing, ElementsAre("pure"));
  EXPECT_THAT(compiled(), Not(Contains("lib/pure.c")));
  const std::string use = diff_to(kCore, calling({"pure"}) + "int f(void) { return pure(0); }\n");
  EXPECT_THAT(ImageNames(built({use}).elf).missing, IsEmpty());
  EXPECT_THAT(names_after_calling({"pure", "also"}).missing, ElementsAre("pure"));
}

}  // namespace
}  // namespace pmusim::kernels
