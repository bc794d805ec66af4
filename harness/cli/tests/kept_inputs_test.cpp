// No output replaces an input.
#include "harness/cli/tests/program_test.h"

namespace pmusim {
namespace {

class KeptInputs : public ProgramTest {
 protected:
  KeptInputs() {
    write("all/a.yaml", R"(cpu: {base: cpus/mine}
patch: [own.diff, s.mbox@1]
steps: [{mistake: 1}]
cases:
  - {patch: case.diff, kernel: k.tar}
  - {driver: c/driver.c, cflags: [-Iheaders]}
)");
    write("all/cpus/mine", "base: deeper.yaml\n");
    write("quilt/series", "../listed.diff -p1\n");
    for (const char* file :
         {"all/cpus/deeper.yaml", "all/own.diff", "all/s.mbox", "all/case.diff", "all/k.tar",
          "all/c/driver.c", "all/c/driver.h", "all/headers/a.h", "all/a.trace", "listed.diff",
          "folder/a.html", "linux/kernel/events/core.c", "linux/drivers/a.c", "linux/report.xml"}) {
      write(file, "precious\n");
    }
  }

  void expect_kept(const std::string& input, const Words& arguments, const std::string& role) {
    const std::string before = read_file(path_of(input));
    const CommandResult result = pmusim(arguments);
    EXPECT_THAT(result, ExitsWith(2));
    EXPECT_THAT(result.errors, HasSubstr("would overwrite the " + role)) << input;
    EXPECT_THAT(result.output, IsEmpty());
    EXPECT_EQ(read_file(path_of(input)), before);
  }
};

TEST_F(KeptInputs, AllThatAScenarioNames) {
  const std::pair<std::string, std::string> inputs[] = {
      {"all/a.yaml", "scenario"},   {"all/own.diff", "patch"},
      {"all/s.mbox", "patch"},      {"all/case.diff", "patch"},
      {"all/cpus/mine", "profile"}, {"all/cpus/deeper.yaml", "profile"},
      {"all/k.tar", "kernel"},      {"all/c/driver.c", "driver"},
      {"all/c/driver.h", "source"}, {"all/headers/a.h", "source"},
      {"all/a.trace", "golden"}};
  for (const auto& [input, role] : inputs) {
    expect_kept(input, {"run", "all/a.yaml", "--trace", input}, role);
    expect_kept(input, {"explore", "all/a.yaml", "--out", input}, role);
    expect_kept(input, {"explore", "all/a.yaml", "--state", input}, role);
  }
  expect_kept("all/case.diff", {"test", "all", "--junit", "all/case.diff"}, "patch");
}

TEST_F(KeptInputs, AllThatAnOptionNames) {
  const auto expect = [&](const char* option, const char* value, const char* input,
                          const char* role) {
    expect_kept(input, {"run", "all/a.yaml", option, value, "--junit", input}, role);
  };
  expect("--patch", "listed.diff@1", "listed.diff", "patch");
  expect("--patch", "quilt", "listed.diff", "patch");
  expect("--patch", "quilt", "quilt/series", "patch");
  expect("--patch", "folder", "folder/a.html", "patch");
  expect("--kernel", "linux", "linux/drivers/a.c", "source");
  expect("--kernel", "linux@HEAD", "linux/kernel/events/core.c", "source");
  expect_kept("folder/a.html", {"run", "all/a.yaml", "--patch", "folder", "--html", "folder/"},
              "patch");
}

TEST_F(KeptInputs, ThroughLinks) {
  fs::create_symlink("all/own.diff", path_of("soft"));
  fs::create_hard_link(path_of("linux/drivers/a.c"), path_of("hard"));
  expect_kept("all/own.diff", {"run", "all/a.yaml", "--vcd", "soft"}, "patch");
  expect_kept("hard", {"run", "all/a.yaml", "--kernel", "linux", "--vcd", "hard"}, "source");
  fs::remove(path_of("all/a.trace"));
  fs::create_symlink("own.diff", path_of("all/a.trace"));
  expect_kept("all/own.diff", {"test", "all/a.yaml", "--update"}, "patch");
}

TEST_F(KeptInputs, AnEarlierOutputMayBeReplaced) {
  write("b.yaml", "cpu: zen4\ndriver: none\nsteps: [{run: {cycles: 1}}]\n");
  for (int round = 0; round < 2; ++round) {
    EXPECT_THAT(pmusim({"run", "b.yaml", "--kernel", "linux", "--trace", "b.trace", "--junit",
                        "linux/report.xml"}),
                ExitsWith(0));
  }
}

}  // namespace
}  // namespace pmusim
