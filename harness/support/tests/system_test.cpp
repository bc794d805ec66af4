#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/stat.h>

#include <algorithm>
#include <future>

#include "harness/support/descriptor.h"
#include "harness/support/files.h"
#include "harness/support/process.h"
#include "harness/support/tests/refusal.h"

namespace pmusim {
namespace {

namespace fs = std::filesystem;

TEST(Files, ReplacesAFileWhole) {
  const TemporaryDirectory folder;
  const fs::path path = folder.path() / "a b";
  write_file(path, "old");
  fs::permissions(path, fs::perms::owner_all);
  const Descriptor reader(open(path.c_str(), O_RDONLY));
  write_file(path, "newer");
  std::string seen;
  reader.read_some(seen);
  EXPECT_EQ(seen, "old");
  EXPECT_EQ(read_file(path, 5), "newer");
  EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_all);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

TEST(Files, WritesThroughALink) {
  const TemporaryDirectory folder;
  fs::create_symlink("real", folder.path() / "link");
  write_file(folder.path() / "link", "x");
  EXPECT_EQ(read_file(folder.path() / "real"), "x");
}

TEST(Files, WritesPipesAndOpenDescriptorsInPlace) {
  const TemporaryDirectory folder;
  const fs::path pipe = folder.path() / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  const Descriptor reader(open(pipe.c_str(), O_RDONLY | O_NONBLOCK));
  write_file(pipe, "x");
  std::string seen;
  reader.read_some(seen);
  EXPECT_EQ(seen, "x");

  const fs::path log = folder.path() / "log";
  const Descriptor writer(open(log.c_str(), O_WRONLY | O_CREAT, 0600));
  writer.write_all("a");
  write_file("/dev/fd/" + std::to_string(writer.number()), "b");
  writer.write_all("c");
  EXPECT_EQ(read_file(log), "abc");
}

TEST(Files, NamesTheCauseOfAFailure) {
  const TemporaryDirectory folder;
  write_file(folder.path() / "big", "12345");
  fs::create_symlink("loop", folder.path() / "loop");
  expect_refusals([&](const std::string& name) { read_file(folder.path() / name, 4); },
                  {{"none", 0, 0, "No such file"},
                   {".", 0, 0, "Is a directory"},
                   {"big", 0, 0, "limit of 4 bytes"}});
  expect_refusals([&](const std::string& name) { write_file(folder.path() / name, ""); },
                  {{"none/x", 0, 0, "No such file"},
                   {".", 0, 0, "Is a directory"},
                   {"loop", 0, 0, "symbolic links"}});
}

TEST(Files, ATemporaryDirectoryGoesAwayWithItsContents) {
  fs::path path;
  {
    const TemporaryDirectory folder;
    path = folder.path();
    write_file(path / "x", "");
  }
  EXPECT_FALSE(fs::exists(path));
}

TEST(Process, KeepsArgumentsAsText) {
  EXPECT_EQ(run_command({{"printf", "%s|", "$HOME", "a b", "", "-x;*"}}).output,
            "$HOME|a b||-x;*|");
}

TEST(Process, ReportsStreamsAndStatus) {
  const CommandResult result = run_command({{"sh", "-c", "echo a; echo b >&2; printf c; exit 3"}});
  EXPECT_EQ(result.output, "a\nc");
  EXPECT_EQ(result.errors, "b\n");
  EXPECT_EQ(result.status, 3);
  EXPECT_EQ(run_command({{"sh", "-c", "kill -KILL $$"}}).status, 137);
}

TEST(Process, SetsDirectoryAndEnvironment) {
  const TemporaryDirectory folder;
  const Command command{{"sh", "-c", "echo \"$(pwd -P) $A ${HOME-unset}\""},
                        folder.path(),
                        {{"A", "1"}, {"HOME", std::nullopt}}};
  EXPECT_EQ(run_command(command).output, fs::canonical(folder.path()).string() + " 1 unset\n");
}

TEST(Process, CarriesLargeInputFromSeveralThreads) {
  const auto echoes = [](char fill) {
    const std::string input(1 << 20, fill);
    return run_command({.arguments = {"cat"}, .input = input}).output == input &&
           run_command({.arguments = {"true"}, .input = input}).status == 0;
  };
  auto other = std::async(std::launch::async, echoes, 'a');
  EXPECT_TRUE(echoes('b'));
  EXPECT_TRUE(other.get());
}

TEST(Process, RefusesWhatCannotRun) {
  const TemporaryDirectory folder;
  EXPECT_EQ(find_program("pmusim-no-such-tool"), std::nullopt);
  EXPECT_EQ(find_program(folder.path()), std::nullopt);
  EXPECT_THROW(run_command({{"pmusim-no-such-tool"}}), BuildError);
  EXPECT_THROW(run_command({{"true"}, folder.path() / "none"}), BuildError);
}

TEST(Process, QuotesWordsForAShell) {
  EXPECT_EQ(shell_quoted("--kernel=a/b.c"), "--kernel=a/b.c");
  for (const char* word : {"", "a b", "it's", "$x", "~", "{a,b}", "\\\n"}) {
    EXPECT_EQ(run_command({{"sh", "-c", "printf '%s|' " + shell_quoted(word)}}).output,
              word + std::string("|"));
  }
}

}  // namespace
}  // namespace pmusim
