#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <future>
#include <thread>

#include "harness/kernels/kbuild/mirror.h"
#include "harness/kernels/kbuild/recipe.h"
#include "harness/kernels/sources/source.h"
#include "harness/kernels/tests/builds.h"

namespace pmusim::kernels {
namespace {

TEST_F(Builds, MakeAnImageOnceAndLeaveTheTreeAlone) {
  commit();
  const Texts before = texts_under(tree_);
  set_variable("KCFLAGS", "--no-such-flag");
  set_variable("MAKEFLAGS", "--dry-run");
  const BuiltImage image = built();
  EXPECT_THAT(read_file(image.elf), AllOf(StartsWith("\177ELF"), HasSubstr("two words")));
  EXPECT_EQ(image.release, "9.1.2-rc3");
  EXPECT_EQ(image.origin, tree_);
  EXPECT_EQ(read_file(image.sources / "arch/x86/events/perf_event.h"), "#define STEP 1\n");
  EXPECT_TRUE(fs::exists(image.event_lists / "mapfile.csv"));
  EXPECT_EQ(compiled().size(), 3);
  EXPECT_EQ(texts_under(tree_), before);

  rusage first{};
  rusage second{};
  getrusage(RUSAGE_CHILDREN, &first);
  EXPECT_EQ(built().elf, image.elf);
  getrusage(RUSAGE_CHILDREN, &second);
  EXPECT_EQ(second.ru_minflt, first.ru_minflt) << "a process ran";
  EXPECT_THAT(lines_, IsEmpty());

  fs::remove(image.elf);
  EXPECT_TRUE(fs::exists(built().elf));
}

TEST_F(Builds, CompileOnlyWhatAChangeReaches) {
  const BuiltImage stock = built();
  const BuiltImage patched = built({diff_});
  EXPECT_THAT(compiled(), ElementsAre(kCore));
  EXPECT_THAT(lines_, Not(Contains(StartsWith("generating"))));
  EXPECT_NE(patched.hash, stock.hash);
  EXPECT_NE(read_file(patched.elf), read_file(stock.elf));
  EXPECT_THAT(read_file(patched.sources / kCore), HasSubstr("count -"));
  EXPECT_EQ(read_file(stock.sources / kCore), kCoreText);

  EXPECT_EQ(read_file(built({diff_to("lib/unused.c", "int b;\n")}).elf), read_file(stock.elf));
  EXPECT_THAT(compiled(), ElementsAre("lib/unused.c with allyesconfig"));

  recipe_.services["drain.h"] = "";
  built();
  EXPECT_THAT(compiled(), ElementsAre("harness/drivers/linux/services/drain.c"));
}

TEST_F(Builds, LinkTheResctrlImageFromTheSameObjects) {
  recipe_.resctrl_services = {
      {"wrapper.c", "void shared_drain(void);\nvoid drain(void) { shared_drain(); }\n"}};
  EXPECT_THAT(message_of<BuildError>([&] { built({}, true); }),
              HasSubstr("needs fs/resctrl/monitor.c"));

  fs::create_directories(tree_ / "fs/resctrl");
  write_file(tree_ / "fs/resctrl/monitor.c", "");
  const BuiltImage plain = built();
  EXPECT_THAT(read_file(plain.elf), Not(HasSubstr("shared_drain")));
  EXPECT_THAT(read_file(built({}, true).elf), HasSubstr("shared_drain"));
  EXPECT_THAT(compiled(), ElementsAre("harness/drivers/linux/resctrl/wrapper.c"));
  EXPECT_THAT(lines_, Not(Contains(StartsWith("generating"))));
  EXPECT_EQ(built().elf, plain.elf);
}

TEST_F(Builds, FollowEveryKindOfHeader) {
  built();
  const Texts changes = {{"arch/x86/events/perf_event.h", "#define STEP 5\n"},
                         {"include/limit.h", "#define LIMIT 6\n"},  // hides include/uapi/limit.h
                         {"scripts/generate", "#!/bin/sh\necho '#define GENERATED 7'\n"}};
  for (const auto& [path, text] : changes) {
    write_file(tree_ / path, text);
    built();
    EXPECT_THAT(compiled(), ElementsAre(kCore)) << path;
  }
}

TEST_F(Builds, GiveTheSameImageInAnyCache) {
  const BuiltImage first = built();
  cache_ = top_.path() / "a $cache: 100%";
  share_runtime();
  set_variable("TMPDIR", top_.path());
  const BuiltImage second = built();
  EXPECT_EQ(second.hash, first.hash);
  EXPECT_TRUE(read_file(second.elf) == read_file(first.elf));
  EXPECT_EQ(read_file(first.elf).find(top_.path().string()), std::string::npos);
}

TEST_F(Builds, ReportCompileErrorsByTreePathAndRecover) {
  EXPECT_THAT(failure_of({diff_to(kCore, core_with("count +", "typo +"))}),
              AllOf(HasSubstr("\narch/x86/events/core.c:13:"), HasSubstr("'typo' undeclared")));
  EXPECT_EQ(read_file(built().sources / kCore), kCoreText);
}

TEST_F(Builds, AreStrictWithServicesOnlyOnRequest) {
  recipe_.services["drain.c"] = "void drain(void) { int idle; }\n";
  set_variable("PMUSIM_STRICT_SERVICES", "");
  built();
  EXPECT_THAT(lines_, Contains(HasSubstr("warning: unused variable")));
  set_variable("PMUSIM_STRICT_SERVICES", "1");
  EXPECT_THAT(message_of<ServicesError>([&] { built(); }), HasSubstr("unused variable"));
}

TEST_F(Builds, NameWhatIsMissing) {
  recipe_.config = "CONFIG_SMP=y\nCONFIG_REFUSED=y\n";
  EXPECT_THAT(message_of<ServicesError>([&] { built(); }),
              HasSubstr("does not allow CONFIG_REFUSED=y"));

  const fs::path programs = top_.path() / "bin";
  fs::create_directory(programs);
  for (const char* program : {"gcc", "as", "ld", "make", "bison"}) {
    fs::create_symlink(find_program(program).value(), programs / program);
  }
  set_variable("PATH", programs);
  EXPECT_THAT(failure_of(), HasSubstr("needs flex, bc,"));

  recipe_.objects = "driver arch/x86/kernel/nmi.c\n";
  EXPECT_THAT(message_of<ServicesError>([&] { built(); }),
              HasSubstr("has no arch/x86/kernel/nmi.c"));
}

TEST_F(Builds, SurviveAKillAtEveryStage) {
  const std::string wanted = read_file(built().elf);
  for (const char* stage : {"building", "configuring", "generating", "compiling lib", "linking"}) {
    cache_ = top_.path() / ("cache-" + std::string(stage, 4));
    share_runtime();
    EXPECT_TRUE(is_killed_in_child([&](const std::string& line) {
      if (line.starts_with(stage)) {
        raise(SIGKILL);
      }
    }));
    EXPECT_TRUE(read_file(built().elf) == wanted) << stage;
  }
}

TEST_F(Builds, DistrustWhatAKilledMakeWrote) {
  write_script(tree_ / "scripts/generate",
               "if [ -f ../.victim ]; then echo '#error half'; touch half; sleep 600; "
               "else echo '#define GENERATED 3'; fi");
  const auto file_named = [&](const char* name) {
    std::error_code error;
    for (fs::recursive_directory_iterator entry(cache_ / "mirrors", error), end;
         !error && entry != end; entry.increment(error)) {
      if (entry->path().filename() == name) {
        return entry->path();
      }
    }
    return fs::path();
  };
  EXPECT_TRUE(is_killed_in_child([&](const std::string& line) {
    if (line.starts_with("generating")) {
      write_file(file_named("tree") / ".victim", "");
      std::thread([&] {
        while (file_named("half").empty()) {
          std::this_thread::sleep_for(std::chrono::milliseconds(5));
        }
        raise(SIGKILL);
      }).detach();
    }
  }));
  fs::remove(file_named(".victim"));
  EXPECT_TRUE(fs::exists(built().elf));
}

TEST_F(Builds, WaitForOneAnotherAndShareTheResult) {
  std::promise<void> is_waiting;
  std::vector<std::string> waiter_lines;
  const Request waiter{.kernel = tree_, .progress = [&](std::string_view line) {
                         waiter_lines.emplace_back(line);
                         if (waiter_lines.size() == 1) {
                           is_waiting.set_value();
                         }
                       }};
  std::future<BuiltImage> second;
  progress_ = [&](const std::string& line) {
    if (line == "linking") {
      second = std::async(std::launch::async, [&] { return build(waiter, recipe_, cache_); });
      is_waiting.get_future().wait();
    }
  };
  const BuiltImage first = built();
  EXPECT_EQ(second.get().elf, first.elf);
  EXPECT_THAT(waiter_lines, ElementsAre(StartsWith("waiting for another pmusim")));
}

TEST_F(Builds, RepairTheMirrorAndRewriteNothingElse) {
  const Snapshot wanted = find_source(tree_, cache_, progress_).snapshot();
  const Mirror mirror(cache_ / "mirror", progress_);
  mirror.update(wanted);
  const Texts whole = texts_under(mirror.tree());
  const std::string stamp = change_stamp(mirror.tree() / "Makefile");
  write_file(mirror.tree() / kCore, "half");
  write_file(mirror.tree() / "lib/stray.c", "");
  fs::remove(mirror.tree() / "lib/helper.c");
  mirror.update(wanted);
  EXPECT_EQ(texts_under(mirror.tree()), whole);
  EXPECT_EQ(change_stamp(mirror.tree() / "Makefile"), stamp);
}

TEST_F(Builds, PruneTheOldestEntriesThatNobodyHolds) {
  const fs::path folder = cache_ / "images";
  const auto age = [&](const char* name, int hours) {
    fs::create_directories(folder / name);
    fs::last_write_time(folder / name,
                        fs::file_time_type::clock::now() - std::chrono::hours(hours));
  };
  age("held", 0);
  const std::optional<DirLock> hold = DirLock::shared(folder / "held");
  age("held", 9);
  age("reused", 8);
  DirLock::shared(folder / "reused");
  age("old", 7);
  age("recent", 6);
  age("half.doomed", 0);
  prune_folder(folder, 2);
  EXPECT_EQ(texts_under(folder), (Texts{{"held", ""}, {"recent", ""}, {"reused", ""}}));
}

TEST_F(Builds, FindTheCacheThroughTheEnvironment) {
  set_variable("PMUSIM_CACHE", "");
  set_variable("XDG_CACHE_HOME", "relative");
  set_variable("HOME", "/home/user");
  EXPECT_EQ(cache_directory(), "/home/user/.cache/pmusim");
  set_variable("XDG_CACHE_HOME", "/caches");
  EXPECT_EQ(cache_directory(), "/caches/pmusim");
  set_variable("PMUSIM_CACHE", "here");
  EXPECT_EQ(cache_directory(), fs::current_path() / "here");
  cache_ = tree_.parent_path() / file_with("file", "") / "cache";
  EXPECT_THAT(failure_of(), HasSubstr("PMUSIM_CACHE"));
}

TEST(EmbeddedRecipe, ListsTheDriver) {
  const Recipe recipe = embedded_recipe();
  EXPECT_THAT(recipe.listed_files(), Contains(testing::Field(&ListedFile::path, kCore)));
  EXPECT_THAT(std::string(recipe.config), HasSubstr("CONFIG_PERF_EVENTS=y"));
}

}  // namespace
}  // namespace pmusim::kernels
